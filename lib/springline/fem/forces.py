"""The inner loops: from a displacement, through strain and admissible stress, to nodal forces."""

import numpy as np
from numba import njit

from springline.core.arrays import Array
from springline.fem.material import Material, confined, limit_plane_stress, limit_solid_stress

_kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp"}, error_model="numpy")


@_kernel
def add_plane_force(
    elements: Array,
    gradients: Array,
    weights: Array,
    material: Material,
    confinement: Array,
    state: Array,
    step: Array,
    force: Array,
    commit: bool,
) -> None:
    moved, pushed = np.empty((2, 8)), np.empty((2, 8))
    for e in range(len(elements)):
        own = confined(material, confinement[e])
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
            xx, yy, zz, xy, yielded = limit_plane_stress(
                state[e, g, 0] + mean + 2 * material.shear * exx,
                state[e, g, 1] + mean + 2 * material.shear * eyy,
                state[e, g, 2] + mean,
                state[e, g, 3] + material.shear * exy,
                own,
            )
            if commit:
                for index, value in enumerate((xx, yy, zz, xy, max(state[e, g, 4], yielded))):
                    state[e, g, index] = value
            for n in range(8):
                pushed[0, n] += weights[e, g] * (gradients[e, g, 0, n] * xx + gradients[e, g, 1, n] * xy)
                pushed[1, n] += weights[e, g] * (gradients[e, g, 1, n] * yy + gradients[e, g, 0, n] * xy)
        for n in range(8):
            force[2 * elements[e, n]] += pushed[0, n]
            force[2 * elements[e, n] + 1] += pushed[1, n]


@_kernel
def add_solid_force(
    elements: Array,
    gradients: Array,
    weights: Array,
    material: Material,
    confinement: Array,
    state: Array,
    step: Array,
    force: Array,
    commit: bool,
) -> None:
    moved, pushed = np.empty((3, 20)), np.empty((3, 20))
    for e in range(len(elements)):
        own = confined(material, confinement[e])
        for n in range(20):
            for axis in range(3):
                moved[axis, n], pushed[axis, n] = step[3 * elements[e, n] + axis], 0.0
        for g in range(8):
            exx = eyy = ezz = exy = eyz = ezx = 0.0
            for n in range(20):
                dx, dy, dz = gradients[e, g, 0, n], gradients[e, g, 1, n], gradients[e, g, 2, n]
                u, v, w = moved[0, n], moved[1, n], moved[2, n]
                exx, eyy, ezz = exx + dx * u, eyy + dy * v, ezz + dz * w
                exy, eyz, ezx = exy + dy * u + dx * v, eyz + dz * v + dy * w, ezx + dx * w + dz * u
            mean = material.lame * (exx + eyy + ezz)
            xx, yy, zz, xy, yz, zx, yielded = limit_solid_stress(
                state[e, g, 0] + mean + 2 * material.shear * exx,
                state[e, g, 1] + mean + 2 * material.shear * eyy,
                state[e, g, 2] + mean + 2 * material.shear * ezz,
                state[e, g, 3] + material.shear * exy,
                state[e, g, 4] + material.shear * eyz,
                state[e, g, 5] + material.shear * ezx,
                own,
            )
            if commit:
                for index, value in enumerate((xx, yy, zz, xy, yz, zx, max(state[e, g, 6], yielded))):
                    state[e, g, index] = value
            weight = weights[e, g]
            for n in range(20):
                dx, dy, dz = gradients[e, g, 0, n], gradients[e, g, 1, n], gradients[e, g, 2, n]
                pushed[0, n] += weight * (dx * xx + dy * xy + dz * zx)
                pushed[1, n] += weight * (dx * xy + dy * yy + dz * yz)
                pushed[2, n] += weight * (dx * zx + dy * yz + dz * zz)
        for n in range(20):
            for axis in range(3):
                force[3 * elements[e, n] + axis] += pushed[axis, n]
