"""The equilibrium iteration: one elastic factorisation, reused with momentum.

Flow with little dilation has no energy to minimise, and Newton or Anderson steps then cycle. Damped
motion under the out-of-balance force does not, provided that plastic strain is kept as it accrues.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from springline.core.arrays import Array
from springline.core.errors import CollapseError, ConvergenceError
from springline.fem.body import Body

# Iterations between commits of plastic strain. Longer sweeps let a slow collapse gather speed.
_SWEEPS = [min(round(50 * 1.15**n), 400) for n in range(45)]
_RIGID = 1e30


class Structure:
    """Bodies that share nodes. Unknowns that are `fixed`, or that no body touches, stay at zero."""

    def __init__(self, bodies: Sequence[Body], fixed: Array) -> None:
        band = np.zeros((max(body.bandwidth for body in bodies), fixed.size), order="F")
        for body in bodies:
            body.add_stiffness(band)
        self._bodies = bodies
        self._held = np.flatnonzero(fixed.ravel() | (band[0] == 0))
        band[0, self._held] = _RIGID
        self._factor, failed = lapack.dpbtrf(band, lower=1, overwrite_ab=1)
        if failed:
            raise ConvergenceError("The stiffness matrix is singular.")

    def force(self, step: Array, *, commit: bool = False) -> Array:
        force = np.zeros(step.size)
        for body in self._bodies:
            body.add_force(step, force, commit=commit)
        return force

    def elastic_step(self, force: Array) -> Array:
        step: Array = lapack.dpbtrs(self._factor, force, lower=1)[0]
        step[self._held] = 0
        return step


def equilibrate(structure: Structure, load: Array, guess: Array, *, tolerance: float, limit: float) -> Array:
    """The displacement that balances `load`, with the bodies' stresses updated to match.

    The out-of-balance force must fall below `tolerance` in the elastic energy norm. A displacement past
    `limit` is a collapse.
    """
    total = np.zeros(load.size)
    for iterations in _SWEEPS:
        step, balanced = _sweep(structure, load, guess, tolerance, iterations)
        structure.force(step, commit=True)
        total += step
        if np.abs(total).max() > limit:
            raise CollapseError("The opening collapses: the ground finds no equilibrium.")
        if balanced:
            return total
        guess = np.zeros(load.size)
    raise ConvergenceError("The solver did not converge. The ground is probably close to collapse.")


def _sweep(
    structure: Structure, load: Array, guess: Array, tolerance: float, iterations: int
) -> tuple[Array, bool]:
    """Nesterov's iteration, restarted whenever the motion runs against the force."""
    trial = position = guess
    streak = 0
    for _ in range(iterations):
        residual = load - structure.force(trial)
        correction = structure.elastic_step(residual)
        if math.sqrt(abs(residual @ correction)) < tolerance:
            return trial, True
        velocity = trial + correction - position
        position = position + velocity
        streak = streak + 1 if residual @ velocity > 0 else 0
        trial = position + streak / (streak + 3) * velocity
    return position, False
