"""The eight-node quadrilateral with reduced (2 x 2) integration.

Nodes run anticlockwise: the four corners, then the four mid-sides.
"""

from dataclasses import dataclass

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import SolverError

_NODES = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]], dtype=float)
_POWERS = np.array([[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2], [2, 1], [1, 2]])
_GAUSS = _NODES[:4] / np.sqrt(3)


def _monomials(points: Array, powers: Array) -> Array:
    return np.prod(points[:, None, :] ** powers.clip(min=0), axis=-1)


_COEFFICIENTS = np.linalg.inv(_monomials(_NODES, _POWERS))
SHAPES = _monomials(_GAUSS, _POWERS) @ _COEFFICIENTS
_DERIVATIVES = np.stack(
    [_monomials(_GAUSS, _POWERS - axis) * (_POWERS @ axis) @ _COEFFICIENTS for axis in np.eye(2, dtype=int)],
    axis=1,
)


@dataclass(frozen=True)
class Quadrature:
    """Per element and Gauss point: position (e, g, 2), weight (e, g) and shape gradients (e, g, 2, 8)."""

    positions: Array
    weights: Array
    gradients: Array


def quadrature(nodes: Array, elements: Array) -> Quadrature:
    corners = nodes[elements][:, None]
    (a, b), (c, d) = np.moveaxis(_DERIVATIVES @ corners, (2, 3), (0, 1))
    determinant = a * d - b * c
    if (determinant <= 0).any():
        raise SolverError("This geometry cannot be meshed: an element turns inside out.")
    inverse = np.moveaxis(np.array([[d, -b], [-c, a]]) / determinant, (0, 1), (2, 3))
    return Quadrature(SHAPES @ corners[:, 0], determinant, np.ascontiguousarray(inverse @ _DERIVATIVES))
