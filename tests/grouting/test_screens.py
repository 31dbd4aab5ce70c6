import pytest

import springline as sl
from springline.grouting.probe_rule import probe_decision
from springline.tunnel.description import Grouting
from springline.workflows.drives import open_drive
from springline.workflows.overview import overview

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


@pytest.mark.parametrize("tunnel", [None, 'name = "East"'])
def test_screen_numbers_give_the_order_where_nothing_else_does(site, upload, tunnel):
    if tunnel:
        upload(tunnel, "tunnel.toml")
    upload("chainage_m,screen,volume_l\n" + "".join(f"{900 - 12 * n},{n},1000\n" for n in range(1, 7)))
    assert sl.forecast_grout(site, 1).verdict == "cannot-tell"
    assert "the takes of 5 screens" in sl.forecast_grout(site, 6).message


@pytest.mark.parametrize("round", ["1", ""])
def test_listed_holes_with_only_a_total_are_grouted_and_counted_once(site, upload, round):
    upload(f"chainage_m,round,hole,inflow_l_min,volume_l\n5,1,A,3,\n5,1,B,3,\n5,{round},,,900\n")
    assert overview(open_drive(site)).waiting is None
    assert sl.forecast_grout(site, 1).holes["hole"].tolist() == ["A", "B"]
    following = sl.forecast_grout(site, 2)
    assert following.holes["hole"].tolist() == ["A", "B"]
    assert following.total_l.p50 == pytest.approx(900, rel=0.4)


def test_probe_holes_on_the_day_count_where_grouting_has_only_dates(site, upload):
    upload("time,chainage_m,hole,inflow_l_min\n2026-03-02 07:00,5,P1,8\n")
    upload("time,chainage_m,volume_l\n2026-03-02,5,900\n")
    assert "the probe holes' inflow" in sl.forecast_grout(site, 1).message


def test_one_early_stop_on_volume_does_not_cap_every_hole(site, upload):
    upload("chainage_m,hole,volume_l,stop_reason\n5,A,50,volume\n5,B,900,pressure\n")
    assert sl.forecast_grout(site, 2).holes["p90"].min() > 900


@pytest.mark.parametrize(
    ("inflow", "limits", "words"),
    [("2.04", LIMITS, "2.04 l/min in one hole"), ("1250", Grouting(), "1,250 l/min in total")],
)
def test_the_probe_rule_quotes_the_inflow_as_recorded(site, upload, inflow, limits, words):
    upload(f"chainage_m,hole,inflow_l_min\n50,P1,{inflow}\n")
    assert words in probe_decision(open_drive(site).screens.probes, limits)[1]


def test_small_steps_back_within_a_screen_do_not_turn_the_drive_round(site, upload):
    upload(
        "time,chainage_m,round,volume_l\n"
        "2026-03-01,100,1,9\n2026-03-02,99.8,2,9\n2026-03-05,112,1,7\n2026-03-06,111.8,2,7\n"
    )
    assert open_drive(site).screens.totals()["take_l"].to_dict() == {1: 18, 2: 14}


def test_litres_worked_out_from_cement_are_said_to_be(site, upload):
    upload("chainage_m,cement_kg\n10,900\n")
    assert any("only cement is recorded" in note for note in sl.forecast_grout(site, 2).notes)
