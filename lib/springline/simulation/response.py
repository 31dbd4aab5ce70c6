"""How a tunnel moves: anywhere on its profile, at any distance behind the face."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.interpolate import pchip_interpolate

from springline.core.arrays import Array, Numbers
from springline.rock.face_profile import decay_length, face_share
from springline.simulation.groups import STATIONS
from springline.simulation.problem import Problem
from springline.simulation.staged import StagedSolution
from springline.tunnel.description import Tunnel
from springline.tunnel.targets import Place, chord_ends, places, positions

CLOSED_SHARE = 0.5  # A wall that has moved this share of the half width has closed the opening.
SIZE_ERROR = 0.25  # of the logarithm of all movement, since a plane model is not a staged excavation


@dataclass(frozen=True)
class Response:
    """`moved` is the dimensionless displacement (case, stage, station, axis) of a problem's right half."""

    problem: Problem
    moved: Array

    @cached_property
    def _stages_mm(self) -> Array:
        """Without a lining there are no stages, and the whole follows the face profile."""
        share = _column(self._face_share(self.problem.lining_distance_m))
        whole = np.stack([share, 1 - share], axis=1)[..., None] * self.moved.sum(axis=1, keepdims=True)
        lined = np.reshape(self.problem.groups.lining_thickness, (-1, 1, 1, 1)) > 0
        return np.where(lined, self.moved, whole) * np.reshape(self.problem.unit_mm, (-1, 1, 1, 1))

    @property
    def stays_open(self) -> Array:
        largest_mm = np.abs(self._stages_mm.sum(axis=1)).max(axis=(1, 2))
        return largest_mm < CLOSED_SHARE * 1000 * self.problem.radius_m

    @property
    def far_distances_m(self) -> Array:
        """Places far behind the face, up to where movement has all but ended."""
        reach = (6 + 5 * float(self.problem.groups.lined_radius)) * self.problem.radius_m
        return np.linspace(0, reach + float(self.problem.lining_distance_m), 41)

    @property
    def _radius_m(self) -> float:
        return self.problem.profile.outline.equivalent_radius

    def _face_share(self, distance_m: Numbers) -> Numbers:
        return face_share(distance_m / self._radius_m, plastic_radius=self.problem.groups.unlined_radius)

    def stages(self, gauges: Array) -> Array:
        """Millimetres (case, stage, gauge) for gauges (gauge, station, axis)."""
        return np.tensordot(self._stages_mm, gauges, axes=([2, 3], [1, 2]))

    def final(self, gauges: Array) -> Array:
        return self.stages(gauges).sum(axis=1)

    def shares(self, distance_m: Array) -> Array:
        """The share (case, stage, distance) of each stage's movement that has happened.

        Up to the lining, movement follows the unlined face profile. Behind it, the rest dies away
        at the rate that the profile gives for the smaller plastic zone of the lined ground.
        """
        distance, groups = np.atleast_2d(distance_m) / self._radius_m, self.problem.groups
        lining, unlined = (
            _column(self.problem.lining_distance_m) / self._radius_m,
            _column(groups.unlined_radius),
        )
        before = face_share(distance, plastic_radius=unlined) / face_share(lining, plastic_radius=unlined)
        after = -np.expm1(-np.maximum(distance - lining, 0) / decay_length(_column(groups.lined_radius)))
        return np.stack(np.broadcast_arrays(np.minimum(before, 1), after), axis=1)

    def curves(self, gauges: Array, distance_m: Array) -> Array:
        """Millimetres (case, gauge, distance)."""
        return self.stages(gauges).transpose(0, 2, 1) @ self.shares(distance_m)


@dataclass(frozen=True)
class StagedResponse:
    """The 3D model's counterpart of `Response`, for one case."""

    problem: Problem
    solution: StagedSolution

    @property
    def stays_open(self) -> Array:
        largest_mm = np.abs(self.solution.moved[-1:]).max(axis=(1, 2)) * self.problem.unit_mm
        return largest_mm < CLOSED_SHARE * 1000 * self.problem.radius_m

    @property
    def far_distances_m(self) -> Array:
        blocks = len(self.solution.distance)
        return self.problem.radius_m * np.interp(
            np.arange(4 * blocks - 3) / 4, range(blocks), self.solution.distance
        )

    def final(self, gauges: Array) -> Array:
        return self.curves(gauges, np.array([np.inf]))[..., 0]

    def curves(self, gauges: Array, distance_m: Array) -> Array:
        known = self.problem.radius_m * self.solution.distance
        moved = self.problem.unit_mm * np.tensordot(gauges, self.solution.moved, axes=([1, 2], [1, 2]))
        return pchip_interpolate(known, moved, distance_m.clip(known[0], known[-1]), axis=1)[None]


Movement: TypeAlias = Response | StagedResponse


def _column(numbers: Numbers) -> Array:
    return np.reshape(numbers, (-1, 1))


def gauge_along(place: Place, direction: tuple[float, float]) -> Array:
    """Weights (station, axis) that read one place's movement along a direction (right, up)."""
    nearness = np.maximum(1 - np.abs(STATIONS - place.station) / STATIONS[1], 0)
    return np.outer(nearness, (direction[0] * place.side, direction[1]))


def gauge(tunnel: Tunnel, target: str, quantity: str) -> Array | None:
    """The weights for a reading, or None if a plane model has nothing to say about it."""
    known = places(tunnel)
    if target in known and quantity in ("settlement_mm", "lateral_mm"):
        return gauge_along(known[target], (0, -1) if quantity == "settlement_mm" else (1, 0))
    if quantity == "convergence_mm" and tunnel.profile and (ends := chord_ends(target, known)):
        start, end = positions(tunnel.profile, list(ends))
        x, y = (end - start) / np.linalg.norm(end - start)
        return gauge_along(ends[0], (x, y)) - gauge_along(ends[1], (x, y))
    return None
