import pytest

from springline.grouting.probe_rule import probe_decision
from springline.tunnel.description import Grouting
from springline.workflows.drives import open_drive

LIMITS = Grouting(probe_limit_hole_l_min=2, probe_limit_total_l_min=5)


@pytest.mark.parametrize(
    ("inflows", "decision"),
    [
        (["2.1", "0"], True),
        (["1.8", "1.8", "1.8"], True),
        (["2", "dry", "<0.5"], False),
        (["1", ""], None),
        (["3", ""], True),
        ([">1", "0"], None),
        (["<3", "0"], None),
    ],
)
def test_the_probe_rule(site, upload, inflows, decision):
    upload("chainage_m,hole,inflow_l_min\n" + "".join(f"50,P{n},{q}\n" for n, q in enumerate(inflows)))
    assert probe_decision(open_drive(site).screens.probes, LIMITS)[0] is decision


def test_quadrants_split_at_mid_height(site, upload):
    upload('[profile]\nshape = "d"\nwidth_m = 10\nheight_m = 8', "tunnel.toml")
    upload("chainage_m,hole,x_m,y_m,volume_l\n5,A,3,4.1,1\n5,B,-3,4.1,1\n5,C,-3,3.9,1\n5,D,3,3.9,1\n")
    assert open_drive(site).screens.holes["quadrant"].tolist() == [1, 2, 3, 4]


def test_a_screens_total_is_not_counted_beside_its_holes(site, upload):
    upload("chainage_m,screen,round,hole,volume_l\n5,1,1,A,100\n5,1,1,B,200\n5,1,,,300\n17,2,,,700\n")
    assert open_drive(site).screens.totals()["take_l"].tolist() == [300, 700]


def test_screens_and_zones_follow_a_falling_chainage(site, upload):
    upload('direction = "decreasing"', "tunnel.toml")
    upload("chainage_m,volume_l\n" + "".join(f"{900 - 12 * n},{n + 1}\n" for n in range(8)))
    holes = open_drive(site).screens.holes
    assert holes.set_index("screen")["take_l"].to_dict() == {n: n for n in range(1, 9)}
    assert list(holes.groupby("zone")["take_l"].sum().items()) == [
        ("1–2", 3),
        ("3–4", 7),
        ("5–6", 11),
        ("7–8", 15),
    ]
