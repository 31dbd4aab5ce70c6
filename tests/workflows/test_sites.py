import pytest

import springline as sl
from springline.workflows.drives import drive_names, open_drive
from springline.workflows.overview import overview
from springline.workflows.sites import DEMO, create_site, site_names


@pytest.fixture(autouse=True)
def sites(tmp_path, monkeypatch):
    monkeypatch.setenv("SPRINGLINE_SITES", str(tmp_path / "sites"))


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "C:", "con", "x" * 61, DEMO])
def test_a_name_that_is_no_plain_folder_is_refused(name, tmp_path):
    with pytest.raises(sl.InputError):
        create_site(name)
    assert not list(tmp_path.iterdir())


def test_a_site_is_made_once():
    assert create_site(" Lærdal 2 ") == "Lærdal 2"
    with pytest.raises(sl.InputError, match="already"):
        create_site("LÆRDAL 2")
    assert site_names() == ["Lærdal 2"]


def test_the_demo_tells_its_story(demo):
    north, south = (overview(open_drive(demo, name)) for name in drive_names(demo))
    assert north.tunnel.simulated
    assert south.tunnel.simulated
    assert north.sections.loc[north.worst_section, "status"].startswith("Over Action")
    fault, sound = (sl.estimate_ground(demo, at, drive=north.name) for at in (north.worst_section, 1043.5))
    assert fault.parameters["gsi"].p90 < sound.parameters["gsi"].p50
    assert "worse than the design" in fault.message
    assert south.screens["take_l"].max() > 10 * south.screens["take_l"].min()
    assert south.waiting == (south.screens.index[-1], 1)
