"""What is known just before a round is pumped: its holes, and the takes that came before."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.errors import InputError
from springline.grouting.screens import Screens
from springline.tunnel.description import Tunnel

MAX_HISTORY = 600
MAX_ROUND_HOLES = 500
USUAL_HOLES = 20
_OUTCOMES = ["take_l", "volume_l", "cement_kg", "pressure_mpa", "duration_h", "stop_reason"]
_CARRIED_OVER = ["hole", "x_m", "y_m", "length_m", "design_pressure_mpa", "water_cement_ratio", "holes"]


@dataclass(frozen=True)
class Setting:
    """`holes` carry no outcome. If the round is not `drilled`, they repeat an earlier layout."""

    holes: pd.DataFrame
    history: pd.DataFrame
    probes: pd.DataFrame
    mapping: pd.DataFrame
    drilled: bool
    blocked: int


def setting_for(
    screens: Screens, mapping: pd.DataFrame, tunnel: Tunnel, *, screen: int, round: int
) -> Setting:
    chainage = _chainage(screens, screen, tunnel.sign)
    every = screens.holes
    own = every[(every["screen"] == screen) & (every["round"] == round)]
    if len(own) > MAX_ROUND_HOLES:
        raise InputError(f"The round has {len(own):,} holes, and a forecast takes {MAX_ROUND_HOLES}.")
    start = own["time"].min()
    behind = tunnel.sign * (every["screen"].map(screens.chainages) - chainage) < 0
    earlier = _by(every[behind | ((every["screen"] == screen) & (every["round"] < round))], start)
    earlier = earlier.iloc[np.lexsort((earlier["round"], tunnel.sign * earlier["chainage_m"]))]
    holes = (
        own if len(own) else _planned(earlier, round).assign(screen=screen, round=round, chainage_m=chainage)
    )
    blocked = earlier["stop_reason"] == "blocked"
    return Setting(
        holes=holes.drop(columns=_OUTCOMES, errors="ignore").reindex(columns=every.columns),
        history=earlier[~blocked & earlier["take_l"].notna()].tail(MAX_HISTORY),
        probes=_by(screens.probes[screens.probes["purpose"] == "probe"], start),
        mapping=_by(mapping[tunnel.sign * (mapping["chainage_m"] - chainage) <= 0], start),
        drilled=len(own) > 0,
        blocked=int(blocked.sum()),
    )


def _by(rows: pd.DataFrame, moment: pd.Timestamp) -> pd.DataFrame:
    return rows[~(rows["time"] > moment)]


def _chainage(screens: Screens, screen: int, sign: int) -> float:
    """The screen after the last one lies one usual spacing further on."""
    places = screens.chainages
    if screen in places.index:
        return float(places[screen])
    if places.empty:
        raise InputError("This drive has no probe or grouting records yet.")
    if screen != places.index.max() + 1:
        raise InputError(
            f"There is no screen {screen}. The records run from {places.index.min()} to {places.index.max()}."
        )
    return float(places.iloc[-1] + (places.diff().median() if len(places) > 1 else 10 * sign))


def _planned(earlier: pd.DataFrame, round: int) -> pd.DataFrame:
    """The latest layout of the nearest round, or else plain holes without places."""
    if earlier.empty:
        return pd.DataFrame({"hole": [str(n + 1) for n in range(USUAL_HOLES)]})
    gap = (earlier["round"] - round).abs()
    alike = earlier[gap == gap.min()]
    last = alike.iloc[-1]
    return alike.loc[(alike["screen"] == last["screen"]) & (alike["round"] == last["round"]), _CARRIED_OVER]


def hole_counts(rows: pd.DataFrame) -> pd.Series:
    """How many holes each row stands for: one, or those of a screen's total."""
    stated = rows["holes"].astype(float).where(lambda holes: holes > 0)
    return stated.fillna(stated.median()).fillna(USUAL_HOLES).where(rows["hole"].isna(), 1.0)
