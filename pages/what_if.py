"""How the tunnel would move with another GSI or K, and which parameters matter most."""

from contextlib import suppress

import streamlit as st

from springline.charts.profile import deformed_profile
from springline.charts.sensitivity import sensitivity_bars
from springline.charts.series import what_if_curves
from springline.core.errors import InputError, SolverError
from springline.core.quantities import QUANTITIES
from springline.core.wording import chainage, span
from springline.ground.scenario import GAUGE_NAMES, Scenario, Start, sensitivity_ranges, what_if
from springline.ui import cache
from springline.ui.choices import linked_choice
from springline.ui.frame import choose_drive, show_chart
from springline.ui.live_input import live_slider
from springline.ui.solver_check import solver_check
from springline.ui.text import empty_page, plain, show_notes
from springline.workflows.drives import Drive

METHOD = """
A neural network stands in for the 2D elasto-plastic solver. Outside the cases that it was trained on, or
close to collapse, the solver itself runs, and the page says so. Movement is the total, with what happens
ahead of the face. Ranges run from P10 to P90, and cover the model's error and the doubt in the other
parameters. Dotted lines show the start. A what-if never changes an estimate. For a lined tunnel in weak rock,
the 3D solver tends to give more movement, so check there too.

The bars are Sobol indices with 95% intervals, over the range under each name. *Alone* is the share of the
variation that the parameter causes by itself. *With the others* adds what it causes together with them.
"""


@st.fragment
def explore(start: Start, before: Scenario | None, key: str) -> None:
    first, second = st.columns(2, gap="large")
    with first:
        gsi = live_slider("GSI (rock mass quality)", start.gsi, low=10, high=100, step=1, key=f"gsi-{key}")
    with second:
        k = live_slider(
            "K (horizontal over vertical stress)", start.k, low=0.4, high=3, step=0.01, key=f"k-{key}"
        )
    try:
        now = what_if(start, gsi=gsi, k=k)
    except SolverError as error:
        st.error(f"**At GSI {gsi:g} and K {k:g} the model has no movement to show.** {plain(error)}")
        return
    for column, (target, name) in zip(st.columns(2), GAUGE_NAMES.items(), strict=True):
        seen = f"A survey would see {span(now.surveyed_mm[target], 'mm')}"
        about = f"In total. A survey starts {start.zero_distance_m:.1f} m behind the face."
        column.metric(name, span(now.final_mm[target], "mm"), delta_description=seen, help=about, border=True)
    left, right = st.columns(2)
    with left:
        assert start.case.profile
        figure = deformed_profile(start.case.profile, now.outline, before.outline if before else None)
        show_chart(figure, key="deformed", alt="The deformed profile")
    with right:
        figure = what_if_curves(now.curves, before.curves if before else None, GAUGE_NAMES)
        show_chart(figure, key="curves", alt="Movement against distance behind the face")
    show_notes(now.notes)
    solver_check(start, gsi=gsi, k=k)


@st.fragment
def what_matters(drive: Drive, at: float | None, start: Start) -> None:
    st.subheader("What matters most", anchor=False)
    target = st.segmented_control(
        "For",
        list(GAUGE_NAMES),
        default="crown",
        required=True,
        format_func=GAUGE_NAMES.__getitem__,
        label_visibility="collapsed",
    )
    try:
        indices = cache.sensitivity_at(drive, at, target)
    except (SolverError, InputError) as error:
        st.info(plain(error))
        return
    leader = indices["total"].idxmax()
    st.markdown(
        f"Around the start, **{QUANTITIES[leader].label}** changes the {GAUGE_NAMES[target].lower()} most."
    )
    show_chart(
        sensitivity_bars(indices, sensitivity_ranges(start)), key="sensitivity", alt="Sensitivity bars"
    )
    show_notes(indices.attrs["notes"])


st.title("What-if", anchor=False)
with st.container(horizontal=True):
    drive = choose_drive()
    if (at := cache.first_section(drive)) is not None:
        sections = {at: chainage(at) for at in drive.sections}
        at = linked_choice("Start from section", sections, key="section", default=at)
try:
    start = cache.what_if_start(drive, at)
except InputError as error:
    empty_page(f"{error} A tunnel file can bring them too.", page="site")
before = None
with suppress(SolverError):
    before = what_if(start, gsi=start.gsi, k=start.k)
if at is not None and not start.estimated:
    st.warning("This section has no usable estimate, so the movement below says nothing about its readings.")

main, side = st.columns([5, 2], gap="large")
with main:
    with st.container(horizontal=True, vertical_alignment="center"):
        origin = "this section's estimate" if start.estimated else "the drive's description"
        st.markdown(f"Starting from {origin}: GSI {start.gsi:g} and K {start.k:g}.", width="stretch")
        if st.button("Back to the start", icon=":material/undo:"):
            st.session_state["restarts"] = st.session_state.get("restarts", 0) + 1
    explore(start, before, f"{drive.stored.id}-{at}-{start.gsi}-{start.k}-{st.session_state.get('restarts')}")
with side:
    what_matters(drive, at, start)
with st.expander("Method"):
    st.markdown(METHOD)
