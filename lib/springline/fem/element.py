"""Quadratic serendipity elements with reduced integration: the 8-node quadrilateral and the 20-node brick.

A quadrilateral's nodes run anticlockwise: the four corners, then the four mid-sides. A brick has one such
face at each end, then the four mid-edges between them. Its Gauss points are the quadrilateral's, twice.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import SolverError

_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]], dtype=float)
_BRICK = np.array([[*node, z] for z, count in ((-1, 8), (1, 8), (0, 4)) for node in _QUAD[:count]])


def _reference(nodes: Array) -> tuple[Array, Array]:
    """Shape functions (point, node) and their derivatives (point, axis, node) at the Gauss points."""
    axes = nodes.shape[1]
    powers = np.array([power for power in product(range(3), repeat=axes) if power.count(2) < 2])
    gauss = nodes[np.all(nodes, axis=1)] / np.sqrt(3)

    def monomials(points: Array, powers: Array) -> Array:
        return np.prod(points[:, None, :] ** powers.clip(min=0), axis=-1)

    coefficients = np.linalg.inv(monomials(nodes, powers))
    slopes = [monomials(gauss, powers - axis) * (powers @ axis) for axis in np.eye(axes, dtype=int)]
    return monomials(gauss, powers) @ coefficients, np.stack(slopes, axis=1) @ coefficients


_REFERENCES = {len(nodes): _reference(nodes) for nodes in (_QUAD, _BRICK)}


@dataclass(frozen=True)
class Quadrature:
    """Per element and Gauss point: position (e, g, axis), weight (e, g) and gradients (e, g, axis, node)."""

    positions: Array
    weights: Array
    gradients: Array

    @property
    def shapes(self) -> Array:
        return _REFERENCES[self.gradients.shape[-1]][0]


def quadrature(nodes: Array, elements: Array) -> Quadrature:
    shapes, derivatives = _REFERENCES[elements.shape[1]]
    corners = nodes[elements]
    jacobian = derivatives @ corners[:, None]
    determinant = np.linalg.det(jacobian)
    if (determinant <= 0).any():
        raise SolverError("This geometry cannot be meshed: an element turns inside out.")
    return Quadrature(shapes @ corners, determinant, np.linalg.inv(jacobian) @ derivatives)
