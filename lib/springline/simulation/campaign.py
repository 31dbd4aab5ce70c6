"""Solver runs over the surrogate's domain, on all cores. A stopped campaign resumes where it was."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import qmc
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from springline.core.arrays import Array
from springline.core.errors import CollapseError, ModelError, SolverError
from springline.simulation.domain import DIMENSIONS, design_point, in_design
from springline.simulation.groups import STATIONS
from springline.simulation.plane_strain import SOLVER_VERSION, solve
from springline.simulation.problem import Problem
from springline.tunnel.description import Profile

PART_SIZE = 1024
SEED = 1
_SHAPE = (2, len(STATIONS), 2)
_COLUMNS = [
    f"{stage}_{n}_{axis}" for stage in ("before", "after") for n in range(len(STATIONS)) for axis in "xy"
]


@dataclass(frozen=True)
class Results:
    """`moved` is (run, stage, station, axis) in dimensionless form, and NaN unless the run converged."""

    problems: list[Problem]
    outcomes: Array
    moved: Array


def run_campaign(folder: Path, *, parts: int, workers: int | None = None) -> None:
    """Write whichever of the first `parts` Parquet files are missing."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [part for part in range(parts) if not _path(folder, part).exists()]
    with ProcessPoolExecutor(workers, mp_context=get_context("spawn")) as pool:
        for _ in tqdm(pool.map(partial(_run_part, folder), missing), total=len(missing), unit="part"):
            pass


def read_campaign(folder: Path) -> Results:
    paths = sorted(folder.glob(f"solver-{SOLVER_VERSION}-part-*.parquet"))
    if not paths:
        raise ModelError(
            f"{folder} holds no runs of solver version {SOLVER_VERSION}. Run `springline campaign`."
        )
    table = pd.concat(map(pd.read_parquet, paths))
    moved = table[_COLUMNS].to_numpy(float).reshape(-1, *_SHAPE)
    inputs = table.drop(columns=[*_COLUMNS, "outcome"]).to_dict("records")
    return Results([_problem(row) for row in inputs], table["outcome"].to_numpy(), moved)


def _inputs(problem: Problem) -> dict[str, Any]:
    return {**problem.profile.model_dump(), "closed_invert": problem.closed_invert, **problem.values}


def _problem(inputs: dict[str, Any]) -> Problem:
    values = {name: value for name, value in inputs.items() if pd.notna(value)}
    profile = Profile(**{name: values.pop(name) for name in Profile.model_fields})
    return Problem(profile, closed_invert=values.pop("closed_invert"), values=values)


def _path(folder: Path, part: int) -> Path:
    return folder / f"solver-{SOLVER_VERSION}-part-{part:03}.parquet"


def _design(start: int, count: int) -> Array:
    """Points of one scrambled Halton sequence, so that any first stretch of it fills the cube."""
    return qmc.Halton(DIMENSIONS, seed=SEED).fast_forward(start).random(count)


def _run_part(folder: Path, part: int) -> None:
    problems = [p for p in map(design_point, _design(part * PART_SIZE, PART_SIZE)) if in_design(p.groups)]
    with threadpool_limits(1):
        outcomes, moved = zip(*map(_run, problems), strict=True)
    inputs = pd.DataFrame(map(_inputs, problems))
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes("float"), "float32")).assign(outcome=outcomes)
    table = inputs.join(pd.DataFrame(np.reshape(moved, (len(moved), -1)), columns=_COLUMNS, dtype="float16"))
    unfinished = _path(folder, part).with_suffix(".tmp")
    table.to_parquet(unfinished, compression="zstd", use_dictionary=False, write_statistics=False)
    unfinished.replace(_path(folder, part))


def _run(problem: Problem) -> tuple[str, Array]:
    try:
        return "converged", solve(problem.groups)
    except SolverError as error:
        return "collapsed" if isinstance(error, CollapseError) else "failed", np.full(_SHAPE, np.nan)
