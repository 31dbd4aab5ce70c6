"""Where the face stood, and when."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
import pandas as pd

from springline.core.arrays import Array


@dataclass(frozen=True)
class FaceLog:
    """The leading face, without the entries that break its advance. `advance_m` is chainage times `sign`."""

    times: Array
    advance_m: Array
    sign: int
    staged: bool
    runs_backwards: bool

    @classmethod
    def of(cls, records: pd.DataFrame, *, sign: int) -> "FaceLog":
        leading = records[records["stage"].isin(["full", "top"])].sort_values("time")
        advance = sign * leading["chainage_m"].to_numpy()
        kept = _longest_advance(advance)
        staged = bool((records["stage"] != "full").any())
        return cls(
            leading["time"].to_numpy()[kept], advance[kept], sign, staged, trend_sign(leading) == -sign
        )

    @property
    def chainage_m(self) -> float | None:
        """The latest position."""
        return float(self.sign * self.advance_m[-1]) if len(self.times) and not self.runs_backwards else None

    def distance_m(self, chainage_m: float, times: Array, *, round_length_m: float) -> Array:
        """How far a section lay behind the face at each time. NaN before the log begins.

        The face moves in blasts. Where the log skips some, they are spread evenly over the gap.
        """
        if self.chainage_m is None:
            return np.full(len(times), np.nan)
        last = np.searchsorted(self.times, times, side="right") - 1
        following = np.minimum(last + 1, len(self.times) - 1)
        gap = np.maximum(self.times[following] - self.times[last], np.timedelta64(1, "s"))
        step = self.advance_m[following] - self.advance_m[last]
        blasts = np.maximum(np.round(step / round_length_m), 1)
        fired = np.floor((times - self.times[last]) / gap * blasts) / blasts
        return np.where(last < 0, np.nan, self.advance_m[last] + fired * step - self.sign * chainage_m)


def trend_sign(records: pd.DataFrame, by: str = "time", *, least_step_m: float = 0) -> int:
    """+1 if chainage mostly rises with `by`, -1 if it mostly falls, and 0 if the records do not say."""
    steps = np.diff(records.dropna(subset=by).groupby(by)["chainage_m"].median())
    return int(np.sign(np.sign(steps[np.abs(steps) > least_step_m]).sum()))


def _longest_advance(advance: Array) -> list[int]:
    """The longest subsequence that never steps back. A mistyped entry, high or low, falls outside it."""
    ends: list[float] = []
    lengths = []
    for value in advance:
        length = bisect_right(ends, value)
        ends[length : length + 1] = [value]
        lengths.append(length)
    kept: list[int] = []
    for index in reversed(range(len(advance))):
        if lengths[index] == len(ends) - len(kept) - 1:
            kept.append(index)
    return kept[::-1]
