"""Sobol indices of any function, through SALib."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from SALib.analyze import sobol as analysis
from SALib.sample import sobol as sampling

from springline.core.arrays import Array

_SEED = 1  # SALib treats 0 as no seed.


def sobol_indices(
    function: Callable[[Array], Array], ranges: Mapping[str, tuple[float, float]], *, samples: int
) -> pd.DataFrame:
    """First-order and total indices with 95% bootstrap intervals, all kept within 0 to 1."""
    problem = {
        "num_vars": len(ranges),
        "names": list(ranges),
        "bounds": [list(pair) for pair in ranges.values()],
    }
    values = np.array(function(sampling.sample(problem, samples, calc_second_order=False, seed=_SEED)))
    if not np.isfinite(values).all():
        raise ValueError("The function gave a value that is not finite, which SALib would read as no effect.")
    found = dict.fromkeys(["S1", "S1_conf", "ST", "ST_conf"], np.zeros(len(ranges)))
    if np.ptp(values) > 0:
        found = analysis.analyze(problem, values, calc_second_order=False, seed=_SEED)
    columns: dict[str, Array] = {}
    for name, key in (("first", "S1"), ("total", "ST")):
        index, margin = found[key], found[f"{key}_conf"]
        columns |= {name: index, f"{name}_low": index - margin, f"{name}_high": index + margin}
    return pd.DataFrame(columns, pd.Index(ranges, name="parameter")).clip(0, 1)
