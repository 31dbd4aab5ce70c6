"""Sections against their trigger levels."""

from collections.abc import Sequence

import pandas as pd

from springline.core.kinds import MOVEMENTS
from springline.tunnel.description import Trigger


def largest_movements(latest: pd.DataFrame) -> pd.DataFrame:
    """Per section, the largest of its latest readings: target, quantity, value_mm and `read_at`.

    `time` is when any of the section's targets was last read.
    """
    dated = latest.rename(columns={"time": "read_at"})
    values = dated.melt(["chainage_m", "target", "read_at"], list(MOVEMENTS), "quantity", "value_mm").dropna()
    largest = values.loc[values["value_mm"].abs().groupby(values["chainage_m"]).idxmax()].set_index(
        "chainage_m"
    )
    return largest.join(latest.groupby("chainage_m")["time"].max())


def level_reached(value_mm: float, triggers: Sequence[Trigger]) -> Trigger | None:
    """The highest level that a movement has reached, in either direction."""
    reached = [trigger for trigger in triggers if abs(value_mm) >= trigger.displacement_mm]
    return max(reached, key=lambda trigger: trigger.displacement_mm, default=None)


def status(value_mm: float, triggers: Sequence[Trigger]) -> str:
    if level := level_reached(value_mm, triggers):
        return f"Over {level.name} ({level.displacement_mm:g} mm)"
    return "Below the triggers" if triggers else "No trigger set"
