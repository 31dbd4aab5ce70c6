"""Grout holes on the face, takes by group, and the forecast hole by hole."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from springline.charts import theme
from springline.charts.profile import cross_section
from springline.charts.theme import BLUE, GREY, ORANGE, SKY, VERMILION, axis, text, trace
from springline.core.quantities import QUANTITIES
from springline.core.wording import rounded
from springline.grouting.screens import QUADRANTS
from springline.tunnel.description import Profile

_TAKE = QUANTITIES["volume_l"].title
_STOPS = {
    "pressure": "stopped on pressure",
    "volume": "stopped at the volume limit",
    "blocked": "blocked",
    "leak": "leaked",
}


def face_map(profile: Profile | None, holes: pd.DataFrame, probes: pd.DataFrame) -> go.Figure | None:
    """Area shows take. None if no hole has a place."""
    holes, probes = holes.dropna(subset=["x_m", "y_m"]), probes.dropna(subset=["x_m", "y_m"])
    if holes.empty and probes.empty:
        return None
    largest, traces = max(holes["take_l"].fillna(0), default=0) or 1, []
    for number, own in holes.groupby("round"):
        waiting = ~own["pumped"]
        marker = {
            "color": theme.round_colour(number),
            "size": (7 + 23 * np.sqrt(own["take_l"] / largest)).fillna(11).tolist(),
            "symbol": np.select(
                [own["stop_reason"] == "blocked", waiting], ["x", "circle-open"], "circle"
            ).tolist(),
            "line": {
                "color": VERMILION,
                "width": np.where(own["stop_reason"] == "volume", 2.5, 1.5 * waiting).tolist(),
            },
            "opacity": 0.75,
        }
        hover = list(map(_about, own.itertuples()))
        traces.append(
            trace(
                own["x_m"], own["y_m"], mode="markers", marker=marker, name=f"Round {number}", hovertext=hover
            )
        )
    for purpose, own in probes.groupby("purpose"):
        marker = {"color": ORANGE if purpose == "probe" else SKY, "symbol": "diamond", "size": 9}
        hover = [f"{purpose.capitalize()} hole {_name(row)}<br>{_inflow(row)}" for row in own.itertuples()]
        name = f"{purpose.capitalize()} holes"
        traces.append(
            trace(own["x_m"], own["y_m"], mode="markers", marker=marker, name=name, hovertext=hover)
        )
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"}
    return cross_section(profile, traces, legend=legend)


def _name(row: pd.Series) -> str:
    return text(row.hole) if pd.notna(row.hole) else ""


def _inflow(row: pd.Series) -> str:
    bound = getattr(row, "inflow_bound", None)
    words = f"{bound if pd.notna(bound) else ''} {row.inflow_l_min:g} l/min".strip()
    return f"Inflow: {words if pd.notna(row.inflow_l_min) else 'not recorded'}"


def _about(row: pd.Series) -> str:
    outcome = [f"{row.take_l:,.0f} l" if pd.notna(row.take_l) else "", _STOPS.get(row.stop_reason, "")]
    take = ", ".join(filter(None, outcome)) or ("in the total" if row.pumped else "not grouted yet")
    return f"Hole {_name(row)}<br>{_inflow(row)}<br>Take: {take}"


def hole_forecast(forecast: pd.DataFrame, actual: pd.DataFrame) -> go.Figure:
    """`actual` holds the round's records, whether or not they are grouted yet."""
    names = list(map(text, forecast["hole"]))
    hover = [
        f"{name}: {row.p10:,.0f} to {row.p90:,.0f} l"
        for name, row in zip(names, forecast.itertuples(), strict=True)
    ]
    bars = theme.range_bars(forecast["p10"], forecast["p50"], forecast["p90"], BLUE)
    expected = {"marker": {"color": BLUE}, "error_y": bars, "name": "Forecast, 80% range", "hovertext": hover}
    traces = [trace(names, forecast["p50"], mode="markers", **expected)]
    taken = actual[actual["take_l"].notna() & actual["hole"].fillna("all").isin(forecast["hole"])]
    if len(taken):
        marker = {"color": ORANGE, "symbol": "diamond", "size": 9}
        names, hover = list(map(text, taken["hole"].fillna("all"))), list(map(_about, taken.itertuples()))
        traces.append(
            trace(names, taken["take_l"], mode="markers", marker=marker, name="Pumped", hovertext=hover)
        )
    holes = axis("Hole", type="category", categoryarray=sorted(traces[0]["x"], key=_counting_order))
    return theme.figure(
        traces, height=400, xaxis=holes, yaxis=axis(_TAKE, rangemode="tozero", tickformat=",~f")
    )


def _counting_order(name: str) -> str:
    """Hole 2 comes before hole 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def takes_by(holes: pd.DataFrame, group: str) -> go.Figure | None:
    """A box per quadrant, zone or round. None if no take can be put in one."""
    traces = []
    for key, own in holes.dropna(subset="take_l").groupby(group):
        name = {"quadrant": QUADRANTS.get(key), "zone": key, "round": f"Round {key}"}[group]
        colour = theme.round_colour(key) if group == "round" else GREY
        label = f"{name}<br>{rounded(own['take_l'].sum() / 1000, 3)} m³"
        box = {"type": "box", "name": label, "y": own["take_l"].round().tolist(), "boxmean": True}
        traces.append(box | {"marker": {"color": colour, "size": 3}, "hoverinfo": "y", "showlegend": False})
    if not traces:
        return None
    groups = axis("Screens" if group == "zone" else "", type="category", tickangle=0)
    margin = {"l": 10, "r": 10, "t": 10, "b": 10}
    return theme.figure(traces, height=300, xaxis=groups, yaxis=axis(_TAKE, tickformat=",~f"), margin=margin)
