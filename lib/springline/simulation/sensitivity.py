"""Which parameters decide a target's final displacement."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from springline.core.arrays import Array
from springline.core.errors import CollapseError, InputError
from springline.inference.sobol import sobol_indices
from springline.simulation.forward import WITHOUT_BOLTS, respond_many
from springline.simulation.problem import Problem
from springline.simulation.response import gauge
from springline.tunnel.description import Tunnel
from springline.tunnel.file import with_parameters
from springline.tunnel.targets import places


def sensitivity(
    case: Tunnel, ranges: Mapping[str, tuple[float, float]], target: str = "crown", *, samples: int = 4096
) -> pd.DataFrame:
    """Sobol indices `first` and `total`, each with a 95% interval (`_low`, `_high`), for uniform ranges.

    A wall is judged by its lateral movement, a chord by its convergence, and any other target by its
    settlement. A sample that collapses counts as the largest movement among those that stand.
    `attrs["notes"]` says how many did, and how many the surrogate did not cover.
    """
    if not ranges or not all(len(pair) == 2 and pair[0] < pair[1] for pair in ranges.values()):
        raise InputError("Give at least one parameter, each with a range (low, high).")
    if unseen := [name for name in ranges if name.startswith(("bolt_", "bench_"))]:
        raise InputError(f"{unseen[0]}: the surrogate knows nothing of bolts or a bench. Use simulate.")
    for end in (0, 1):
        varied = with_parameters(case, {name: float(pair[end]) for name, pair in ranges.items()})
    quantity = "lateral_mm" if target.endswith("_wall") else "settlement_mm"
    weights = gauge(varied, target, quantity if target in places(varied) else "convergence_mm")
    if weights is None:
        raise InputError(f"This profile has no target {target}. It has {', '.join(places(varied))}.")
    notes = [WITHOUT_BOLTS] if varied.support.bolt_length_m else []

    def movement(values: Array) -> Array:
        batch = respond_many(Problem.of(varied, dict(zip(ranges, values.T, strict=True))))
        if batch.stands.mean() < 0.5:
            raise CollapseError("The opening collapses over most of these ranges.")
        shares = {
            "collapse, and count as the largest movement of the others": 1 - batch.stands.mean(),
            "lie outside the surrogate's domain, so the closed form answered": 1 - batch.covered.mean(),
        }
        notes.extend(f"{share:.1%} of the samples {what}." for what, share in shares.items() if share)
        final = batch.response.final(weights[None])[:, 0]
        largest = max(final[batch.stands], key=abs)
        return np.broadcast_to(np.where(batch.stands, final, largest), len(values))

    indices = sobol_indices(movement, ranges, samples=samples)
    indices.attrs["notes"] = tuple(notes)
    return indices
