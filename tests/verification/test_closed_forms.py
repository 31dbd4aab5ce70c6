"""The 2D solver against exact answers."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

import springline as sl
from cases import case

RADIUS, STRESS, MODULUS = 5.0, 10.0, 2000.0
UNIT_MM = 1000 * STRESS * RADIUS / MODULUS


def closure_mm(**parameters):
    final = sl.simulate(case(vertical_mpa=STRESS, modulus_mpa=MODULUS, **parameters)).final
    return final.loc["crown", "settlement_mm"], final.loc["left_wall", "lateral_mm"]


@pytest.mark.parametrize(("k", "poisson"), [(0.4, 0.18), (1.0, 0.35), (2.2, 0.42)])
def test_kirsch(k, poisson):
    oval = (1 - k) * (3 - 4 * poisson)
    exact = UNIT_MM * (1 + poisson) / 2 * np.array([1 + k + oval, 1 + k - oval])
    assert closure_mm(k=k, poisson=poisson) == pytest.approx(exact, abs=0.006 * exact.max())


def plastic_circle_mm(strength, poisson, dilation_deg):
    """Equilibrium and the flow rule, integrated inwards from the elastic boundary to a free wall."""
    flow = math.tan(math.radians(45 + dilation_deg / 2)) ** 2
    critical = brentq(lambda p: 2 * (STRESS - p) - strength(p), 0, STRESS)

    def rates(radial, state):
        hoop_strain = state[0]
        gap = strength(radial)
        dr, dt = radial - STRESS, radial + gap - STRESS
        elastic = (1 + poisson) / MODULUS * ((1 - poisson) * (dr + flow * dt) - poisson * (dt + flow * dr))
        return [(elastic - (1 + flow) * hoop_strain) / gap]

    start = [(1 + poisson) * (STRESS - critical) / MODULUS]
    return 1000 * RADIUS * solve_ivp(rates, (critical, 0), start, rtol=1e-9, atol=1e-12).y[0, -1]


@pytest.mark.parametrize(("cohesion", "friction", "dilation"), [(2, 30, 0), (2, 30, 12), (1.5, 35, 35)])
def test_mohr_coulomb_circle(cohesion, friction, dilation):
    ratio = math.tan(math.radians(45 + friction / 2))
    exact = plastic_circle_mm(lambda p: 2 * cohesion * ratio + (ratio**2 - 1) * p, 0.38, dilation)
    found = closure_mm(cohesion_mpa=cohesion, friction_deg=friction, dilation_deg=dilation, poisson=0.38)
    assert found == pytest.approx((exact, exact), rel=0.02)


def test_hoek_brown_circle():
    mb, s, a = 12 * math.exp(-40 / 28), math.exp(-40 / 9), 0.5 + (math.exp(-4) - math.exp(-20 / 3)) / 6
    exact = plastic_circle_mm(lambda p: 40 * (mb * max(p, 0) / 40 + s) ** a, 0.36, 8)
    found = closure_mm(gsi=60, ucs_mpa=40, mi=12, dilation_deg=8, poisson=0.36)
    assert found == pytest.approx((exact, exact), rel=0.02)


def test_bolts_through_the_whole_plastic_zone_act_as_confinement():
    exact = plastic_circle_mm(lambda p: 2 * 1.5 * math.sqrt(3) + 2 * (p + 0.8), 0.38, 0)
    bolts = {"bolt_length_m": 8, "bolt_spacing_m": 0.5, "bolt_capacity_kn": 200, "closed_invert": True}
    found = closure_mm(cohesion_mpa=1.5, friction_deg=30, poisson=0.38, relaxation=0, **bolts)
    assert found == pytest.approx((exact, exact), rel=0.02)


def test_steel_sets_carry_the_thrust_of_a_thin_ring():
    sets = {"steel_set_kg_m": 39.25, "steel_set_spacing_m": 0.5, "relaxation": 0, "closed_invert": True}
    run = sl.simulate(case(vertical_mpa=STRESS, modulus_mpa=MODULUS, **sets))
    strain = run.final.loc["crown", "settlement_mm"] / 1000 / RADIUS
    assert run.state["thrust_kn_m"].to_numpy() == pytest.approx(200e6 * 0.005 / 0.5 * strain, rel=0.08)


def test_a_closed_lining_is_a_thick_ring():
    thickness, modulus, relaxation, poisson = 0.3, 25_000, 0.4, 0.33
    inner = RADIUS - thickness
    ring = modulus / 1.2 * (RADIUS**2 - inner**2) / (0.6 * RADIUS**2 + inner**2)
    ground = MODULUS / (1 + poisson)
    exact = 1000 * STRESS * RADIUS * (relaxation / ground + (1 - relaxation) / (ground + ring))
    support = {"shotcrete_thickness_m": thickness, "shotcrete_modulus_mpa": modulus, "closed_invert": True}
    found = closure_mm(poisson=poisson, relaxation=relaxation, **support)
    assert found == pytest.approx((exact, exact), rel=0.005)


def test_deep_cover_is_nearly_a_uniform_field():
    def height_loss(**stress):
        final = sl.simulate(case("d", 10, 8, modulus_mpa=MODULUS, k=0.7, **stress)).final["settlement_mm"]
        return final["crown"] - final["invert"]

    assert height_loss(cover_m=395, unit_weight_kn_m3=25) == pytest.approx(
        height_loss(vertical_mpa=10), rel=0.01
    )
