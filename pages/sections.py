"""One monitoring section: how it moves, and what that says about the ground."""

import pandas as pd
import streamlit as st

from springline.charts.profile import displacement_vectors
from springline.charts.series import fitted_curves, time_series
from springline.core.kinds import MOVEMENTS
from springline.core.quantities import QUANTITIES
from springline.core.wording import chainage
from springline.ground.verdict import HEADLINES
from springline.tunnel.targets import spoken
from springline.ui import cache
from springline.ui.choices import go_to, linked_choice
from springline.ui.drive_card import trigger_alert
from springline.ui.frame import choose_drive, show_chart
from springline.ui.text import empty_page, plain, show_notes
from springline.workflows.ground import load_section, shared_estimate

METHOD = """
The readings are compared with a 2D elasto-plastic model of this profile, cover and support, spread along
the drive by a face profile. Only the movement since the zero reading is fitted, because all before it goes
unseen. Survey noise, the noise of the zero reading and the model's own error all widen the ranges.
A range runs from P10 to P90: the truth should lie inside it eight times in ten.

The GSI is an equivalent value: it holds for the intact rock that the tunnel file describes. Giving the
intact strength and modulus there narrows it. The model knows nothing of wedge falls, rockburst or inrush.
"""

st.title("Sections", anchor=False)
controls = st.container(horizontal=True)
with controls:
    drive = choose_drive()
state = cache.drive_overview(drive)
if (worst := state.worst_section) is None:
    empty_page(
        "A readings file fills this page: time, chainage_m, target, and settlement_mm, lateral_mm or "
        "convergence_mm. With a face log and the drive's description, each section also gets an estimate."
    )
with controls:
    listed = state.sections.sort_index(ascending=drive.tunnel.sign > 0).itertuples()
    labels = {
        row.Index: f"{chainage(row.Index)} · {abs(row.value_mm):.1f} mm · {row.status}" for row in listed
    }
    at = linked_choice("Section", labels, key="section", default=worst)

section, largest = load_section(drive, at), state.sections.loc[at]
estimate, tunnel = shared_estimate(section), section.tunnel
trigger_alert("This section", largest["value_mm"], tunnel)
show = st.info if estimate.usable else st.warning
show(f"**{HEADLINES[estimate.verdict]}.** {plain(estimate.message)}")

movement, *parameters = st.columns(4)
where = f"{spoken(largest['target'])}, {largest['read_at']:%d %b %Y}"
movement.metric(
    "Largest movement",
    f"{abs(largest['value_mm']):.1f} mm",
    border=True,
    height="stretch",
    delta_description=plain(where),
)
for column, name in zip(parameters, ("gsi", "k", "modulus_mpa"), strict=True):
    quantity, design = QUANTITIES[name], getattr(tunnel.design, name, None)
    beside = None if design is None else f"Designed for {design:g}"
    column.metric(
        quantity.label,
        estimate.in_words(name),
        help=quantity.help,
        border=True,
        height="stretch",
        delta_description=beside,
    )
show_notes(estimate.notes)

left, right = st.columns([2, 3])
with left:
    st.subheader("Latest movement", anchor=False)
    if tunnel.profile:
        latest = drive.latest_readings[drive.latest_readings["chainage_m"] == at]
        show_chart(
            displacement_vectors(tunnel, tunnel.profile, latest), key="vectors", alt="Movement on the profile"
        )
    else:
        st.info("Describe the drive's profile on the Site page to see the movement on it.")
with right:
    read = [name for name in MOVEMENTS if name in set(section.series["quantity"])]
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.subheader("Over time", anchor=False, width="content")
        shown = st.segmented_control(
            "Movement",
            read,
            default=largest["quantity"],
            required=True,
            format_func=lambda name: QUANTITIES[name].label,
            label_visibility="collapsed",
        )
    show_chart(time_series(section.series, shown, tunnel.levels), key="time", alt="Movement over time")

if fitted := [name for name in read if name in set(estimate.curves["quantity"])]:
    st.subheader("The model against the readings", anchor=False)
    st.caption("Points are readings. Lines are the fitted model, with its 80% band.")
    for column, name in zip(st.columns(len(fitted)), fitted, strict=True):
        with column:
            show_chart(
                fitted_curves(section.series, estimate.curves, name), key=f"fit-{name}", alt="Fitted curves"
            )
    if st.button("Try a what-if from this section", icon=":material/tune:"):
        go_to("what_if", section=at)

with st.expander("Method, and all parameters"):
    st.markdown(METHOD)
    rows = [(QUANTITIES[name].label, estimate.in_words(name)) for name in estimate.parameters]
    st.table(pd.DataFrame(rows, columns=["Parameter", "Estimate"]), hide_index=True)
