"""Sobol indices as bars."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from springline.charts import theme
from springline.charts.theme import BLUE, GREY, SKY, axis, trace
from springline.core.quantities import QUANTITIES
from springline.core.wording import rounded


def sensitivity_bars(indices: pd.DataFrame, ranges: Mapping[str, tuple[float, float]]) -> go.Figure:
    shares = 100 * indices.sort_values("total")
    labels = [
        f"{QUANTITIES[name].label}<br>{' to '.join(map(rounded, ranges[name]))} {QUANTITIES[name].unit}"
        for name in shares.index
    ]
    traces = [
        trace(
            shares[index],
            labels,
            type="bar",
            orientation="h",
            name=name,
            marker={"color": colour},
            error_x=theme.range_bars(shares[f"{index}_low"], shares[index], shares[f"{index}_high"], GREY),
            hovertemplate="%{x:.0f}%",
        )
        for index, name, colour in (("first", "Alone", SKY), ("total", "With the others", BLUE))
    ]
    share = axis("Share of the variation (%)", range=[0, 102])
    return theme.figure(traces, height=130 + 58 * len(labels), xaxis=share, yaxis=axis(""))
