"""How runs end over the surrogates' domain, and how far the shipped surrogate is from the 2D ones.

Usage: python benchmarks/random_cases.py 2d|3d CASES
The cases are random, so none is in the surrogate's training data.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, islice

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from springline.core.arrays import Array
from springline.core.errors import SolverError
from springline.simulation.design_runs import DESIGNS
from springline.simulation.domain import in_design
from springline.simulation.problem import Problem


def run(model: str, problem: Problem) -> tuple[str, float, Array | None]:
    start = time.process_time()
    try:
        moved = DESIGNS[model].solve(problem)[0]
    except SolverError as error:
        return type(error).__name__, time.process_time() - start, None
    return "converged", time.process_time() - start, moved


def surrogate_error_pct(problem: Problem, moved: Array) -> float:
    """The worst at any standard target, as a share of the largest displacement."""
    from springline.simulation.emulator import emulate

    truth = moved.sum(axis=0)
    return 100 * np.abs(emulate(problem.groups).moved[0].sum(axis=0) - truth)[::4].max() / np.abs(truth).max()


def main(model: str, cases: int) -> None:
    design, rng = DESIGNS[model], np.random.default_rng(int(model[0]))
    drawn = (design.point(rng.random(design.dimensions)) for _ in count())
    problems = list(islice((problem for problem in drawn if in_design(problem.groups)), cases))
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        outcomes, seconds, moved = zip(*pool.map(partial(run, model), problems), strict=True)
    print(pd.Series(outcomes).value_counts().to_string())
    print(
        f"Seconds: median {np.median(seconds):.3f}, mean {np.mean(seconds):.3f}, longest {max(seconds):.1f}"
    )
    if model == "2d":
        errors = [
            surrogate_error_pct(*pair) for pair in zip(problems, moved, strict=True) if pair[1] is not None
        ]
        print(
            "Surrogate error, %: median {:.1f}, 95th percentile {:.1f}".format(
                *np.percentile(errors, [50, 95])
            )
        )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
