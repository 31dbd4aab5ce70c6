"""The 3D solver against the 2D one, where the two must agree, and against what staging must change."""

import numpy as np
import pytest

import springline as sl
from cases import case, lined_case
from springline.rock.face_profile import face_share
from springline.simulation import staged

ELASTIC = {"modulus_mpa": 1500, "poisson": 0.32, "k": 1.6}
YIELDING = {"vertical_mpa": 5, "modulus_mpa": 1000, "poisson": 0.36, "cohesion_mpa": 1, "friction_deg": 30}


def crown(run, *distances_m):
    own = run.profile[run.profile["target"] == "crown"]
    return np.interp(distances_m, own["face_distance_m"], own["settlement_mm"])


@pytest.mark.parametrize(
    "tunnel",
    [
        case("circle", vertical_mpa=4, round_length_m=0.5, **ELASTIC),
        case("d", 10, 8, cover_m=12, **ELASTIC),
        case("horseshoe", 4, 3.4, cover_m=300, round_length_m=5, **ELASTIC),
        case("horseshoe", 12, 9, cover_m=80, bench_height_m=3, bench_length_m=40, **ELASTIC),
        case("d", 10, 5, cover_m=80, bench_height_m=2, bench_length_m=6, **ELASTIC),
    ],
    ids=["short rounds", "shallow", "long rounds", "bench", "half circle"],
)
def test_unlined_elastic_rock_ends_in_plane_strain(tunnel):
    solid, plane = (sl.simulate(tunnel, model).final for model in ("3d", "2d"))
    assert np.abs(solid - plane).max(axis=None) < 0.03 * plane.abs().max(axis=None)


def test_an_elastic_circle_is_near_the_published_face_profile():
    run = sl.simulate(case(vertical_mpa=5, modulus_mpa=1000, poisson=0.3, round_length_m=0.5), "3d")
    shares = crown(run, -15, 0, 25) / run.final.loc["crown", "settlement_mm"]
    assert shares == pytest.approx(face_share(np.array([-3, 0, 5]), plastic_radius=1), abs=0.03)


def test_a_yielding_circle_has_the_closed_forms_plastic_zone():
    tension = np.sqrt(3)
    depth = 5 * (np.sqrt((5 + tension) / (2 * tension)) - 1)
    for model, within in (("2d", 0.1), ("3d", 0.2)):
        state = sl.simulate(case(**YIELDING), model).state
        assert state["plastic_depth_m"].to_numpy() == pytest.approx(depth, rel=within)


def test_a_ring_carries_the_thrust_that_its_own_closure_implies():
    tunnel = case(
        closed_invert=True, shotcrete_thickness_m=0.05, round_length_m=0.5, unsupported_span_m=8, **YIELDING
    )
    run = sl.simulate(tunnel, "3d")
    closure_m = (run.final.loc["crown", "settlement_mm"] - crown(run, 7.75)[0]) / 1000
    assert run.state.loc["crown", "thrust_kn_m"] == pytest.approx(1e7 / 0.96 * 0.05 * closure_m / 5, rel=0.1)


def test_a_lining_nearer_the_face_moves_less_and_carries_more():
    near, far = (sl.simulate(lined_case(gsi=50, unsupported_span_m=span), "3d") for span in (3, 10))
    assert near.final.loc["crown", "settlement_mm"] < far.final.loc["crown", "settlement_mm"]
    assert near.state.loc["crown", "thrust_kn_m"] > 2 * far.state.loc["crown", "thrust_kn_m"] > 0


def test_an_open_invert_carries_no_thrust_and_heaves_more():
    rock = {"cover_m": 200, "gsi": 25, "shotcrete_thickness_m": 0.3}
    opened, closed = (sl.simulate(case("horseshoe", 10, 9, shut, **rock), "3d") for shut in (False, True))
    assert opened.state.loc["invert", "thrust_kn_m"] == 0 < closed.state.loc["invert", "thrust_kn_m"]
    assert opened.final.loc["invert", "settlement_mm"] < closed.final.loc["invert", "settlement_mm"] < 0


def test_the_walls_move_again_when_the_bench_passes():
    run = sl.simulate(case("d", 10, 10, vertical_mpa=5, bench_height_m=4, bench_length_m=60, **ELASTIC), "3d")
    wall = run.profile[run.profile["target"] == "left_wall"]
    before, waiting, after = np.interp([30, 45, 80], wall["face_distance_m"], wall["lateral_mm"])
    assert after > 1.3 * waiting
    assert waiting == pytest.approx(before, rel=0.04)


def test_bolts_hold_yielding_rock():
    bare, bolted = (
        sl.simulate(case(bolt_length_m=length, bolt_capacity_kn=1500, closed_invert=True, **YIELDING), "3d")
        for length in (0, 4)
    )
    assert bolted.final.loc["crown", "settlement_mm"] < 0.97 * bare.final.loc["crown", "settlement_mm"]


def test_a_face_in_sand_collapses_whatever_the_lining():
    sand = {"cover_m": 20, "modulus_mpa": 100, "cohesion_mpa": 0.003, "friction_deg": 28}
    with pytest.raises(sl.CollapseError):
        sl.simulate(case(closed_invert=True, shotcrete_thickness_m=0.3, **sand), "3d")


def test_rounds_that_do_not_reach_equilibrium_give_no_number(monkeypatch):
    monkeypatch.setattr(staged, "_ITERATIONS", 1)
    monkeypatch.setattr(staged, "_MOST_ROUNDS", 22)
    with pytest.raises(sl.ConvergenceError):
        sl.simulate(lined_case(gsi=30), "3d")


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"bench_height_m": 1}, "bench_length_m"),
        ({"bench_length_m": 9}, "bench_height_m"),
        ({"round_length_m": 12}, "round_length_m"),
    ],
)
def test_staging_that_cannot_be_modelled_is_named(wrong, named):
    with pytest.raises(sl.InputError, match=named):
        sl.simulate(case("circle", 3, vertical_mpa=5, **ELASTIC, **wrong), "3d")
