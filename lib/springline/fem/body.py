"""A plane strain body of one material: its stiffness, and its forces for a displacement."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from springline.core.arrays import Array
from springline.fem.element import SHAPES, Quadrature
from springline.fem.material import Material, limit_plane_stress


@dataclass(frozen=True)
class Body:
    """Node n owns unknowns 2n and 2n + 1. `stress` is (element, point, [xx, yy, zz, xy])."""

    elements: Array
    points: Quadrature
    material: Material
    stress: Array

    def add_force(self, step: Array, force: Array, *, commit: bool = False) -> None:
        """Add to `force` the internal force after a displacement `step`. `commit` keeps the new stress."""
        points = self.points
        _add_force(
            self.elements, points.gradients, points.weights, self.material, self.stress, step, force, commit
        )

    def add_stiffness(self, band: Array) -> None:
        """Add the elastic stiffness to a matrix in LAPACK's lower band form."""
        _add_stiffness(self.elements, self.points.gradients, self.points.weights, self.material, band)

    def nodal_volumes(self, node_count: int) -> Array:
        """Each node's share of the volume, which turns a unit weight into nodal forces."""
        return np.bincount(self.elements.ravel(), (self.points.weights @ SHAPES).ravel(), node_count)

    @property
    def bandwidth(self) -> int:
        return 2 * int(np.ptp(self.elements, axis=1).max()) + 2


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp"})
def _add_force(
    elements: Array,
    gradients: Array,
    weights: Array,
    material: Material,
    stress: Array,
    step: Array,
    force: Array,
    commit: bool,
) -> None:
    moved, pushed = np.empty((2, 8)), np.empty((2, 8))
    for e in range(len(elements)):
        for n in range(8):
            moved[0, n], moved[1, n] = step[2 * elements[e, n]], step[2 * elements[e, n] + 1]
            pushed[0, n] = pushed[1, n] = 0.0
        for g in range(4):
            exx = eyy = exy = 0.0
            for n in range(8):
                exx += gradients[e, g, 0, n] * moved[0, n]
                eyy += gradients[e, g, 1, n] * moved[1, n]
                exy += gradients[e, g, 1, n] * moved[0, n] + gradients[e, g, 0, n] * moved[1, n]
            mean = material.lame * (exx + eyy)
            xx, yy, zz, xy = limit_plane_stress(
                stress[e, g, 0] + mean + 2 * material.shear * exx,
                stress[e, g, 1] + mean + 2 * material.shear * eyy,
                stress[e, g, 2] + mean,
                stress[e, g, 3] + material.shear * exy,
                material,
            )
            if commit:
                stress[e, g, 0], stress[e, g, 1], stress[e, g, 2], stress[e, g, 3] = xx, yy, zz, xy
            for n in range(8):
                pushed[0, n] += weights[e, g] * (gradients[e, g, 0, n] * xx + gradients[e, g, 1, n] * xy)
                pushed[1, n] += weights[e, g] * (gradients[e, g, 1, n] * yy + gradients[e, g, 0, n] * xy)
        for n in range(8):
            force[2 * elements[e, n]] += pushed[0, n]
            force[2 * elements[e, n] + 1] += pushed[1, n]


@njit(cache=True, nogil=True)
def _add_stiffness(
    elements: Array, gradients: Array, weights: Array, material: Material, band: Array
) -> None:
    for e in range(len(elements)):
        for a in range(16):
            for b in range(16):
                m, i, n, j = a // 2, a % 2, b // 2, b % 2
                row, column = 2 * elements[e, m] + i, 2 * elements[e, n] + j
                if row < column:
                    continue
                for g in range(4):
                    d = gradients[e, g]
                    term = material.lame * d[i, m] * d[j, n] + material.shear * d[j, m] * d[i, n]
                    if i == j:
                        term += material.shear * (d[0, m] * d[0, n] + d[1, m] * d[1, n])
                    band[row - column, column] += weights[e, g] * term
