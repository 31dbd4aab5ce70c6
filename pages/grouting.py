"""A grouting screen: what its probe holes call for, what a round will take, and what the drive has taken."""

import streamlit as st

from springline.charts.grouting import face_map, hole_forecast, takes_by
from springline.core.wording import chainage, rounded, span
from springline.grouting.probe_rule import probe_decision
from springline.ui import cache
from springline.ui.choices import linked_choice
from springline.ui.frame import choose_drive, current_site, show_chart
from springline.ui.text import empty_page, plain, show_notes

METHOD = """
The forecast starts from how grout fills a fracture that carries each hole's inflow. It then learns from
this drive's earlier takes, with the water and design pressures, the rock quality, the round, and the takes of
nearby holes and screens. It never sees a take from the round that it forecasts, or from anything later,
so a finished round shows the forecast as it stood before pumping.

A range runs from P10 to P90: the truth should lie inside it eight times in ten. Totals come from the holes'
joint distribution, so they are not the sums of the holes' figures. Its accuracy has been tested on simulated
drives only: step through your own finished rounds to see how it does here.
"""

st.title("Grouting", anchor=False)
controls = st.container(horizontal=True)
with controls:
    drives = current_site().drives
    drive = choose_drive(max(drives, key=lambda each: len(each.screens.chainages), default=None))
screens, tunnel = drive.screens, drive.tunnel
if screens.chainages.empty:
    empty_page(
        "A probe file (chainage_m, hole, inflow_l_min) or a grouting file (chainage_m, round, hole, and "
        "volume_l or cement_kg) fills this page. One row per screen is enough."
    )
with controls:
    names = {int(screen): f"{screen} at {chainage(at)}" for screen, at in screens.chainages.items()}
    latest = list(names)[-1]
    names[max(names) + 1] = f"{max(names) + 1}, the next one"
    screen = linked_choice("Screen", names, key="screen", default=latest, resets=["round"])
    rounds, waiting = screens.rounds(screen), screens.waiting_rounds(screen)
    stages = {n: f"{n}, {'drilled' if n in waiting else 'grouted'}" for n in rounds}
    stages[max(rounds, default=0) + 1] = f"{max(rounds, default=0) + 1}, not drilled"
    number = linked_choice("Grouting round", stages, key="round", default=screens.current_round(screen))

holes, probes = screens.holes[screens.holes["screen"] == screen], screens.probes_at(screen)
actual, forecast = holes[holes["round"] == number], cache.grout_forecast(drive, screen, number)
called_for, reason = probe_decision(probes, tunnel.grouting)
(st.warning if called_for and not rounds else st.info)(plain(reason), icon=":material/water_drop:")

if forecast.verdict == "cannot-tell":
    st.warning(f"**No forecast yet.** {plain(forecast.message)}")
else:
    pumped = actual["take_l"].sum(min_count=1)
    cards = [
        (
            "Forecast grout take",
            span(forecast.total_l, "l"),
            f"Middle value {rounded(forecast.total_l.p50)} l",
        ),
        (
            "Forecast cement",
            span(forecast.cement_kg, "kg"),
            f"Middle value {rounded(forecast.cement_kg.p50)} kg",
        ),
        ("Pumped in this round", f"{pumped:,.0f} l" if pumped >= 0 else "Nothing yet", None),
    ]
    for column, (label, value, beside) in zip(st.columns(3), cards, strict=True):
        column.metric(label, value, delta_description=beside, border=True, height="stretch")
    show_notes([forecast.message, *forecast.notes])

left, right = st.columns([2, 3])
with left:
    st.subheader("Holes on the face", anchor=False)
    if figure := face_map(tunnel.profile, holes, probes):
        show_chart(figure, key="face", alt="Probe and grout holes on the face")
        st.caption(
            "Area shows take. Hollow: not grouted yet. Cross: blocked. Red rim: stopped at the volume limit."
        )
    else:
        st.info("This screen has no holes with a place. The columns x_m and y_m put them on the face.")
if forecast.verdict != "cannot-tell":
    with right:
        st.subheader("Forecast, hole by hole", anchor=False)
        show_chart(hole_forecast(forecast.holes, actual), key="forecast", alt="Forecast take of each hole")

if len(takes := screens.comparable_takes()):
    st.header("Takes in the whole drive", anchor=False)
    each = "hole, without the blocked ones" if takes["hole"].notna().any() else "recorded total"
    st.caption(
        f"Take per {each}. A box holds the middle half, and its dashed line is the mean. Sums stand below."
    )
    for column, group in zip(st.columns([4, 4, 3]), ("quadrant", "zone", "round"), strict=True):
        with column:
            st.subheader(f"By {group}", anchor=False)
            if figure := takes_by(takes, group):
                show_chart(figure, key=f"by-{group}", alt=f"Take by {group}")
            else:
                st.info("This needs each hole's own take, and its place: x_m and y_m.")

with st.expander("Method"):
    st.markdown(METHOD)
