import pytest

import springline as sl
from cases import ROOT
from springline.tunnel.file import parse_tunnel, to_toml

PROFILE = '[profile]\nshape = "d"\nwidth_m = 10\nheight_m = 8\n'


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[profile]\nshape = "d"\nwidth_m = -10\nheight_m = 8', "width_m"),
        ('[profile]\nshape = "horseshoe"\nwidth_m = 10\nheight_m = 12', "height_m"),
        ('[profile]\nshape = "egg"\nwidth_m = 10\nheight_m = 8', "shape"),
        ("[rock]\ncohesion_mpa = 1\nfriction_deg = 95", "friction_deg"),
        ("[rock]\ngsi = [60, 20]", "gsi"),
        ("[rock]\ngsi = nan", "gsi"),
        ('[rock]\ngsi = "35"', "gsi"),
        ("[rock]\ngis = 35", "gis"),
        ("[rock]\nucs_mpa = 40\ncohesion_mpa = 1", "not both"),
        ("[stress]\ncover_m = 100\nvertical_mpa = 3", "not both"),
        (PROFILE + "[support]\nshotcrete_thickness_m = 10", "shotcrete_thickness_m"),
        ("name = ", "TOML"),
        ("", "empty"),
    ],
)
def test_a_wrong_file_is_refused_with_the_fields_name(text, named):
    with pytest.raises(sl.InputError, match=named):
        parse_tunnel(text)


@pytest.mark.parametrize("name", ["demo/north.toml", "demo/south.toml", "templates/tunnel.toml"])
def test_export_reads_back_the_same(name):
    tunnel = sl.read_case(ROOT / "data" / name)
    assert parse_tunnel(to_toml(tunnel)) == tunnel


def test_a_class_that_opens_the_invert_survives_export():
    text = (
        "[support]\nclosed_invert = true\n[support_classes.A]\nclosed_invert = false\n[rock]\ngsi = [20, 60]"
    )
    again = parse_tunnel(to_toml(parse_tunnel(text)))
    assert again.support_classes["A"].closed_invert is False
    assert again.rock.gsi == (20, 60)
