"""The stretch of tunnel that the 3D model sees. It travels with the face, which is at z = 0.

The window is cut into blocks. The blast round just dug is one block, and farther from a face, where little
changes from round to round, a block stands for several rounds. A long round has several slices of elements.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from springline.core.arrays import Array
from springline.simulation.groups import Staging

_AHEAD = 10.0
_NEAR_SLICE = 0.45
_GROWTH_AHEAD, _GROWTH_BEHIND = 0.9, 0.45


@dataclass(frozen=True)
class Window:
    """`edges` bound the blocks, from far behind to far ahead. Each block has `slices` of equal length."""

    round_length: float
    edges: Array
    slices: Array

    @cached_property
    def planes(self) -> Array:
        """The z between slices."""
        lengths = np.repeat(np.diff(self.edges) / self.slices, self.slices)
        return self.edges[0] + np.r_[0, np.cumsum(lengths)]

    @property
    def rounds(self) -> Array:
        """Per slice: how many rounds its block stands for."""
        return np.repeat(np.diff(self.edges) / self.round_length, self.slices)

    def share_dug(self, z: float) -> Array:
        """Per slice: the share of it that lies behind z."""
        return _share_behind(z, self.planes)

    def share_supported(self, z: float) -> Array:
        """Per slice: the share of its strain that comes once it lies behind z.

        A long block's state is that of its middle, so it takes the strain since the middle of the one ahead.
        """
        reached = np.r_[(self.edges[:-1] + self.edges[1:] - self.round_length) / 2, self.edges[-1]]
        return _share_behind(z, np.interp(self.planes, self.edges, reached))

    @cached_property
    def advance(self) -> Array:
        """The matrix that hands each block's state to the one behind it, by layers of Gauss points.

        A place within a round stays that place, so the saw-tooth of stress within a round is carried along.
        """
        layers = 2 * self.slices
        starts = np.r_[0, np.cumsum(layers)]
        matrix = np.zeros((starts[-1], starts[-1]))
        for block, (own, ahead) in enumerate(pairwise(layers)):
            reached = (np.arange(ahead + 1) * own / ahead - np.arange(own)[:, None]).clip(0, 1)
            matrix[starts[block] : starts[block + 1], starts[block + 1] : starts[block + 2]] = np.diff(
                reached
            )
        return matrix


def _share_behind(z: float, planes: Array) -> Array:
    return ((z - planes[:-1]) / np.diff(planes)).clip(0, 1).round(6)


def window(staging: Staging, *, behind: float, refinement: float = 1) -> Window:
    """With a block of one round behind the face, and another behind the bench if that lies farther back."""
    round_length, bench_length = staging.round_length, staging.bench_length
    near = min(round_length, _NEAR_SLICE / refinement)

    def blocks(reach: float, growth: float) -> list[tuple[float, int]]:
        """Lengths and slices, going away from a face until `reach`."""
        found: list[tuple[float, int]] = []
        while (passed := sum(length for length, _ in found)) < reach - 1e-9:
            size = near + growth / refinement * passed * max(1, math.sqrt(passed / 4))
            found.append((max(size, round_length), max(round(round_length / size + 0.2), 1)))
        return found

    dug, between = blocks(round_length, 0)[:1], []
    if bench_length > 0:
        half = blocks((bench_length - round_length) / 2, _GROWTH_BEHIND)
        fit = (bench_length - round_length) / max(2 * sum(length for length, _ in half), 1e-9)
        between = [*dug, *((length * fit, slices) for length, slices in [*half, *half[::-1]])]
    back = [*blocks(behind, _GROWTH_BEHIND)[::-1], *between, *dug]
    lengths, slices = np.array([*back, *blocks(_AHEAD, _GROWTH_AHEAD)]).T
    edges = np.r_[0, np.cumsum(lengths)]
    return Window(round_length, edges - edges[len(back)], slices.astype(int))
