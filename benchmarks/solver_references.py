"""The 2D solver against a table of reference results.

Usage: python benchmarks/solver_references.py plane-strain.csv
Its columns are the tunnel file's keys, and the inward crown_mm, wall_mm and invert_mm.
"""

import sys
import time
from pathlib import Path

import pandas as pd

import springline as sl
from springline.tunnel.description import Profile, Tunnel
from springline.tunnel.file import with_parameters

INWARD = {
    "crown_mm": ("crown", "settlement_mm", 1),
    "wall_mm": ("left_wall", "lateral_mm", 1),
    "invert_mm": ("invert", "settlement_mm", -1),
}


def errors_pct(path: Path) -> pd.DataFrame:
    rows = []
    for _, row in pd.read_csv(path).iterrows():
        values = row.drop(list(INWARD)).dropna().to_dict()
        profile = Profile(**{name: values.pop(name) for name in Profile.model_fields})
        case = with_parameters(Tunnel(profile=profile), values)
        start = time.perf_counter()
        final = sl.simulate(case).final
        errors = {
            name: 100 * (sign * final.loc[at, way] / row[name] - 1)
            for name, (at, way, sign) in INWARD.items()
        }
        rows.append(
            {"shape": profile.shape, "k": values["k"], **errors, "ms": 1000 * (time.perf_counter() - start)}
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    errors_pct(Path(sys.argv[1]))  # The first run loads the compiled kernels.
    print(errors_pct(Path(sys.argv[1])).round(2).to_string())
