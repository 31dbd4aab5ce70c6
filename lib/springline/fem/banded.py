"""The elastic stiffness of a plane mesh, factorised as a band. Nodes must be numbered row by row."""

from collections.abc import Callable, Sequence

import numpy as np
from numba import njit
from scipy.linalg import lapack

from springline.core.arrays import Array
from springline.core.errors import ConvergenceError
from springline.fem.body import Body

_RIGID = 1e40
_PANEL = 16


def factorise_band(bodies: Sequence[Body], fixed: Array) -> Callable[[Array], Array]:
    """A function from force to displacement. Unknowns that are fixed, or that no body has, stay at zero."""
    width = max(2 * int(np.ptp(body.elements, axis=1).max()) + 2 for body in bodies)
    band = np.zeros((width, fixed.size), order="F")
    for body in bodies:
        _add(band, body.unknowns, body.stiffness())
    held = np.flatnonzero(fixed.ravel() | (band[0] == 0))
    band[0, held] = _RIGID
    factor, failed = lapack.dpbtrf(band, lower=1, overwrite_ab=1)
    if failed:
        raise ConvergenceError("The stiffness matrix is singular.")
    panels = _panels(factor.T)
    return lambda force: _substitute(panels, force, held)


@njit(cache=True, nogil=True)
def _add(band: Array, unknowns: Array, matrices: Array) -> None:
    for e in range(len(unknowns)):
        for a, row in enumerate(unknowns[e]):
            for b in range(a + 1):
                band[abs(row - unknowns[e, b]), min(row, unknowns[e, b])] += matrices[e, a, b]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _panels(columns: Array) -> Array:
    """The factor in panels of columns, each with its triangle inverted, in single precision.

    LAPACK's own band solve waits for each unknown before the next, and takes several times as long.
    """
    size, width = columns.shape
    height = _PANEL * (2 + (width - 2) // _PANEL)
    panels, work = np.zeros((-(-size // _PANEL), _PANEL, height), np.float32), np.empty((_PANEL, height))
    for first in range(0, size, _PANEL):
        work[:] = 0
        for j in range(min(_PANEL, size - first) - 1, -1, -1):
            column, row = columns[first + j], work[j]
            row[j] = 1
            for n in range(_PANEL - j, min(width, size - first - j)):
                row[j + n] = -column[n]
            for i in range(1, min(_PANEL - j, width, size - first - j)):
                for n in range(height):
                    row[n] -= column[i] * work[j + i, n]
            for n in range(height):
                row[n] /= column[0]
                panels[first // _PANEL, j, n] = row[n] if abs(row[n]) > 1e-15 else 0.0
    return panels


@njit(cache=True, nogil=True, fastmath=True)
def _substitute(panels: Array, force: Array, held: Array) -> Array:
    count, _, height = panels.shape
    values, own = np.zeros(count * _PANEL + height, np.float32), np.empty(_PANEL, np.float32)
    values[: len(force)] = force
    for k in range(count):
        reach = values[k * _PANEL : k * _PANEL + height]
        for j in range(_PANEL):
            own[j], reach[j] = reach[j], 0
        for j in range(0, _PANEL, 4):
            a, b, c, d = own[j], own[j + 1], own[j + 2], own[j + 3]
            for n in range(height):
                reach[n] += (
                    a * panels[k, j, n]
                    + b * panels[k, j + 1, n]
                    + c * panels[k, j + 2, n]
                    + d * panels[k, j + 3, n]
                )
    for k in range(count - 1, -1, -1):
        reach = values[k * _PANEL : k * _PANEL + height]
        for j in range(_PANEL):
            total = np.float32(0)
            for n in range(height):
                total += panels[k, j, n] * reach[n]
            own[j] = total
        for j in range(_PANEL):
            reach[j] = own[j]
    values[held] = 0
    return values[: len(force)].astype(np.float64)
