"""A body of one material, in plane strain or in 3D: its stiffness, and its forces for a displacement."""

from dataclasses import dataclass, field

import numpy as np
from numba import njit

from springline.core.arrays import Array
from springline.fem.element import Quadrature
from springline.fem.forces import add_plane_force, add_solid_force
from springline.fem.material import Material

XX, YY, ZZ, XY = range(4)
YIELDED = -1


@dataclass
class Body:
    """A node's unknowns are consecutive. `confinement` adds to each element's tensile limit, as bolts do.

    `state` is (element, point, value): the stresses xx, yy, zz and xy, in 3D also yz and zx, and last
    a mark that is 1 once the point has yielded.
    """

    elements: Array
    points: Quadrature
    material: Material
    state: Array = field(init=False)
    confinement: Array = field(init=False)

    def __post_init__(self) -> None:
        self.state = np.zeros((*self.points.weights.shape, 2 * self.axes + 1))
        self.confinement = np.zeros(len(self.elements))

    @property
    def axes(self) -> int:
        return self.points.gradients.shape[2]

    @property
    def unknowns(self) -> Array:
        """(element, unknown), axis by axis."""
        return np.concatenate([self.axes * self.elements + axis for axis in range(self.axes)], axis=1)

    def add_force(self, step: Array, force: Array, *, commit: bool = False) -> None:
        """Add to `force` the internal force after a displacement `step`. `commit` keeps the new state."""
        kernel, points = add_plane_force if self.axes == 2 else add_solid_force, self.points
        kernel(
            self.elements, points.gradients, points.weights, self.material, self.confinement, self.state,
            step, force, commit,
        )  # fmt: skip

    def stiffness(self, which: Array | slice = slice(None)) -> Array:
        """The elastic matrices (element, unknown, unknown) of some elements: their lower halves."""
        return _stiffness(self.points.gradients[which], self.points.weights[which], self.material)

    def nodal_volumes(self, node_count: int) -> Array:
        """Each node's share of the volume, which turns a unit weight into nodal forces."""
        return np.bincount(
            self.elements.ravel(), (self.points.weights @ self.points.shapes).ravel(), node_count
        )


@njit(cache=True, nogil=True, fastmath=True)
def _stiffness(gradients: Array, weights: Array, material: Material) -> Array:
    elements, points, axes, nodes = gradients.shape
    matrices = np.zeros((elements, axes * nodes, axes * nodes))
    for e in range(elements):
        for g in range(points):
            d, lame, shear = gradients[e, g], weights[e, g] * material.lame, weights[e, g] * material.shear
            for i in range(axes):
                for m in range(nodes):
                    row = matrices[e, i * nodes + m]
                    for j in range(i + 1):
                        for n in range(nodes):
                            row[j * nodes + n] += lame * d[i, m] * d[j, n] + shear * d[j, m] * d[i, n]
                    for k in range(axes):
                        for n in range(nodes):
                            row[i * nodes + n] += shear * d[k, m] * d[k, n]
    return matrices
