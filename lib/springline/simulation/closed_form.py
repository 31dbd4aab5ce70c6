"""The lowest rung: Kirsch's elastic circle of the same area, scaled by the ground reaction curve."""

import numpy as np

from springline.core.arrays import Array
from springline.simulation.groups import STATIONS, Groups


def stage_closures(groups: Groups) -> Array:
    """Closure (case, stage) before and after the lining goes in, over that of elastic unlined ground."""
    before = groups.closure_at_lining
    after = np.maximum(groups.reaction.displacement(groups.lining_pressure) - before, 0)
    return np.column_stack(np.broadcast_arrays(before, after))


def displacement(groups: Groups) -> Array:
    """Displacement (case, stage, station, axis), to the right and up."""
    rays = groups.outline.at(STATIONS) - (0, (1 - groups.outline.drop) / 2)
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    oval = (1 - groups.k) / (1 + groups.k) * (3 - 4 * groups.poisson)
    inward = np.column_stack([groups.elastic_scale * (1 - oval), groups.elastic_scale * (1 + oval)])
    return -stage_closures(groups)[:, :, None, None] * inward[:, None, None, :] * rays
