"""Linear elasticity with one perfectly plastic yield law.

With compression positive, the rock yields when  s1 - s3 = slope * (s3 + tension) ** exponent.
That is generalised Hoek-Brown, and with an exponent of 1 it is Mohr-Coulomb. Flow follows the
potential  s1 - dilatancy * s3.
"""

import math
from typing import NamedTuple

from numba import njit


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
    if change == math.inf:
        return high, high, high
    if middle + change > high:
        high, low, _ = _slide((major + middle) / 2, minor, 0.5, 1.0, material)
        return high, high, low
    if middle + change < low:
        high, low, _ = _slide(major, (middle + minor) / 2, 1.0, 0.5, material)
        return high, low, low
    return high, middle + change, low


@njit(cache=True, inline="always")
def limit_plane_stress(
    xx: float, yy: float, zz: float, xy: float, material: Material
) -> tuple[float, float, float, float]:
    """The admissible stress for a trial stress whose z axis is principal."""
    centre, half = -(xx + yy) / 2, (xx - yy) / 2
    radius = math.sqrt(half * half + xy * xy)
    high, low, axial = centre + radius, centre - radius, -zz
    if not yields(max(high, axial), min(low, axial), material):
        return xx, yy, zz, xy
    if axial > high:
        axial, high, low = return_to_surface(axial, high, low, material)
    elif axial < low:
        high, low, axial = return_to_surface(high, low, axial, material)
    else:
        high, axial, low = return_to_surface(high, axial, low, material)
    shrink = (high - low) / (2 * radius) if radius > 0 else 0.0
    centre = -(high + low) / 2
    return centre + half * shrink, centre - half * shrink, -axial, xy * shrink
