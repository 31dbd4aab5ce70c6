"""The surrogate of the 2D solver. It learns displacement as a multiple of the closed form's scale."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from springline.core.arrays import Array
from springline.core.bundle import SHIPPED
from springline.simulation.closed_form import stage_closures
from springline.simulation.domain import features, in_design
from springline.simulation.groups import STATIONS, Groups
from springline.simulation.plane_strain import SOLVER_VERSION
from springline.surrogate.model import Surrogate, load


@dataclass(frozen=True)
class Emulated:
    """`moved` is (case, stage, station, axis). It means nothing where a case is not `covered`."""

    moved: Array
    chance_to_stand: Array
    covered: Array


@cache
def shipped() -> Surrogate:
    return load(SHIPPED, solver_version=SOLVER_VERSION)


def emulate(groups: Groups) -> Emulated:
    surrogate, inputs = shipped(), input_matrix(groups)
    outputs, chance = surrogate.predict(inputs)
    return Emulated(decode(outputs, scales(groups)), chance, surrogate.covers(inputs) & in_design(groups))


def input_matrix(groups: Groups) -> Array:
    return np.column_stack(np.broadcast_arrays(*features(groups).values()))


def scales(groups: Groups) -> Array:
    """(case, stage, 1, 1)"""
    return (np.reshape(groups.elastic_scale, (-1, 1)) * (stage_closures(groups) + 0.003))[..., None, None]


def encode(moved: Array, scale: Array) -> Array:
    """The inverse sinh is linear for small multiples and logarithmic for large ones, with either sign."""
    return np.arcsinh(moved / scale).reshape(len(moved), -1)


def decode(outputs: Array, scale: Array) -> Array:
    moved = np.sinh(outputs.clip(-20, 20)).reshape(-1, 2, len(STATIONS), 2) * scale
    moved[:, :, [0, -1], 0] = 0  # Crown and invert lie on the plane of symmetry.
    return moved
