"""The elastic stiffness of a 3D mesh, factorised by nested dissection: a multifrontal Cholesky.

The mesh is halved again and again. Each part eliminates the unknowns that only it has, with dense LAPACK,
and hands the rest up. scipy has no sparse Cholesky. The factor is kept in single precision, which halves
the memory that a solve reads and is ample for steering an iteration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.linalg import blas, lapack

from springline.core.arrays import Array
from springline.core.errors import ConvergenceError
from springline.fem.body import Body

_LEAF_ELEMENTS = 6
_STIFFENING = 1e-7  # of the diagonal. Reduced integration leaves a thin layer with modes that take no energy.


@dataclass(frozen=True)
class _Rest:
    """What a part leaves for its parent: unknowns, how many of its elements have each, and their matrix."""

    unknowns: Array
    counts: Array
    matrix: Array


def factorise_fronts(bodies: Sequence[Body], fixed: Array, cells: Array) -> Callable[[Array], Array]:
    """A function from force to displacement. `cells` places the bodies' elements on a whole-number grid."""
    elements = np.concatenate([body.elements for body in bodies])
    unknowns = np.concatenate([body.unknowns for body in bodies])
    starts = np.cumsum([0, *(len(body.elements) for body in bodies)])
    total, free = np.bincount(unknowns.ravel(), minlength=fixed.size), ~fixed.ravel()
    fronts: list[tuple[Array, int, Array]] = []

    def condense(part: Array) -> _Rest:
        if len(part) > _LEAF_ELEMENTS:
            pieces = [condense(half) for half in _halves(part, cells, elements)]
        else:
            pieces = [
                _Rest(unknowns[start + e], np.ones(unknowns.shape[1]), matrix.T.copy())
                for body, start, end in zip(bodies, starts, starts[1:], strict=False)
                for own in [part[(part >= start) & (part < end)] - start]
                for e, matrix in zip(own, body.stiffness(own), strict=True)
            ]
        return _eliminate(pieces, total, free, fronts)

    condense(np.arange(len(elements)))
    order = np.concatenate([front[0] for front in fronts])
    sizes = np.array([(len(members), inner) for members, inner, _ in fronts])
    columns = np.concatenate([front[2] for front in fronts])
    moving = free & (total > 0)
    return lambda force: _substitute(order, sizes, columns, (force * moving).astype(np.float32)).astype(float)


def _halves(part: Array, cells: Array, elements: Array) -> tuple[Array, Array]:
    """Of the cuts through the middle, one per axis, the one with the fewest nodes for its balance."""
    cuts = []
    for place in cells[part].T:
        if place.min() < place.max():
            low = place <= min(np.sort(place)[(len(part) - 1) // 2], place.max() - 1)
            shared = np.intersect1d(elements[part[low]], elements[part[~low]])
            cuts.append((len(shared) / (low.mean() * (1 - low.mean())), part[low], part[~low]))
    return min(cuts, key=lambda cut: cut[0])[1:]


def _eliminate(
    pieces: list[_Rest], total: Array, free: Array, fronts: list[tuple[Array, int, Array]]
) -> _Rest:
    members, index = np.unique(np.concatenate([piece.unknowns for piece in pieces]), return_inverse=True)
    counts = np.bincount(index, np.concatenate([piece.counts for piece in pieces]))
    finished = counts == total[members]
    inner, outer = np.flatnonzero(free[members] & finished), np.flatnonzero(free[members] & ~finished)
    place = np.full(len(members), -1)
    place[np.r_[inner, outer]] = np.arange(len(inner) + len(outer))
    pivot = np.zeros((len(inner), len(inner)), order="F")
    border = np.zeros((len(outer), len(inner)), order="F")
    rest = np.zeros((len(outer), len(outer)), order="F")
    for piece, own in zip(
        pieces, np.split(place[index], np.cumsum([len(p.unknowns) for p in pieces])), strict=False
    ):
        _add(pivot.T, border.T, rest.T, own, piece.matrix)
    if len(inner):
        pivot[np.diag_indices_from(pivot)] *= 1 + _STIFFENING
        pivot, failed = lapack.dpotrf(pivot, lower=1, overwrite_a=1, clean=0)
        if failed:
            raise ConvergenceError("The stiffness matrix is singular.")
        if len(outer):
            border = blas.dtrsm(1.0, pivot, border, side=1, lower=1, trans_a=1, overwrite_b=1)
            rest = blas.dsyrk(-1.0, border, 1.0, rest, lower=1, overwrite_c=1)
        fronts.append((members[np.r_[inner, outer]], len(inner), _pack(pivot.T, border.T)))
    return _Rest(members[outer], counts[outer], rest.T)


@njit(cache=True, nogil=True)
def _add(pivot: Array, border: Array, rest: Array, place: Array, piece: Array) -> None:
    """Add a matrix to the three blocks of a front. All hold their upper half. A place of -1 is fixed."""
    inner = len(pivot)
    for a in range(len(place)):
        for b in range(a, len(place)):
            row, column = min(place[a], place[b]), max(place[a], place[b])
            value = 2 * piece[a, b] if row == column and a != b else piece[a, b]  # a collapsed element
            if row >= inner:
                rest[row - inner, column - inner] += value
            elif row >= 0 and column >= inner:
                border[row, column - inner] += value
            elif row >= 0:
                pivot[row, column] += value


@njit(cache=True, nogil=True)
def _pack(pivot: Array, border: Array) -> Array:
    """The factor's rows from the diagonal on, one after another."""
    inner, outer = border.shape
    rows, end = np.empty(inner * (inner + 1) // 2 + inner * outer, np.float32), 0
    for k in range(inner):
        for n in range(k, inner + outer):
            value = pivot[k, n] if n < inner else border[k, n - inner]
            rows[end] = value if abs(value) > 1e-15 else 0.0  # Subnormal numbers are slow.
            end += 1
    return rows


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _substitute(order: Array, sizes: Array, columns: Array, values: Array) -> Array:
    first = at = 0
    for size, inner in sizes:
        members = order[first : first + size]
        work = values[members]
        for k in range(inner):
            column, below = columns[at + 1 : at + size - k], work[k + 1 :]
            work[k] = known = work[k] / columns[at]
            for n in range(len(below)):
                below[n] -= column[n] * known
            at += size - k
        values[members] = work
        first += size
    for size, inner in sizes[::-1]:
        first -= size
        members = order[first : first + size]
        work = values[members]
        for k in range(inner - 1, -1, -1):
            at -= size - k
            column, below, known = columns[at + 1 : at + size - k], work[k + 1 :], np.float32(0)
            for n in range(len(below)):
                known += column[n] * below[n]
            values[members[k]] = work[k] = (work[k] - known) / columns[at]
    return values
