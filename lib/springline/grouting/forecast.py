"""What a grouting round will take."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from springline.core.arrays import Array
from springline.core.ranges import PERCENTILES, Range
from springline.core.wording import counted
from springline.grouting.mix import USUAL_WATER_CEMENT_RATIO, cement_kg_per_litre
from springline.grouting.model import TAKE_OFFSET_L, log_take
from springline.grouting.setting import Setting, hole_counts

Verdict: TypeAlias = Literal["ok", "early", "cannot-tell"]
SETTLED_SCREENS = 3
_SAMPLES = 4000
_OVERRUN = 1.2


@dataclass(frozen=True)
class GroutForecast:
    """`holes` has hole, p10, p50 and p90 in litres. Totals come from the holes' joint distribution."""

    screen: int
    round: int
    verdict: Verdict
    message: str
    total_l: Range
    cement_kg: Range
    holes: pd.DataFrame
    drilled: bool
    notes: tuple[str, ...]


def forecast(setting: Setting, *, volume_limit_l: float | None) -> GroutForecast:
    history, holes = setting.history, setting.holes
    stopped = history["stop_reason"] == "volume"
    limit = volume_limit_l or _apparent_limit(history.dropna(subset="hole"))
    censored = history["hole"].notna() & (
        stopped | (history["stop_reason"].isna() & (history["take_l"] >= limit))
    )
    with threadpool_limits(1):  # Threads only slow matrices this small, and change their rounding.
        mean, covariance = log_take(setting, censored.to_numpy())
    rng = np.random.default_rng(1)
    counts = hole_counts(pd.concat([history, holes])).to_numpy()[len(history) :]
    takes = _draw(mean, covariance, len(history), rng).clip(0, limit) * counts
    more_or_fewer = _layout_doubt(setting, rng)
    mix = holes["water_cement_ratio"].astype(float)
    usual_mix = np.nan_to_num(history["water_cement_ratio"].median(), nan=USUAL_WATER_CEMENT_RATIO)
    ranges = dict(zip(("p10", "p50", "p90"), np.percentile(takes, PERCENTILES, axis=0), strict=True))
    verdict, message = _verdict(setting)
    return GroutForecast(
        screen=int(holes["screen"].iloc[0]),
        round=int(holes["round"].iloc[0]),
        verdict=verdict,
        message=message,
        total_l=Range.of(takes.sum(axis=1) * more_or_fewer),
        cement_kg=Range.of(takes @ np.asarray(cement_kg_per_litre(mix.fillna(usual_mix))) * more_or_fewer),
        holes=pd.DataFrame({"hole": holes["hole"].fillna("all").to_numpy(), **ranges}),
        drilled=setting.drilled,
        notes=_notes(setting, int(censored.sum()), usual_mix if mix.isna().any() else None),
    )


def _apparent_limit(holes: pd.DataFrame) -> float:
    """The largest take that stopped on volume, unless other holes were allowed to go well past it."""
    largest = holes.loc[holes["stop_reason"] == "volume", "take_l"].max()
    return float(largest) if holes["take_l"].max() <= _OVERRUN * largest else np.inf


def _draw(mean: Array, covariance: Array, records: int, rng: np.random.Generator) -> Array:
    """Student t, because few records leave the scatter itself in doubt."""
    freedom = 8 + records / 2
    normal = rng.standard_normal((_SAMPLES, len(mean))) @ np.linalg.cholesky(covariance).T
    return np.exp(mean + normal / np.sqrt(rng.chisquare(freedom, (_SAMPLES, 1)) / freedom)) - TAKE_OFFSET_L


def _layout_doubt(setting: Setting, rng: np.random.Generator) -> Array:
    """A round that is not drilled yet may get more or fewer holes, as earlier ones did."""
    if setting.drilled:
        return np.ones(_SAMPLES)
    alike = setting.history[setting.history["round"] == setting.holes["round"].iloc[0]]
    sizes = np.log(hole_counts(alike).groupby(alike["screen"]).sum())
    spread = np.sqrt(2) * sizes.std() if len(sizes) >= SETTLED_SCREENS else 0.35
    return np.exp(spread * rng.standard_normal(_SAMPLES))


def _verdict(setting: Setting) -> tuple[Verdict, str]:
    screen = setting.holes["screen"].iloc[0]
    probed = setting.probes.loc[setting.probes["screen"] == screen, "inflow_l_min"].notna().any()
    measured = setting.holes["inflow_l_min"].notna().any()
    water = "the inflow of its own holes" if measured else "the probe holes' inflow" if probed else None
    earlier = setting.history["screen"].nunique()
    if not earlier:
        if water is None:
            return "cannot-tell", "There is neither an inflow nor an earlier take to forecast from."
        return "early", f"Nothing has been grouted yet, so this rests on {water} and fracture flow alone."
    learned = f"the takes of {counted(earlier, 'screen')}"
    basis = (
        f"Based on {water} and {learned}." if water else f"Based on {learned}, with no inflow measured here."
    )
    if earlier < SETTLED_SCREENS:
        return "early", f"{basis} That is few, so the range is wide."
    return "ok", basis


def _notes(setting: Setting, censored: int, assumed_mix: float | None) -> tuple[str, ...]:
    holes = int(hole_counts(setting.holes).sum())
    converted = setting.history["volume_l"].isna().any()
    notes = {
        "Where only cement is recorded, litres are worked out from it and the mix.": converted,
        f"The round is not drilled yet. The forecast assumes about {holes} holes.": not setting.drilled,
        f"It leaves out {counted(setting.blocked, 'blocked hole')}.": setting.blocked,
        f"The take of {counted(censored, 'hole')} stopped at the volume limit counts as a minimum.": censored,
        f"No mix is recorded, so cement assumes a water-cement ratio of {assumed_mix or 0:g}.": assumed_mix,
    }
    return tuple(note for note, applies in notes.items() if applies)
