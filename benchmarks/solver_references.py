"""The solvers against tables of reference results.

Usage: python benchmarks/solver_references.py FOLDER
plane-strain.csv has the tunnel file's keys, and the inward crown_mm, wall_mm and invert_mm.
staged-circle.csv has face_distance_m and wall_mm for STAGED_CIRCLE.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import springline as sl
from springline.core.arrays import Array
from springline.tunnel.description import Profile, Tunnel
from springline.tunnel.file import with_parameters

INWARD = ["crown_mm", "wall_mm", "invert_mm"]


def case_of(values: dict) -> Tunnel:
    profile = Profile(**{name: value for name, value in values.items() if name in Profile.model_fields})
    parameters = {name: value for name, value in values.items() if name not in Profile.model_fields}
    return with_parameters(Tunnel(profile=profile), parameters)


STAGED_CIRCLE = case_of(
    {"shape": "circle", "width_m": 10, "vertical_mpa": 5, "modulus_mpa": 1000, "poisson": 0.3}
    | {"cohesion_mpa": 1, "friction_deg": 30, "round_length_m": 2}
)


def plane_references(folder: Path) -> Iterator[tuple[Tunnel, Array]]:
    for _, row in pd.read_csv(folder / "plane-strain.csv").iterrows():
        yield case_of(row.drop(INWARD).dropna().to_dict()), row[INWARD].to_numpy(float)


def inward_mm(final: pd.DataFrame) -> Array:
    return np.array(
        [final["settlement_mm"]["crown"], final["lateral_mm"]["left_wall"], -final["settlement_mm"]["invert"]]
    )


def plane_errors_pct(folder: Path) -> pd.DataFrame:
    errors = [inward_mm(sl.simulate(case).final) / truth - 1 for case, truth in plane_references(folder)]
    return 100 * pd.DataFrame(errors, columns=INWARD)


def staged_errors_pct(folder: Path) -> pd.Series:
    truth = pd.read_csv(folder / "staged-circle.csv", index_col="face_distance_m")["wall_mm"]
    crown = sl.simulate(STAGED_CIRCLE, "3d").profile.query("target == 'crown'")
    return 100 * (np.interp(truth.index, crown["face_distance_m"], crown["settlement_mm"]) / truth - 1)


if __name__ == "__main__":
    for errors in (plane_errors_pct, staged_errors_pct):
        print(errors(Path(sys.argv[1])).round(2).to_string())
