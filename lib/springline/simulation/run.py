"""Simulating one case."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.errors import InputError
from springline.simulation.forward import respond
from springline.simulation.problem import Problem
from springline.simulation.response import Response, gauge_along
from springline.tunnel.description import Tunnel
from springline.tunnel.targets import Place, places

MODELS = ("2d", "surrogate")


@dataclass(frozen=True)
class Run:
    """Total displacement, with what happens ahead of the face. `notes` say what the model left out."""

    final: pd.DataFrame
    profile: pd.DataFrame
    model: str
    notes: tuple[str, ...]


def simulate(case: Tunnel, model: str = "2d") -> Run:
    """Raises `CollapseError` or `ConvergenceError` rather than return a number from an unfinished run."""
    if model not in MODELS:
        raise InputError(f"model must be one of {', '.join(MODELS)}, not {model!r}.")
    problem = Problem.of(case)
    response, answered = respond(problem, prefer_surrogate=model == "surrogate")
    notes = {
        "The surrogate does not cover this case, so the solver ran.": answered != model,
        "The 2D model takes the full face at once, without the bench.": case.excavation.bench_height_m,
        "The case gives no strength, so the rock is elastic.": problem.strength is None,
    }
    targets = places(case)
    return Run(
        final=final_table(response, list(targets.values())).set_axis(pd.Index(targets, name="target")),
        profile=profile_table(response, targets),
        model=answered,
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def _gauges(spots: list[Place]) -> dict[str, np.ndarray]:
    directions = {"settlement_mm": (0, -1), "lateral_mm": (1, 0)}
    return {name: np.array([gauge_along(spot, way) for spot in spots]) for name, way in directions.items()}


def final_table(response: Response, spots: list[Place]) -> pd.DataFrame:
    return pd.DataFrame({name: response.final(gauges)[0] for name, gauges in _gauges(spots).items()})


def profile_table(response: Response, targets: dict[str, Place]) -> pd.DataFrame:
    """From two widths ahead of the face to where movement has all but ended."""
    problem = response.problem
    reach = 5 * float(problem.groups.lined_radius) * problem.radius_m + float(problem.lining_distance_m)
    near = np.arange(-40, 61) * problem.radius_m / 10
    distance = np.r_[near, np.linspace(near[-1], near[-1] + reach, 21)[1:]].round(6)
    index = pd.MultiIndex.from_product([targets, distance], names=["target", "face_distance_m"])
    gauges = _gauges(list(targets.values()))
    curves = {name: response.curves(each, distance)[0].ravel() for name, each in gauges.items()}
    return pd.DataFrame(curves, index).reset_index()
