"""Linear elasticity with one perfectly plastic yield law.

With compression positive, the rock yields when  s1 - s3 = slope * (s3 + tension) ** exponent.
That is generalised Hoek-Brown, and with an exponent of 1 it is Mohr-Coulomb. Flow follows the
potential  s1 - dilatancy * s3.
"""

import math
from typing import NamedTuple

from numba import njit

_ROOT_3 = math.sqrt(3)


class Material(NamedTuple):
    lame: float
    shear: float
    slope: float = math.inf
    tension: float = 1.0
    exponent: float = 1.0
    dilatancy: float = 1.0


def elastic_material(*, modulus: float, poisson: float) -> Material:
    shear = modulus / (2 * (1 + poisson))
    return Material(lame=2 * shear * poisson / (1 - 2 * poisson), shear=shear)


@njit(cache=True, inline="always")
def confined(material: Material, pressure: float) -> Material:
    """The same rock with the strength that it would have under this much more confinement."""
    lame, shear, slope, tension, exponent, dilatancy = material
    return Material(lame, shear, slope, tension + pressure, exponent, dilatancy)


@njit(cache=True, inline="always")
def yields(major: float, minor: float, material: Material) -> bool:
    if material.slope == math.inf:
        return False
    confinement = minor + material.tension
    return confinement < 0 or major - minor > material.slope * confinement**material.exponent


@njit(cache=True, inline="always")
def _slide(
    major: float, minor: float, major_share: float, minor_share: float, material: Material
) -> tuple[float, float, float]:
    """Return along one flow direction: the new major and minor stress, and the change of the third.

    A share is 1 on a face of the yield surface, and 1/2 where two equal stresses split the flow.
    In terms of w = (s3 + tension) ** exponent the condition is convex, so Newton's method is monotone.
    """
    volumetric = material.lame * (material.dilatancy - 1)
    minor_rate = volumetric + 2 * material.shear * material.dilatancy * minor_share
    gap_rate = 2 * material.shear * (major_share + material.dilatancy * minor_share) / minor_rate
    drive = major - minor + gap_rate * (minor + material.tension)
    if drive <= 0:
        return -material.tension, -material.tension, math.inf
    slope, power = material.slope, 1 / material.exponent
    if power == 1:
        w = confinement = drive / (gap_rate + slope)
    else:
        w = 2 * drive / (slope + math.sqrt(slope * slope + 4 * gap_rate * drive))
        for _ in range(50):
            ratio = w ** (power - 1)
            step = (gap_rate * ratio * w + slope * w - drive) / (gap_rate * power * ratio + slope)
            w -= step
            if abs(step) < 1e-5 * w:
                break
        confinement = (drive - slope * w) / gap_rate
    new_minor = confinement - material.tension
    return new_minor + slope * w, new_minor, volumetric * (new_minor - minor) / minor_rate


@njit(cache=True, inline="always")
def return_to_surface(
    major: float, middle: float, minor: float, material: Material
) -> tuple[float, float, float]:
    """Bring sorted principal trial stresses (compression positive) back to a face, an edge or the apex."""
    high, low, change = _slide(major, minor, 1.0, 1.0, material)
    if low <= middle + change <= high:
        return high, middle + change, low
    if material.dilatancy * (major - middle) < middle - minor:  # The two larger stresses meet first.
        high, low, _ = _slide((major + middle) / 2, minor, 0.5, 1.0, material)
        return high, high, low
    high, low, _ = _slide(major, (middle + minor) / 2, 1.0, 0.5, material)
    return high, low, low


@njit(cache=True, inline="always")
def limit_plane_stress(
    xx: float, yy: float, zz: float, xy: float, material: Material
) -> tuple[float, float, float, float, float]:
    """The admissible stress for a trial stress whose z axis is principal, and 1 if it had to yield."""
    centre, half = -(xx + yy) / 2, (xx - yy) / 2
    radius = math.sqrt(half * half + xy * xy)
    high, low, axial = centre + radius, centre - radius, -zz
    if not yields(max(high, axial), min(low, axial), material):
        return xx, yy, zz, xy, 0.0
    if axial > high:
        axial, high, low = return_to_surface(axial, high, low, material)
    elif axial < low:
        high, low, axial = return_to_surface(high, low, axial, material)
    else:
        high, axial, low = return_to_surface(high, axial, low, material)
    shrink = (high - low) / (2 * radius) if radius > 0 else 0.0
    centre = -(high + low) / 2
    return centre + half * shrink, centre - half * shrink, -axial, xy * shrink, 1.0


@njit(cache=True, inline="always")
def limit_solid_stress(
    xx: float, yy: float, zz: float, xy: float, yz: float, zx: float, material: Material
) -> tuple[float, float, float, float, float, float, float]:
    """The same for any trial stress. The result shares its axes, so it is a quadratic in the deviator."""
    pressure = -(xx + yy + zz) / 3
    a, b, c = xx + pressure, yy + pressure, zz + pressure
    size = math.sqrt((a * a + b * b + c * c) / 6 + (xy * xy + yz * yz + zx * zx) / 3) + 1e-30
    # Where no Lode angle would yield, the principal stresses are not needed.
    if not yields(pressure + (2 * _ROOT_3 - 2) * size, pressure - 2 * size, material):
        return xx, yy, zz, xy, yz, zx, 0.0
    determinant = a * (b * c - yz * yz) - xy * (xy * c - 2 * yz * zx) - b * zx * zx
    cosine = math.cos(math.acos(min(max(determinant / (2 * size**3), -1.0), 1.0)) / 3)
    first = 2 * size * cosine
    second = size * (_ROOT_3 * math.sqrt(max(1 - cosine * cosine, 0.0)) - cosine)
    third = -first - second
    if not yields(pressure - third, pressure - first, material):
        return xx, yy, zz, xy, yz, zx, 0.0
    major, middle, minor = return_to_surface(pressure - third, pressure - second, pressure - first, material)
    upper = (middle - minor) / max(first - second, 1e-9 * size)
    lower = (major - middle) / max(second - third, 1e-9 * size)
    square = (upper - lower) / (first - third)
    linear, constant = upper + square * third, square * first * second - minor - upper * first
    return (
        constant + linear * a + square * (a * a + xy * xy + zx * zx),
        constant + linear * b + square * (b * b + xy * xy + yz * yz),
        constant + linear * c + square * (c * c + yz * yz + zx * zx),
        linear * xy + square * (yz * zx - c * xy),
        linear * yz + square * (xy * zx - a * yz),
        linear * zx + square * (xy * yz - b * zx),
        1.0,
    )
