"""A mesh of the right half of the ground: rings round the opening, packed towards the wall."""

import math
from dataclasses import dataclass

import numpy as np

from springline.core.arrays import Array
from springline.tunnel.outline import FOOT, INVERT, WALL, Outline

FARTHEST_BOUNDARY = 60.0


@dataclass(frozen=True)
class Mesh:
    """`wall` lists the nodes on the profile, at `stations`. `fixed` marks (node, axis) pairs."""

    nodes: Array
    rock: Array
    lining: Array
    wall: Array
    stations: Array
    fixed: Array


def ring_mesh(outline: Outline, *, depth: float, lining: float, closed: bool, refinement: float = 1) -> Mesh:
    """Mesh an outline of unit radius whose arch centre lies `depth` below the surface."""
    stations = _with_midpoints(_element_edges(outline, refinement))
    path = outline.path(stations)
    wall = outline.points(path)
    far, on_surface = _far_boundary(wall, outline, depth)
    rings = _rings(wall, far, round(16 * refinement))
    inner = outline.inset(lining).points(path)
    grid = np.concatenate([np.stack([inner, (inner + wall) / 2], axis=1), rings], axis=1)

    lined = (stations[1::2] < (INVERT if closed else FOOT)) & (lining > 0)
    cells = _cells(grid.shape[:2])
    rock, shell = cells[:, 1:].reshape(-1, 8), cells[lined, 0]
    fixed = np.zeros(grid.shape, dtype=bool)
    fixed[[0, -1], :, 0] = True
    fixed[~on_surface, -1] = True

    used = np.union1d(rock, shell)
    return Mesh(
        nodes=grid.reshape(-1, 2)[used],
        rock=np.searchsorted(used, rock),
        lining=np.searchsorted(used, shell),
        wall=np.searchsorted(used, np.arange(len(stations)) * grid.shape[1] + 2),
        stations=stations,
        fixed=fixed.reshape(-1, 2)[used],
    )


def _element_edges(outline: Outline, refinement: float) -> Array:
    """The stations between elements. They close up towards the foot, where stress gathers."""

    def steps(count: int) -> Array:
        return np.linspace(0, 1, round(count * refinement) + 1)[1:]

    if outline.shape == "circle":
        return np.r_[0, INVERT * steps(18)]
    wall = WALL + 1 - (1 - steps(5)) ** 2.2 if outline.drop > 1e-3 else []
    return np.r_[0, WALL * steps(8), wall, FOOT + steps(6) ** 2.2]


def _with_midpoints(values: Array) -> Array:
    doubled = np.repeat(values, 2, axis=0)
    return (doubled[:-1] + doubled[1:]) / 2


def _far_boundary(wall: Array, outline: Outline, depth: float) -> tuple[Array, Array]:
    """Where each ray from the wall ends, and whether that is on the free surface.

    The boundary is a circle, cut by the surface if that is near. It closes in under shallow cover,
    because the heave from the removed weight grows without limit in bottomless uniform ground.
    """
    reach = min(6 + 1.5 * depth, FARTHEST_BOUNDARY)
    angles = np.arctan2(wall[::2, 0], wall[::2, 1] - (1 - outline.drop) / 2)
    lengths = np.full(len(angles), reach)
    corner = 0
    if depth < reach * math.cos(angles[1]):
        corner_angle = math.acos(depth / reach)
        corner = int(np.abs(angles - corner_angle).argmin())
        angles = np.interp(angles, [0, angles[corner], math.pi], [0, corner_angle, math.pi])
        lengths[:corner] = depth / np.cos(angles[:corner])
    far = lengths[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    return _with_midpoints(far), np.arange(len(wall)) < 2 * corner


def _rings(wall: Array, far: Array, count: int) -> Array:
    """Nodes (ray, ring, 2) from the wall out. Plastic strain gathers at the wall, so the rings do too."""
    ratio = 1 + np.linalg.norm(far - wall, axis=1)[::2]
    s = np.linspace(0, 1, count + 1)[:, None]
    shares = _with_midpoints((ratio ** (0.2 * s + 0.8 * s**3) - 1) / (ratio - 1)).T
    outwards = _with_midpoints(shares[..., None] * (far - wall)[::2, None])
    straightening = _with_midpoints(shares)[..., None] * (_with_midpoints(wall[::2]) - wall)[:, None]
    return wall[:, None] + outwards + straightening


def _cells(shape: tuple[int, ...]) -> Array:
    """Eight-node cells (around, outwards, 8) on a grid of nodes (ray, ring)."""
    ids = np.arange(math.prod(shape)).reshape(shape)
    offsets = [ids[i, j] for i, j in [(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1)]]
    return ids[:-2:2, :-2:2, None] + np.array(offsets)
