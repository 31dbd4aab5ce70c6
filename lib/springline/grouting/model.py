"""The logarithm of take: a regression that starts from fracture flow, plus what nearby holes share."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from springline.core.arrays import Array
from springline.grouting.mix import fracture_take_l
from springline.grouting.setting import Setting, hole_counts
from springline.inference.regression import Component, predict

TAKE_OFFSET_L = 10.0  # These offsets keep dry holes finite on a log scale.
_INFLOW_OFFSET_L_MIN = 0.2
_USUAL = {"inflow_l_min": 5.0, "water_pressure_mpa": 1.0, "overpressure_mpa": 3.5}
_FALL_PER_ROUND = 0.5

# Each term's coefficient before any record: mean and standard deviation.
_COEFFICIENTS = {
    "level": (float(np.log(fracture_take_l(**_USUAL))), 1.1),
    "inflow": (0.9, 0.25),
    "inflow_of_round": (0.0, 0.2),
    "inflow_of_probes": (0.0, 0.2),
    "water_pressure": (-0.7, 0.4),
    "overpressure": (1.3, 0.6),
    "length": (0.0, 0.4),
    "mix": (0.0, 0.4),
    "rock_quality": (0.0, 0.1),
    "second_round": (0.0, 0.3),
    "third_round": (0.0, 0.3),
}


def log_take(setting: Setting, censored: Array) -> tuple[Array, Array]:
    """The mean and covariance of log(take per hole + offset), for the setting's holes."""
    rows = pd.concat([setting.history, setting.holes], ignore_index=True)
    known = len(setting.history)
    inflows = _inflows(rows, setting.probes, known)
    terms = _terms(rows, inflows, setting)[list(_COEFFICIENTS)].to_numpy(float)
    centre, spread = np.array(list(_COEFFICIENTS.values())).T
    prior = terms @ centre
    seen = np.log(rows["take_l"].astype(float) / hole_counts(rows) + TAKE_OFFSET_L).to_numpy()[:known]
    mean, covariance = predict(
        seen - prior[:known], censored, terms * spread**2 @ terms.T, _scatter(rows, inflows)
    )
    return prior[known:] + mean, covariance


def _log_inflow(inflow_l_min: pd.Series) -> pd.Series:
    return np.log((inflow_l_min.astype(float) + _INFLOW_OFFSET_L_MIN) / _USUAL["inflow_l_min"])


def _inflows(rows: pd.DataFrame, probes: pd.DataFrame, known: int) -> pd.DataFrame:
    """Log inflow of the hole, its round and its probes, and the `best` of them.

    What the forecast round lacks is hidden for earlier holes too, so that the fit and its scatter
    are those of a forecast made with the same knowledge.
    """
    measured = probes["inflow_l_min"] * np.where(probes["inflow_bound"] == "below", 0.5, 1)
    found = pd.DataFrame(
        {
            "hole": _log_inflow(rows["inflow_l_min"] / hole_counts(rows)),
            "probes": rows["screen"]
            .map(_log_inflow(measured).groupby(probes["screen"]).mean())
            .astype(float),
        }
    )
    found = found * np.where(found[known:].notna().any(), 1, np.nan)
    found["round"] = found["hole"].groupby([rows["screen"], rows["round"]]).transform("mean")
    undrilled = found["probes"].fillna(0) - _FALL_PER_ROUND * (rows["round"].clip(upper=4) - 1)
    return found.assign(best=found["hole"].fillna(found["round"]).fillna(undrilled))


def _terms(rows: pd.DataFrame, inflows: pd.DataFrame, setting: Setting) -> pd.DataFrame:
    def carried(values: pd.Series, usual: float) -> pd.Series:
        return values.astype(float).ffill().bfill().fillna(usual)

    probed_pressure = rows["screen"].map(setting.probes.groupby("screen")["water_pressure_mpa"].mean())
    water = carried(rows["water_pressure_mpa"].fillna(probed_pressure), _USUAL["water_pressure_mpa"])
    overpressure = carried(rows["design_pressure_mpa"] - water, _USUAL["overpressure_mpa"])
    terms = {
        "level": 1.0,
        "inflow": inflows["best"],
        "inflow_of_round": inflows["round"] - inflows["hole"],
        "inflow_of_probes": inflows["probes"] - inflows["round"],
        "water_pressure": np.log(water.clip(lower=0.1) / _USUAL["water_pressure_mpa"]),
        "overpressure": np.log(overpressure.clip(lower=0.2) / _USUAL["overpressure_mpa"]),
        "length": np.log(carried(rows["length_m"], 18).clip(lower=1) / 18),
        "mix": np.log(carried(rows["water_cement_ratio"], 1)),
        "rock_quality": rock_quality(setting.mapping, rows["chainage_m"].to_numpy(float)),
        "second_round": rows["round"] >= 2,
        "third_round": rows["round"] >= 3,
    }
    return pd.DataFrame(terms).fillna(0)


def rock_quality(mapping: pd.DataFrame, chainages: Array) -> Array:
    """The first principal component of RQD, log Q and RMR, standardised, at each chainage."""
    table = mapping.set_index("chainage_m").sort_index()
    table = table[["rqd_pct", "rmr"]].assign(q=np.log(table["q"])).dropna(how="all")
    table = table.loc[:, table.nunique() > 1]
    if len(table) < 3 or table.empty:
        return np.zeros(len(chainages))
    standard = ((table - table.mean()) / table.std()).fillna(0)
    return np.interp(chainages, table.index, PCA(1, whiten=True).fit_transform(standard)[:, 0])


def _scatter(rows: pd.DataFrame, inflows: pd.DataFrame) -> list[Component]:
    def gaps(values: pd.Series) -> Array:
        return np.abs(np.subtract.outer(*[values.to_numpy(float)] * 2))

    def both(mask: pd.Series) -> Array:
        return np.outer(mask, mask)

    along, alone = gaps(rows["chainage_m"]), np.eye(len(rows))
    same_screen = gaps(rows["screen"]) == 0
    same_round = same_screen & (gaps(rows["round"]) == 0)
    nearby = np.nan_to_num(np.exp(-np.hypot(gaps(rows["x_m"]), gaps(rows["y_m"])) / 4))
    undrilled, unprobed = (
        both(inflows["round"].isna()),
        both(inflows["round"].isna() & inflows["probes"].isna()),
    )
    return [
        Component(np.exp(-along / 40), 0.25),
        Component(same_screen, 0.2),
        Component(same_round, 0.15),
        Component(nearby * same_screen, 0.2),
        Component(nearby * np.exp(-along / 15), 0.15),
        Component(np.exp(-((gaps(inflows["best"]) / 2) ** 2)), 0.2),
        Component(alone, 0.45),
        Component(alone * both(inflows["hole"].isna()), 0.5),
        Component(same_screen * undrilled, 0.35),
        Component(np.exp(-along / 15) * unprobed, 0.9),
    ]
