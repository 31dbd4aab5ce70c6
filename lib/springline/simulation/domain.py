"""The cases that the 2D surrogate is trained on, and the inputs that it sees."""

import math

import numpy as np

from springline.core.arrays import Array, Numbers
from springline.simulation.groups import Groups
from springline.simulation.problem import Problem
from springline.tunnel.description import Profile
from springline.tunnel.outline import Shape

MAX_PLASTIC_RADIUS = 8.0
DIMENSIONS, STAGED_DIMENSIONS = 23, 29
_STRONG = 30.0  # Rock this many times stronger than the stress is elastic for every purpose.


def design_point(unit: Array) -> Problem:
    """The tunnel at one point of the unit cube. Every branch uses its own coordinates."""
    shape: Shape = "circle" if unit[0] < 0.24 else "d" if unit[0] < 0.62 else "horseshoe"
    aspect = {"circle": 1.0, "d": _between(unit[1], 0.52, 1.3), "horseshoe": _between(unit[1], 0.52, 0.98)}[
        shape
    ]
    width = _log_between(unit[2], 3, 20)
    values = _stress(unit[3:6], width) | _rock(unit[6:16]) | _support(unit[16:22])
    return Problem(Profile(shape=shape, width_m=width, height_m=aspect * width), values, bool(unit[22] < 0.5))


def staged_point(unit: Array) -> Problem:
    """The same, with a bench and bolts for the 3D model. Sets are only a stiffer lining."""
    plane, extra = design_point(unit), unit[DIMENSIONS:]
    values = {name: value for name, value in plane.values.items() if name != "relaxation"}
    if extra[0] < 0.4:
        values["bench_height_m"] = _between(extra[1], 0.2, 0.55) * plane.profile.height_m
        values["bench_length_m"] = _log_between(extra[2], 0.5, 10) * plane.profile.width_m
    if extra[3] < 0.5:
        values["bolt_length_m"] = _between(extra[4], 0.2, 0.8) * plane.profile.width_m
        values["bolt_spacing_m"] = _log_between(extra[5], 0.7, 2.5)
    return Problem(plane.profile, values, plane.closed_invert)


def _stress(unit: Array, width: float) -> dict[str, float]:
    k = {"k": _log_between(unit[0], 0.3, 3.3)}
    if unit[1] < 0.15:
        return k | {"vertical_mpa": _log_between(unit[2], 0.5, 50)}
    return k | {"cover_m": _log_between(unit[2] ** 0.8, 0.2 * width, 2000)}


def _rock(unit: Array) -> dict[str, float]:
    gsi = _between(unit[1] ** 1.3, 5, 100)
    values = {"gsi": gsi, "poisson": _between(unit[2], 0.1, 0.46)}
    if unit[3] < 0.6:
        values["intact_modulus_mpa"] = _log_between(unit[4], 1500, 90_000)
    dilation = 0.0 if unit[5] < 0.45 else _between(unit[6], 0, 15 if unit[5] < 0.85 else 40)
    if unit[0] < 0.68:
        disturbance = max(0.0, _between(unit[9], -2, 0.9))
        ucs, mi = _log_between(unit[7], 2, 280), _log_between(unit[8], 4, 35)
        return values | {"ucs_mpa": ucs, "mi": mi, "disturbance": disturbance, "dilation_deg": dilation}
    if unit[0] < 0.96:
        cohesion, friction = _log_between(unit[7], 0.03, 10), _between(unit[8], 10, 55)
        return values | {
            "cohesion_mpa": cohesion,
            "friction_deg": friction,
            "dilation_deg": min(dilation, friction),
        }
    return values


def _support(unit: Array) -> dict[str, float]:
    round_length = _between(unit[0], 0.5, 5)
    values = {
        "round_length_m": round_length,
        "unsupported_span_m": round_length * _log_between(unit[1] ** 1.5, 0.6, 4),
        "shotcrete_thickness_m": 0.0 if unit[2] < 0.27 else _log_between(unit[3], 0.02, 0.45),
        "shotcrete_modulus_mpa": _log_between(unit[4], 3000, 35_000),
    }
    return values | ({"relaxation": unit[5] / 0.15} if unit[5] < 0.15 else {})


def _between(share: float, low: float, high: float) -> float:
    return float(low + share * (high - low))


def _log_between(share: float, low: float, high: float) -> float:
    return math.exp(_between(share, math.log(low), math.log(high)))


def in_design(groups: Groups) -> Array:
    return np.logical_and(groups.holds_initial_stress, groups.unlined_radius <= MAX_PLASTIC_RADIUS)


def features(groups: Groups) -> dict[str, Numbers]:
    """The network's inputs: the groups themselves, and what the closed form makes of them."""
    strength, lined = groups.strength, np.asarray(groups.lining_thickness) > 0
    strong = np.minimum(strength.at(0.0), _STRONG)
    weakness = 1 - strong / _STRONG
    return {
        "is_circle": float(groups.outline.shape == "circle"),
        "is_d": float(groups.outline.shape == "d"),
        "drop": groups.outline.drop,
        "root_inverse_depth": np.sqrt(groups.inverse_depth),
        "log_k": np.log(groups.k),
        "poisson": groups.poisson,
        "log_unconfined_strength": np.log(strong),
        "log_lightly_confined_strength": np.log(np.minimum(strength.at(0.05), _STRONG)),
        "log_confined_strength": np.log(np.minimum(strength.at(1.0), _STRONG)),
        "log_tensile_limit": np.log(np.minimum(strength.tension, 3.0)),
        "curvature": (1 - strength.exponent) * weakness,
        "log_dilatancy": np.log(groups.dilatancy) * weakness,
        "initial_stress_use": np.abs(1 - groups.k) / strength.at(np.minimum(groups.k, 1)),
        "log_plastic_radius": np.log(groups.unlined_radius),
        "log_lined_plastic_radius": np.log(groups.lined_radius),
        "root_lining_thickness": np.sqrt(groups.lining_thickness),
        "log_lining_stiffness": np.log(groups.lining_stiffness + 0.01),
        "closed_invert": lined * float(groups.closed_invert),
        "relaxation": groups.relaxation,
        "log_unreleased": np.log(1.002 - groups.relaxation),
        "log_lining_pressure": np.log(groups.lining_pressure + 0.002),
    }
