"""The 3D solver against a mesh with twice the unknowns, and against the 2D solver.

Usage: python benchmarks/mesh_study.py
"""

import numpy as np
import pandas as pd

from springline.core.arrays import Array
from springline.core.errors import SolverError
from springline.simulation.extrusion import Extrusion
from springline.simulation.plane_strain import solve
from springline.simulation.problem import Problem
from springline.simulation.staged import layout, solve_staged
from springline.tunnel.description import Profile

PROFILES = [
    Profile(shape="circle", width_m=10, height_m=10),
    Profile(shape="d", width_m=10, height_m=8),
    Profile(shape="horseshoe", width_m=10, height_m=8),
]
GROUND = {"cover_m": 220, "k": 1.2, "poisson": 0.27, "dilation_deg": 5}
ROCKS: dict[str, dict[str, float]] = {
    "elastic": {"modulus_mpa": 1800},
    "Mohr-Coulomb": {"modulus_mpa": 1800, "cohesion_mpa": 1.0, "friction_deg": 33},
    "Hoek-Brown": {"gsi": 35, "ucs_mpa": 40, "mi": 12, "intact_modulus_mpa": 16_000},
}


def crown_and_wall(moved: Array) -> Array:
    return -moved[[0, 8], [1, 0]]


def staged(problem: Problem, refinement: float = 1) -> Array:
    try:
        return crown_and_wall(solve_staged(problem.groups, problem.staging, refinement=refinement).moved[-1])
    except SolverError:
        return np.full(2, np.nan)


def unknowns(problem: Problem, refinement: float) -> int:
    mesh, frame = layout(problem.groups, problem.staging, refinement)
    return Extrusion.of(mesh, frame.planes).nodes.size


def doubled(problem: Problem) -> list[float]:
    refinement = next(r for r in np.arange(1.2, 2, 0.01) if unknowns(problem, r) >= 2 * unknowns(problem, 1))
    change = 100 * (staged(problem, refinement) / staged(problem) - 1)
    return [unknowns(problem, 1), unknowns(problem, refinement), *change]


def main() -> None:
    refined, against_2d = {}, {}
    for profile in PROFILES:
        for name, rock in ROCKS.items():
            unlined = Problem(profile, GROUND | rock)
            plane = crown_and_wall(solve(unlined.groups).moved.sum(axis=0))
            against_2d[profile.shape, name] = 100 * (staged(unlined) / plane - 1)
            for invert in {"elastic": [], "Mohr-Coulomb": ["closed"], "Hoek-Brown": ["closed", "open"]}[name]:
                lined = Problem(profile, GROUND | rock | {"shotcrete_thickness_m": 0.1}, invert == "closed")
                refined[profile.shape, name, invert] = doubled(lined)
    print("Unlined, 3D over 2D, %", pd.DataFrame(against_2d, ["crown", "wall"]).T.round(1), sep="\n")
    print(
        "Lined, change, %",
        pd.DataFrame(refined, ["unknowns", "refined", "crown", "wall"]).T.round(1),
        sep="\n",
    )


if __name__ == "__main__":
    main()
