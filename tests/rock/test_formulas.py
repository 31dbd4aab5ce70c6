import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from springline.rock.face_profile import face_share
from springline.rock.ground_reaction import GroundReaction
from springline.rock.modulus import gsi_from_modulus, modulus_from_gsi
from springline.rock.strength import equivalent_mohr_coulomb, hoek_brown, mohr_coulomb, passive_ratio


def test_intact_rock_has_its_own_strength():
    assert hoek_brown(gsi=100, ucs_mpa=80, mi=15).at(0.0) == pytest.approx(80)
    assert hoek_brown(gsi=100, ucs_mpa=80, mi=15).at(10.0) == pytest.approx(80 * math.sqrt(15 / 8 + 1))


def test_mohr_coulomb_has_the_textbook_strength():
    strength = mohr_coulomb(cohesion_mpa=2, friction_deg=30)
    assert strength.at(5.0) == pytest.approx(2 * 2 * math.sqrt(3) + 2 * 5)


def test_equivalent_strength_matches_the_worked_example_of_hoek_2002():
    strength = hoek_brown(gsi=45, ucs_mpa=50, mi=10)
    assert equivalent_mohr_coulomb(strength, ucs_mpa=50, stress_mpa=2.7) == pytest.approx(
        (0.58, 47.16), rel=0.01
    )


@pytest.mark.parametrize(
    ("radius", "stress", "modulus", "ucs", "friction", "plastic_m", "closure_mm"),
    [(6, 1.62, 352.8, 0.4693, 25.64, 13.77, 0.0203 * 6000), (3, 2, 749.9, 0.694, 24.72, 6.43, 30.6)],
)
def test_ground_reaction_matches_published_examples(
    radius, stress, modulus, ucs, friction, plastic_m, closure_mm
):
    cohesion = ucs / (2 * math.sqrt(passive_ratio(friction)))
    reaction = GroundReaction(
        mohr_coulomb(cohesion_mpa=cohesion, friction_deg=friction).in_units_of(stress), 0.3
    )
    assert radius * reaction.plastic_radius(0.0) == pytest.approx(plastic_m, rel=0.01)
    assert 1300 * stress * radius / modulus * reaction.displacement(0.0) == pytest.approx(
        closure_mm, rel=0.01
    )


@given(st.floats(15, 60), st.floats(0.02, 0.9))
def test_pressure_inverts_displacement(gsi, pressure):
    reaction = GroundReaction(hoek_brown(gsi=gsi, ucs_mpa=4, mi=10), 0.3)
    assert reaction.pressure(reaction.displacement(pressure)) == pytest.approx(pressure, rel=1e-4)


def test_modulus_at_the_middle_of_the_sigmoids():
    assert modulus_from_gsi(75) == pytest.approx(50_000)
    assert modulus_from_gsi(60, intact_modulus_mpa=10_000) == pytest.approx(5200)
    assert modulus_from_gsi(75, disturbance=1, intact_modulus_mpa=10_000) == pytest.approx(2700)


@given(st.floats(5, 95), st.floats(0, 1), st.sampled_from([None, 20_000]))
def test_gsi_inverts_the_modulus(gsi, disturbance, intact):
    rock = {"disturbance": disturbance, "intact_modulus_mpa": intact}
    assert gsi_from_modulus(modulus_from_gsi(gsi, **rock), **rock) == pytest.approx(gsi, abs=1e-4)


def test_face_profile_by_hand():
    shares = [face_share(distance, plastic_radius=2) for distance in (-1, 0, 2, 100)]
    assert shares == pytest.approx([0.09084, 0.24694, 0.83197, 1], abs=1e-5)
