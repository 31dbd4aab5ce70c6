"""The 3D solver against Kratos: the same nodes and bricks, 20 rounds, one thread.

Usage: OMP_NUM_THREADS=1 python benchmarks/peer_3d.py
Kratos starts at a portal and ends with the face where Springline's window has it.
"""

import resource
import time
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from solver_references import STAGED_CIRCLE
from springline.simulation.extrusion import Extrusion
from springline.simulation.ground_model import section_mesh
from springline.simulation.problem import Problem
from springline.simulation.staged import DENSITY, dig_rounds, layout, solve_staged
from springline.simulation.window import Window

ROUNDS = 20
# Lighter than the default, which Kratos would take far longer over.
SECTION = replace(DENSITY, circle=6, core=2)


def main() -> None:
    problem = Problem.of(STAGED_CIRCLE)
    groups, staging = problem.groups, problem.staging
    ahead = layout(groups, staging)[1].edges
    edges = np.r_[np.arange(-ROUNDS, 0) * staging.round_length, ahead[ahead >= 0]]
    mesh, frame = (
        section_mesh(groups, SECTION),
        Window(staging.round_length, edges, np.ones(len(edges) - 1, int)),
    )

    next(dig_rounds(groups, staging, mesh, frame))  # This loads the compiled kernels.
    start = time.process_time()
    *_, ours = islice(dig_rounds(groups, staging, mesh, frame), ROUNDS)
    seconds, start = time.process_time() - start, time.process_time()
    solve_staged(groups, staging)
    default_seconds, megabytes = (
        time.process_time() - start,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )

    import kratos  # Only now, so that it does not count towards Springline's memory.

    solid, section = Extrusion.of(mesh, frame.planes), np.concatenate([mesh.core, mesh.rock], axis=1)
    number = np.arange(1, len(edges))[:, None, None] * np.ones(section.shape[:2])
    dug_in = np.where(
        (number <= ROUNDS) & (np.arange(section.shape[1]) < SECTION.core), number, np.inf
    ).ravel()
    bricks = solid.bricks(section.reshape(-1, 8)).reshape(-1, 20)
    moved, times = zip(
        *kratos.dig(problem, problem.radius_m * solid.nodes, bricks, solid.fixed, dug_in), strict=True
    )

    crowns = {"springline_mm": -problem.unit_mm * ours.moved[:, 0, 1]}
    crowns["kratos_mm"] = -1000 * solid.wall_means(mesh, moved[-1])[::-1, 0, 1]
    table = pd.DataFrame(crowns, pd.Index(problem.radius_m * ours.distance, name="face_distance_m").round(1))
    print(table.loc[0:20].round(2).to_string())
    print(f"{solid.nodes.size:,} unknowns. Springline {seconds:.2f} s, Kratos {sum(times):.0f} s.")
    print(f"Ratio {sum(times) / seconds:.0f}. Springline's peak memory: {megabytes:.0f} MB.")
    print(f"Springline on its default mesh, to a steady advance: {default_seconds:.2f} s.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
