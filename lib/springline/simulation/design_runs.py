"""Points of the space-filling design, solved into the rows of a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.interpolate import pchip_interpolate
from scipy.stats import qmc
from threadpoolctl import threadpool_limits

from springline.core.arrays import Array
from springline.core.errors import CollapseError, SolverError
from springline.simulation import domain
from springline.simulation.ground_model import FinalState
from springline.simulation.groups import STATIONS
from springline.simulation.plane_strain import solve
from springline.simulation.problem import Problem
from springline.simulation.staged import solve_staged
from springline.tunnel.description import Profile

SEED = 1
_DISTANCES = (-2, -1, -0.5, 0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 9, 14, 20, np.inf)  # in half widths


@dataclass(frozen=True)
class Design:
    """`solve` gives the displacement (stage, station, axis) and the final state."""

    dimensions: int
    point: Callable[[Array], Problem]
    solve: Callable[[Problem], tuple[Array, FinalState]]
    stages: tuple[str, ...]
    part_size: int

    @property
    def moved_columns(self) -> list[str]:
        return [f"{stage}_{n}_{axis}" for stage in self.stages for n in range(len(STATIONS)) for axis in "xy"]

    @property
    def columns(self) -> list[str]:
        states = [f"{name}_{n}" for name in ("plastic_depth", "thrust") for n in range(len(STATIONS))]
        return self.moved_columns + states


def _plane(problem: Problem) -> tuple[Array, FinalState]:
    solution = solve(problem.groups)
    return solution.moved, solution.state()


def _staged(problem: Problem) -> tuple[Array, FinalState]:
    solution = solve_staged(problem.groups, problem.staging)
    within = np.clip(_DISTANCES, solution.distance[0], solution.distance[-1])
    return pchip_interpolate(solution.distance, solution.moved, within), solution.state


DESIGNS = {
    "2d": Design(domain.DIMENSIONS, domain.design_point, _plane, ("before", "after"), 256),
    "3d": Design(
        domain.STAGED_DIMENSIONS, domain.staged_point, _staged, tuple(f"at_{d:g}" for d in _DISTANCES), 8
    ),
}


def run_points(model: str, points: range) -> pd.DataFrame:
    """Points of one scrambled Halton sequence, so that any first stretch of it fills the cube."""
    design = DESIGNS[model]
    units = qmc.Halton(design.dimensions, seed=SEED).fast_forward(points.start).random(len(points))
    problems = [problem for problem in map(design.point, units) if domain.in_design(problem.groups)]
    with threadpool_limits(1):
        runs = [_run(design, problem) for problem in problems]
    inputs = pd.DataFrame(map(_inputs, problems))
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes("float"), "float32"))
    values = np.reshape([values for _, values in runs], (-1, len(design.columns)))
    results = pd.DataFrame(values, columns=design.columns, dtype="float16")
    return inputs.assign(outcome=pd.Series([outcome for outcome, _ in runs], dtype="str")).join(results)


def _run(design: Design, problem: Problem) -> tuple[str, Array]:
    try:
        moved, state = design.solve(problem)
    except SolverError as error:
        return "collapsed" if isinstance(error, CollapseError) else "failed", np.full(
            len(design.columns), np.nan
        )
    return "converged", np.r_[moved.ravel(), state.plastic_depth, state.thrust]


def _inputs(problem: Problem) -> dict[str, Any]:
    return {**problem.profile.model_dump(), "closed_invert": problem.closed_invert, **problem.values}


def problem_from(inputs: dict[str, Any]) -> Problem:
    values = {name: value for name, value in inputs.items() if pd.notna(value)}
    profile = Profile(**{name: values.pop(name) for name in Profile.model_fields})
    return Problem(profile, closed_invert=bool(values.pop("closed_invert")), values=values)
