"""What surrounds every page: the choice of site and drive, the mark of simulated data, and live refresh."""

from dataclasses import dataclass

import plotly.graph_objects as go
import streamlit as st

from springline.store.site import Site
from springline.ui import cache
from springline.ui.choices import linked_choice, one_history_entry_per_page
from springline.workflows.drives import Drive, drive_names
from springline.workflows.sites import DEMO, site_names

REFRESH_S = 2
CHART_CONFIG = {"displayModeBar": False}
WITHIN_A_DRIVE = ("section", "screen", "round")

# Streamlit keeps columns side by side down to a phone's width, and cuts off figures that do not fit.
_STYLE = """<style>
[data-testid=stMainBlockContainer] { padding: 3.5rem 2.5rem }
[data-testid=stMetric] :is([data-testid=stMarkdownContainer], p) { white-space: normal }
@media (max-width: 1200px) {
  [data-testid=stColumn]:has([data-testid=stMetric]) { min-width: min(13rem, 100%) }
  [data-testid=stColumn]:has([data-testid=stPlotlyChart]) { min-width: min(22rem, 100%) }
}
</style>"""


@dataclass(frozen=True)
class OpenSite:
    name: str
    site: Site
    revision: int
    drives: list[Drive]

    @property
    def is_demo(self) -> bool:
        return self.name == DEMO


def draw_frame() -> None:
    st.html(_STYLE)
    with st.sidebar:
        one_history_entry_per_page()
        names = {name: name for name in (DEMO, *site_names())}
        name = linked_choice("Site", names, key="site", default=DEMO, resets=("drive", *WITHIN_A_DRIVE))
    site = cache.site(name)
    revision = site.revision
    drives = [cache.drive(site, drive, revision) for drive in drive_names(site)]
    st.session_state["open site"] = OpenSite(name, site, revision, drives)
    with st.sidebar:
        _refresh_on_new_data(site, revision)
    with st.container():  # Always there, so that the page below keeps its place.
        if any(drive.tunnel.simulated for drive in drives):
            st.badge(
                "Simulated data: nothing on this site was measured", icon=":material/science:", color="violet"
            )


@st.fragment(run_every=REFRESH_S)
def _refresh_on_new_data(site: Site, shown: int) -> None:
    if site.revision != shown:
        st.rerun()


def current_site() -> OpenSite:
    return st.session_state["open site"]


def choose_drive(default: Drive | None = None) -> Drive:
    """A site without drives gives an empty one."""
    here = current_site()
    drives = {drive.name: drive for drive in here.drives}
    if len(drives) < 2:
        return cache.drive(here.site, next(iter(drives), None), here.revision)
    first, names = (default or here.drives[0]).name, {name: name for name in drives}
    return drives[linked_choice("Drive", names, key="drive", default=first, resets=WITHIN_A_DRIVE)]


def show_chart(figure: go.Figure, *, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, alt=alt, config=CHART_CONFIG)
