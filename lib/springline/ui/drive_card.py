"""A drive's state in a few lines: its face, its worst section and its next grouting round."""

import streamlit as st

from springline.core.wording import chainage, counted, rounded, span
from springline.monitoring.triggers import level_reached
from springline.tunnel.description import Tunnel
from springline.tunnel.targets import spoken
from springline.ui import cache
from springline.ui.frame import current_site
from springline.ui.text import plain
from springline.workflows.drives import Drive
from springline.workflows.overview import Overview


def drive_card(drive: Drive) -> None:
    state = cache.drive_overview(drive)
    with st.container(border=True, height="stretch"):
        st.subheader(plain(state.name), anchor=False)
        if state.face_m is not None:
            st.markdown(f"**Face** at {chainage(state.face_m)}, logged {state.face_time:%d %b %Y, %H:%M}.")
        elif drive.face.runs_backwards:
            st.markdown("**Face** unknown: the face log runs against the drive's direction.")
        else:
            st.markdown("**Face** unknown: there is no face log.")
        _movement(drive, state)
        _grouting(drive, state)


def trigger_alert(lead: str, value_mm: float, tunnel: Tunnel) -> None:
    """Nothing, unless the movement has reached a trigger."""
    if level := level_reached(value_mm, tunnel.triggers):
        show = st.error if level == tunnel.levels[-1] else st.warning
        words = f"{lead} is over {level.name} ({level.displacement_mm:g} mm). {level.response}"
        show(plain(words), icon=":material/warning:")


def _movement(drive: Drive, state: Overview) -> None:
    if (at := state.worst_section) is None:
        return
    worst, over = state.sections.loc[at], int((state.sections["level"] > 0).sum())
    against = f"{over or 'none'} over a trigger" if state.tunnel.triggers else "no trigger set"
    st.markdown(
        f"**Movement** is largest at section {chainage(at)}: {abs(worst['value_mm']):.1f} mm "
        f"({plain(spoken(worst['target']).lower())}). {counted(len(state.sections), 'section')}, {against}. "
        f"Last read {state.sections['time'].max():%d %b %Y}."
    )
    trigger_alert(f"Section {chainage(at)}", worst["value_mm"], state.tunnel)
    _link("sections", f"Open section {chainage(at)}", drive=drive.name, section=str(at))


def _grouting(drive: Drive, state: Overview) -> None:
    if state.screens.empty:
        return
    takes = state.screens["take_l"].dropna()
    done = f"{rounded(takes.sum() / 1000, 3)} m³ in {counted(len(takes), 'screen')}" if len(takes) else "none"
    st.markdown(f"**Grout** pumped so far: {done}.")
    screen = int(state.screens.index[-1])
    if state.waiting:
        forecast = cache.grout_forecast(drive, *state.waiting)
        stage = "is drilled" if forecast.drilled else "is called for"
        need = (
            f" It should take {span(forecast.total_l, 'l')}, or {span(forecast.cement_kg, 'kg')} of cement."
        )
        words = f"Screen {screen}, grouting round {forecast.round} {stage}."
        st.info(words + (need if forecast.verdict != "cannot-tell" else ""), icon=":material/water_drop:")
    number = drive.screens.current_round(screen)
    _link("grouting", f"Open screen {screen}", drive=drive.name, screen=str(screen), round=str(number))


def _link(page: str, label: str, **choices: str) -> None:
    """It names the site too, since it may be opened in a new tab."""
    address = {"site": current_site().name, **choices}
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", query_params=address)
