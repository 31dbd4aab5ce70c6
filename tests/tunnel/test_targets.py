import math

import numpy as np
import pytest

from cases import case
from springline.tunnel.description import Position
from springline.tunnel.targets import chord_ends, perimeter, places, positions, standard_name

DIAGONAL = 5 / math.sqrt(2)


def where(tunnel):
    known = places(tunnel)
    return dict(zip(known, positions(tunnel.profile, list(known.values())), strict=True))


@pytest.mark.parametrize(
    ("shape", "height", "target", "expected"),
    [
        ("d", 8, "crown", (0, 8)),
        ("d", 8, "left_wall", (-5, 3)),
        ("d", 8, "right_shoulder", (DIAGONAL, 3 + DIAGONAL)),
        ("d", 8, "left_foot", (-5, 0)),
        ("horseshoe", 8, "right_foot", (4, 0)),
        ("horseshoe", 8, "right_wall", (5, 3)),
        ("circle", 10, "invert", (0, 0)),
    ],
)
def test_standard_targets_lie_where_geometry_says(shape, height, target, expected):
    assert where(case(shape, 10, height))[target] == pytest.approx(expected, abs=1e-9)


def test_a_circle_has_no_feet():
    assert "left_foot" not in where(case("circle"))


@pytest.mark.parametrize(("shape", "height"), [("circle", 10), ("d", 8), ("horseshoe", 6.5)])
def test_area_matches_the_shoelace_formula(shape, height):
    profile = case(shape, 10, height).profile
    x, y = positions(profile, perimeter(np.linspace(0, 4, 801))).T
    assert profile.outline.area == pytest.approx(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2, rel=1e-4)


def test_own_targets_snap_to_the_profile_and_form_chords():
    targets = {"P-1": Position(x_m=-4.9, y_m=1.5), "far": Position(x_m=20, y_m=4)}
    tunnel = case("d", 10, 8).model_copy(update={"targets": targets})
    assert where(tunnel)["P-1"] == pytest.approx((-5, 1.5), abs=0.02)
    assert "far" not in where(tunnel)
    known = places(tunnel)
    assert chord_ends("P-1-crown", known) == (known["P-1"], known["crown"])


def test_standard_names_are_recognised_however_typed():
    typed = ["Left Wall", "CROWN", "left wall - right wall", "P1"]
    assert list(map(standard_name, typed)) == ["left_wall", "crown", "left_wall-right_wall", "P1"]
