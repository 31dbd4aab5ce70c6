import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from springline.fem.material import (
    elastic_material,
    limit_plane_stress,
    limit_solid_stress,
    return_to_surface,
    yields,
)

ELASTIC = elastic_material(modulus=1.0, poisson=0.31)
stress = st.floats(-1, 6)
materials = st.builds(
    ELASTIC._replace,
    slope=st.floats(0.3, 4),
    tension=st.floats(0.001, 0.5),
    exponent=st.sampled_from([0.5, 0.57, 1.0]),
    dilatancy=st.floats(1, 3),
)


@given(materials, stress, stress, stress)
def test_a_returned_stress_lies_on_the_yield_surface(material, a, b, c):
    trial = sorted([a, b, c], reverse=True)
    if yields(trial[0], trial[2], material):
        major, middle, minor = return_to_surface(*trial, material)
        strength = material.slope * max(minor + material.tension, 0) ** material.exponent
        assert major >= middle >= minor
        assert major - minor == pytest.approx(strength, abs=1e-4)


def test_without_dilation_only_a_tensile_mean_stress_goes_to_the_apex():
    material = ELASTIC._replace(slope=2.0, tension=0.1)
    assert return_to_surface(1.0, 0.9, -1.6, material) == pytest.approx((1.1 / 7, 1.1 / 7, -0.1 / 7))
    assert return_to_surface(0.5, 0.4, -1.6, material) == (-0.1, -0.1, -0.1)


@given(
    materials, st.lists(st.sampled_from([-0.7, 0, 0.2, 1.0, 3.1]), min_size=3, max_size=3), st.integers(0, 99)
)
def test_a_3d_stress_returns_along_its_principal_axes(material, principal, seed):
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]

    def components(principal):
        return (-axes * principal @ axes.T)[[0, 1, 2, 0, 1, 2], [0, 1, 2, 1, 2, 0]]

    trial = sorted(map(float, principal), reverse=True)
    returned = return_to_surface(*trial, material) if yields(trial[0], trial[2], material) else trial
    assert limit_solid_stress(*components(trial), material)[:6] == pytest.approx(
        components(returned), abs=1e-5
    )


def test_plastic_strain_follows_the_dilation_angle():
    material, trial = ELASTIC._replace(slope=2.0, tension=0.1, dilatancy=1.6), np.array([5.0, 2.0, 0.3])
    relief = trial - return_to_surface(*trial, material)
    strain = 1.31 * relief - 0.31 * relief.sum()
    assert strain / strain[0] == pytest.approx([1, 0, -1.6], abs=1e-9)


@given(materials, st.floats(0, 3), stress, stress, stress)
def test_the_return_does_not_depend_on_the_axes(material, angle, xx, yy, zz):
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

    def returned(tensor):
        a, b, _, shear, _ = limit_plane_stress(tensor[0, 0], tensor[1, 1], -zz, tensor[0, 1], material)
        return np.array([[a, shear], [shear, b]])

    tensor = -np.diag([xx, yy])
    assert returned(turn @ tensor @ turn.T) == pytest.approx(turn @ returned(tensor) @ turn.T, abs=1e-4)
