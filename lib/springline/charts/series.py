"""Movement against time, and against distance behind the face."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from springline.charts import theme
from springline.charts.theme import axis, band, level_line, text, trace
from springline.core.quantities import QUANTITIES
from springline.tunnel.description import Trigger
from springline.tunnel.targets import spoken

_FACE_DISTANCE = "Distance behind the face (m)"
_HOVER = {"hovertemplate": "%{x}: %{y:.1f} mm"}


def _styles(series: pd.DataFrame) -> dict[str, tuple[str, dict]]:
    """A target keeps its colour in every chart of its section."""
    return {
        target: (theme.series_colour(number), {"name": text(spoken(target)), "legendgroup": str(number)})
        for number, target in enumerate(sorted(series["target"].unique()))
    }


def time_series(series: pd.DataFrame, quantity: str, triggers: Sequence[Trigger]) -> go.Figure:
    """Trigger levels are drawn once the readings are half way to them."""
    styles, rows, traces = _styles(series), series[series["quantity"] == quantity], []
    for target, own in rows.groupby("target"):
        colour, legend = styles[target]
        style = {"line": {"color": colour, "width": 1.5}, "marker": {"size": 4}, **legend, **_HOVER}
        traces.append(trace(own["time"], own["value_mm"], mode="lines+markers", **style))
    shapes = [
        level_line(sign * trigger.displacement_mm, trigger.name, theme.level_colour(level, len(triggers)))
        for level, trigger in enumerate(triggers, 1)
        for sign in (1, -1)
        if (sign * rows["value_mm"]).max() > trigger.displacement_mm / 2
    ]
    movement = axis(QUANTITIES[quantity].title) | theme.headroom(shape["y0"] for shape in shapes)
    return theme.figure(traces, height=400, xaxis=_time_axis(rows["time"]), yaxis=movement, shapes=shapes)


def _time_axis(times: pd.Series) -> dict:
    """Round a zero reading alone, Plotly would draw an axis of milliseconds."""
    margin = pd.Timedelta(days=3)
    alone = {"range": [times.min() - margin, times.max() + margin]} if times.nunique() == 1 else {}
    return axis("", **alone)


def fitted_curves(series: pd.DataFrame, curves: pd.DataFrame, quantity: str) -> go.Figure:
    """Readings as points, and the model's median with its 80% band."""
    styles, traces = _styles(series), []
    for target, own in series[series["quantity"] == quantity].groupby("target"):
        colour, legend = styles[target]
        fitted = curves[(curves["target"] == target) & (curves["quantity"] == quantity)]
        traces += _curve(fitted, colour, legendgroup=legend["legendgroup"])
        marker = {"color": colour, "size": 6}
        traces.append(
            trace(own["face_distance_m"], own["value_mm"], mode="markers", marker=marker, **legend, **_HOVER)
        )
    return theme.figure(
        traces, height=380, xaxis=axis(_FACE_DISTANCE), yaxis=axis(QUANTITIES[quantity].title)
    )


def what_if_curves(now: pd.DataFrame, start: pd.DataFrame | None, names: dict[str, str]) -> go.Figure:
    traces = []
    for number, (target, name) in enumerate(names.items()):
        colour = theme.series_colour(number)
        shade, line = _curve(now[now["target"] == target], colour)
        traces += [shade, line | {"name": name, "showlegend": True}]
        if start is not None:
            before = start[start["target"] == target]
            dotted = {"color": colour, "dash": "dot", "width": 1.2}
            traces.append(
                trace(before["face_distance_m"], before["p50"], mode="lines", line=dotted, hoverinfo="skip")
            )
    return theme.figure(traces, height=340, xaxis=axis(_FACE_DISTANCE), yaxis=axis("Total movement (mm)"))


def _curve(rows: pd.DataFrame, colour: str, **style: object) -> list[dict]:
    x = rows["face_distance_m"].round(2).tolist()
    line = trace(
        x,
        rows["p50"],
        mode="lines",
        line={"color": colour},
        hovertemplate="%{x} m: %{y:.1f} mm<extra></extra>",
    )
    return [band(x, rows["p10"].tolist(), rows["p90"].tolist(), colour, **style), line | style]
