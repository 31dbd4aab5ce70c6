"""A drive at a glance."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import pandas as pd

from springline.ground.estimate import GroundEstimate
from springline.ground.verdict import HEADLINES
from springline.grouting.probe_rule import probe_decision
from springline.monitoring.triggers import largest_movements, level_reached, status
from springline.tunnel.description import Tunnel
from springline.workflows.drives import Drive


@dataclass(frozen=True)
class Overview:
    """`sections` is indexed by chainage: target, quantity, value_mm, read_at, time, status and level.

    Level 0 is below all triggers.
    `screens` is indexed by screen: chainage_m, inflow_l_min and take_l. `waiting` is the (screen, round)
    at the face that is drilled, or that the probe holes call for, and is not grouted yet.
    """

    name: str
    tunnel: Tunnel
    face_m: float | None
    face_time: datetime | None
    sections: pd.DataFrame
    screens: pd.DataFrame
    mapped_gsi: pd.Series
    waiting: tuple[int, int] | None

    @property
    def worst_section(self) -> float | None:
        return float(self.sections["value_mm"].abs().idxmax()) if len(self.sections) else None


def overview(drive: Drive) -> Overview:
    triggers = drive.tunnel.levels
    sections = largest_movements(drive.latest_readings)
    levels = [level_reached(value, triggers) for value in sections["value_mm"]]
    face_m = drive.face.chainage_m
    return Overview(
        name=drive.name,
        tunnel=drive.tunnel,
        face_m=face_m,
        face_time=None if face_m is None else pd.Timestamp(drive.face.times[-1]),
        sections=sections.assign(
            status=[status(value, triggers) for value in sections["value_mm"]],
            level=[triggers.index(level) + 1 if level else 0 for level in levels],
        ),
        screens=drive.screens.totals(),
        mapped_gsi=drive.mapping.set_index("chainage_m")["gsi"].dropna(),
        waiting=_waiting(drive),
    )


def section_table(drive: Overview, estimates: Mapping[float, GroundEstimate]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Chainage (m)": at,
            "Largest movement (mm)": round(abs(row["value_mm"]), 1),
            "Triggers": row["status"],
            "GSI": estimates[at].in_words("gsi"),
            "K": estimates[at].in_words("k"),
            "Verdict": f"{HEADLINES[estimates[at].verdict]}. {estimates[at].message}",
        }
        for at, row in drive.sections.iterrows()
        if at in estimates
    )


def _waiting(drive: Drive) -> tuple[int, int] | None:
    screens = drive.screens
    if screens.chainages.empty:
        return None
    screen = int(screens.chainages.index[-1])
    if screens.rounds(screen):
        return (screen, waiting[0]) if (waiting := screens.waiting_rounds(screen)) else None
    return (screen, 1) if probe_decision(screens.probes_at(screen), drive.tunnel.grouting)[0] else None
