"""Simulating one case."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.arrays import Array
from springline.core.errors import InputError
from springline.simulation.forward import MODELS, Answer, respond
from springline.simulation.groups import STATIONS
from springline.simulation.problem import Problem
from springline.simulation.response import Movement, gauge_along
from springline.tunnel.description import Tunnel
from springline.tunnel.targets import Place, places


@dataclass(frozen=True)
class Run:
    """Total displacement, with what happens ahead of the face. `notes` say what the model left out.

    `state` gives each target's plastic_depth_m and thrust_kn_m far behind the face. The surrogate has none.
    """

    final: pd.DataFrame
    profile: pd.DataFrame
    state: pd.DataFrame | None
    model: str
    notes: tuple[str, ...]


def simulate(case: Tunnel, model: str = "2d") -> Run:
    """Raises `CollapseError` or `ConvergenceError` rather than return a number from an unfinished run."""
    if model not in MODELS:
        raise InputError(f"model must be one of {', '.join(MODELS)}, not {model!r}.")
    problem, targets, staged = Problem.of(case), places(case), model == "3d"
    answer, spots, index = respond(problem, model), list(targets.values()), pd.Index(targets, name="target")
    notes = {
        "The surrogate does not cover this case, so the solver ran.": answer.model != model,
        "The 2D model takes the full face at once, without the bench.": not staged
        and case.excavation.bench_height_m,
        "The 3D model has no use for relaxation, and leaves it out.": staged
        and "relaxation" in problem.values,
        "The case gives no strength, so the rock is elastic.": problem.strength is None,
    }
    return Run(
        final=final_table(answer.movement, spots).set_axis(index),
        profile=profile_table(answer.movement, targets),
        state=None if answer.state is None else state_table(answer, spots).set_axis(index),
        model=answer.model,
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def _gauges(spots: list[Place]) -> dict[str, Array]:
    directions = {"settlement_mm": (0, -1), "lateral_mm": (1, 0)}
    return {name: np.array([gauge_along(spot, way) for spot in spots]) for name, way in directions.items()}


def final_table(movement: Movement, spots: list[Place]) -> pd.DataFrame:
    return pd.DataFrame({name: movement.final(gauges)[0] for name, gauges in _gauges(spots).items()})


def state_table(answer: Answer, spots: list[Place]) -> pd.DataFrame:
    assert answer.state
    problem, stations = answer.movement.problem, [spot.station for spot in spots]
    depth, thrust = (np.interp(stations, STATIONS, values) for values in vars(answer.state).values())
    unit_kn_m = 1000 * problem.stress_mpa * problem.radius_m
    return pd.DataFrame({"plastic_depth_m": problem.radius_m * depth, "thrust_kn_m": unit_kn_m * thrust + 0})


def profile_table(movement: Movement, targets: dict[str, Place]) -> pd.DataFrame:
    """From two widths ahead of the face to where movement has all but ended."""
    near, far = np.arange(-40, 61) * movement.problem.radius_m / 10, movement.far_distances_m
    distance = np.unique(np.r_[near, far[far > near[-1]]].round(6))
    index = pd.MultiIndex.from_product([targets, distance], names=["target", "face_distance_m"])
    gauges = _gauges(list(targets.values()))
    curves = {name: movement.curves(each, distance)[0].ravel() for name, each in gauges.items()}
    return pd.DataFrame(curves, index).reset_index()
