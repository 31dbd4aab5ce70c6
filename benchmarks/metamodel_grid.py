"""The metamodel paper's grid: ten levels of five parameters, 100,000 runs of the 2D solver, on all cores.

Usage: python benchmarks/metamodel_grid.py
The modulus is that of Hoek, Carranza-Torres and Corkum (2002), and Poisson's ratio falls with GSI and mi.
"""

import math
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from springline.core.errors import SolverError
from springline.simulation.plane_strain import solve
from springline.simulation.problem import Problem
from springline.tunnel.description import Profile

PROFILE = Profile(shape="horseshoe", width_m=8, height_m=8 / 1.4)
RANGES = {
    "unit_weight_kn_m3": (23.5, 29.8),
    "ucs_mpa": (95, 280),
    "mi": (6, 33),
    "gsi": (10, 100),
    "k": (0.5, 2.75),
}


def crown_mm(levels: tuple[float, ...]) -> float:
    values = dict(zip(RANGES, levels, strict=True), cover_m=36.0)  # The arch's centre is 40 m down.
    values["modulus_mpa"] = (
        1000 * math.sqrt(min(values["ucs_mpa"] / 100, 1)) * 10 ** ((values["gsi"] - 10) / 40)
    )
    values["poisson"] = 0.457 - 0.002 * values["gsi"] - 0.003 * values["mi"]
    problem = Problem(PROFILE, values | {"relaxation": 1.0})
    try:
        return float(-solve(problem.groups).moved[:, 0, 1].sum() * problem.unit_mm)
    except SolverError:
        return math.nan


if __name__ == "__main__":
    start, grid = time.perf_counter(), product(*(np.linspace(*ends, 10) for ends in RANGES.values()))
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        crowns = np.array(list(pool.map(crown_mm, grid, chunksize=100)))
    print(f"{len(crowns):,} runs in {(time.perf_counter() - start) / 60:.1f} minutes.")
    print(f"{np.isnan(crowns).sum()} without an answer. Largest crown settlement {np.nanmax(crowns):.1f} mm.")
