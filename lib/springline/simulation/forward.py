"""The forward function behind back analysis, what-ifs and sensitivity."""

from dataclasses import dataclass

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import CollapseError
from springline.simulation import closed_form
from springline.simulation.ground_model import FinalState
from springline.simulation.plane_strain import solve
from springline.simulation.problem import Problem
from springline.simulation.response import CLOSED_SHARE, Movement, Response, StagedResponse
from springline.simulation.staged import solve_staged

MODELS = ("2d", "3d", "surrogate")
WITHOUT_BOLTS = "The fast model leaves out the bolts."
_SURE_TO_STAND = 0.9


@dataclass(frozen=True)
class Batch:
    """Per case: whether the opening `stands`, and whether the surrogate or the closed form answered."""

    response: Response
    stands: Array
    covered: Array


@dataclass(frozen=True)
class Answer:
    """One case's movement, with the model that gave it. There is none for an opening that has closed."""

    movement: Movement
    model: str
    state: FinalState | None

    def __post_init__(self) -> None:
        if not self.movement.stays_open[0]:
            raise CollapseError(f"The opening collapses: it closes by over {CLOSED_SHARE:.0%} of its width.")


def respond_many(problem: Problem) -> Batch:
    """Thousands of cases at once, without bolts. The closed form answers where the surrogate cannot."""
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


def respond(problem: Problem, model: str) -> Answer:
    """One case. With bolts, outside its domain or near collapse, the surrogate hands over to 2D."""
    if model == "3d":
        staged = solve_staged(problem.groups, problem.staging)
        return Answer(StagedResponse(problem, staged), "3d", staged.state)
    if model == "surrogate" and (answer := from_surrogate(problem)):
        return answer
    plane = solve(problem.groups)
    return Answer(Response(problem, plane.moved[None]), "2d", plane.state())


def from_surrogate(problem: Problem) -> Answer | None:
    """None where the surrogate hands over."""
    if problem.bolted:
        return None
    from springline.simulation.emulator import emulate

    emulated = emulate(problem.groups)
    sure = emulated.covered[0] and emulated.chance_to_stand[0] > _SURE_TO_STAND
    return Answer(Response(problem, emulated.moved), "surrogate", None) if sure else None
