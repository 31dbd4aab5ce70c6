"""The shipped weights against fresh solver runs, so that they cannot outlive the solver that made them."""

import numpy as np

from springline.core.errors import SolverError
from springline.simulation.domain import DIMENSIONS, design_point, in_design
from springline.simulation.emulator import emulate, shipped
from springline.simulation.plane_strain import solve


def test_the_surrogate_agrees_with_fresh_runs_as_its_card_says():
    errors = []
    for unit in np.random.default_rng(5).random((200, DIMENSIONS)):
        groups = design_point(unit).groups
        if in_design(groups):
            try:
                truth = solve(groups).moved.sum(axis=0)
            except SolverError:
                continue
            errors.append(
                np.abs(emulate(groups).moved[0].sum(axis=0) - truth)[::4].max() / np.abs(truth).max()
            )
    assert len(errors) > 120
    assert 100 * np.median(errors) < min(2 * shipped().card.held_out["median_error_pct"], 3)
