"""Forecast every round of a site in time order, and score it against the takes that followed.

Usage: python benchmarks/grout_backtest.py FOLDER...   (each with a site's CSV files and tunnel.toml)
"""

import sys
from pathlib import Path

import pandas as pd

import springline as sl
from sites import loaded_site

FIRST_SCREEN = 6


def backtest(folder: Path) -> dict[str, float]:
    holes, totals = [], []
    with loaded_site(folder) as site:
        takes = sl.records(site, "grouting").query("stop_reason != 'blocked'").dropna(subset="volume_l")
        means = takes.groupby(["screen", "round"])["volume_l"].mean()
        for (screen, number), truth in takes[takes["screen"] >= FIRST_SCREEN].groupby(["screen", "round"]):
            forecast = sl.forecast_grout(site, screen=screen, round=number)
            last_screen = means.xs(number, level="round").loc[: screen - 1].iloc[-1]
            holes.append(truth.merge(forecast.holes, on="hole").assign(last_screen=last_screen))
            totals.append(forecast.total_l.p10 <= truth["volume_l"].sum() <= forecast.total_l.p90)
    scored = pd.concat(holes)
    return {
        "holes": len(scored),
        "error_l": (scored["p50"] - scored["volume_l"]).abs().mean(),
        "last_screen_error_l": (scored["last_screen"] - scored["volume_l"]).abs().mean(),
        "correlation": scored["p50"].corr(scored["volume_l"]),
        "holes_in_range": scored["volume_l"].between(scored["p10"], scored["p90"]).mean(),
        "totals_in_range": sum(totals) / len(totals),
    }


if __name__ == "__main__":
    print(pd.DataFrame({Path(folder).name: backtest(Path(folder)) for folder in sys.argv[1:]}).round(2))
