"""Estimate every section of a site, and score it if the folder has a truth.csv (chainage_m, gsi, k).

Usage: python benchmarks/back_analysis.py FOLDER
"""

import sys
import time
from pathlib import Path

import pandas as pd

import springline as sl
from sites import loaded_site


def estimates(folder: Path) -> pd.DataFrame:
    rows = []
    with loaded_site(folder) as site:
        for chainage in sl.records(site, "readings")["chainage_m"].unique():
            start = time.perf_counter()
            ground = sl.estimate_ground(site, chainage_m=chainage)
            ranges = {
                f"{name}_{end}": value
                for name in ("gsi", "k")
                for end, value in vars(ground.parameters[name]).items()
            }
            rows.append(
                {
                    "chainage_m": chainage,
                    "verdict": ground.verdict,
                    **ranges,
                    "seconds": time.perf_counter() - start,
                }
            )
    return pd.DataFrame(rows)


def score(table: pd.DataFrame) -> pd.Series:
    return pd.Series(
        {
            "median GSI error": (table["gsi_p50"] - table["gsi"]).abs().median(),
            "median K error, %": 100 * (table["k_p50"] / table["k"] - 1).abs().median(),
            "median GSI range": (table["gsi_p90"] - table["gsi_p10"]).median(),
            "GSI in range": table["gsi"].between(table["gsi_p10"], table["gsi_p90"]).mean(),
            "K in range": table["k"].between(table["k_p10"], table["k_p90"]).mean(),
        }
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    table = estimates(folder)
    if (folder / "truth.csv").exists():
        table = table.merge(pd.read_csv(folder / "truth.csv"), on="chainage_m")
        print(score(table).round(2).to_string())
    print(table.round(2).to_string(index=False))
    print(
        table["verdict"].value_counts().to_string(),
        f"median seconds {table['seconds'].median():.2f}",
        sep="\n",
    )
