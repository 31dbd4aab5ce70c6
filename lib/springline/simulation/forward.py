"""The forward function behind back analysis, what-ifs and sensitivity."""

from dataclasses import dataclass

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import CollapseError
from springline.simulation import closed_form
from springline.simulation.plane_strain import solve
from springline.simulation.problem import Problem
from springline.simulation.response import CLOSED_SHARE, Response

_SURE_TO_STAND = 0.9


@dataclass(frozen=True)
class Batch:
    """Per case: whether the opening `stands`, and whether the surrogate or the closed form answered."""

    response: Response
    stands: Array
    covered: Array


def respond_many(problem: Problem) -> Batch:
    """Thousands of cases at once. The closed form answers those that the surrogate does not cover."""
    from springline.simulation.emulator import emulate  # torch loads only when it is needed

    emulated = emulate(problem.groups)
    moved = emulated.moved
    if not emulated.covered.all():
        moved = np.where(
            emulated.covered[:, None, None, None], moved, closed_form.displacement(problem.groups)
        )
    response = Response(problem, moved)
    stands = response.stays_open & problem.groups.holds_initial_stress
    stands &= (emulated.chance_to_stand > 0.5) | ~emulated.covered
    return Batch(response, stands, np.broadcast_to(emulated.covered, stands.shape))


def respond(problem: Problem, *, prefer_surrogate: bool) -> tuple[Response, str]:
    """One case, with the model that answered. Outside its domain or near collapse, the solver takes over."""
    if prefer_surrogate:
        from springline.simulation.emulator import emulate

        emulated = emulate(problem.groups)
        if emulated.covered[0] and emulated.chance_to_stand[0] > _SURE_TO_STAND:
            return _if_open(Response(problem, emulated.moved)), "surrogate"
    return _if_open(Response(problem, solve(problem.groups)[None])), "2d"


def _if_open(response: Response) -> Response:
    if not response.stays_open[0]:
        raise CollapseError(f"The opening collapses: it closes by more than {CLOSED_SHARE:.0%} of its width.")
    return response
