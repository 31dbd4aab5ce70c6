"""What the 2D and 3D models share: mesh and bodies from the groups, and results from the state."""

import math
from dataclasses import dataclass

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import CollapseError, InputError
from springline.fem.body import XX, XY, YIELDED, YY, Body
from springline.fem.element import Quadrature
from springline.fem.material import elastic_material
from springline.simulation.groups import LINING_POISSON, STATIONS, Groups
from springline.simulation.mesh import Density, Mesh, ring_mesh
from springline.tunnel.outline import FOOT

RUNAWAY = 25  # Past this many times the closed form's displacement, the opening has collapsed.
_LEAST_COVER = 0.02


@dataclass(frozen=True)
class FinalState:
    """At each of the STATIONS, far behind the face. The lining's `thrust` is positive in compression."""

    plastic_depth: Array
    thrust: Array


def section_mesh(groups: Groups, density: Density, bench: float | None = None) -> Mesh:
    if not groups.holds_initial_stress:
        raise CollapseError("The rock is too weak to carry the stress given by k, even before excavation.")
    depth = 1 / float(groups.inverse_depth) if groups.inverse_depth else math.inf
    if depth < 1 + 2 * _LEAST_COVER - 1e-9:
        raise InputError(f"cover_m: the solvers need at least {_LEAST_COVER:.0%} of width_m.")
    lining = float(groups.lining_thickness)
    return ring_mesh(
        groups.outline, density, depth=depth, lining=lining, closed=groups.closed_invert, bench=bench
    )


def rock_body(groups: Groups, elements: Array, points: Quadrature) -> Body:
    """Under its initial stress."""
    material = elastic_material(modulus=1.0, poisson=float(groups.poisson))._replace(
        slope=float(groups.strength.slope),
        tension=float(groups.strength.tension),
        exponent=float(groups.strength.exponent),
        dilatancy=float(groups.dilatancy),
    )
    body = Body(elements, points, material)
    body.state[..., :3] = (groups.inverse_depth * points.positions[..., [1]] - 1) * [groups.k, 1, groups.k]
    return body


def lining_body(groups: Groups, elements: Array, points: Quadrature) -> Body:
    return Body(
        elements, points, elastic_material(modulus=float(groups.lining_modulus), poisson=LINING_POISSON)
    )


def bolt_confinement(groups: Groups, mesh: Mesh) -> Array:
    """(around, outwards): the bolts' pressure, times the share of each element within their reach.

    They stand in the arch and the walls, and round a closed invert too.
    """
    depths = _ring_depths(mesh)
    share = ((groups.bolt_length - depths[:, :-1]) / np.diff(depths)).clip(0, 1)
    return groups.bolt_pressure * share * ((mesh.path[1::2, None] < 1) | groups.closed_invert)


def _wall_chords(mesh: Mesh) -> Array:
    """(around, axis): along each element's side on the wall."""
    return mesh.nodes[mesh.wall[2::2]] - mesh.nodes[mesh.wall[:-2:2]]


def _ring_depths(mesh: Mesh) -> Array:
    """(around, edge): how far each ring's edge lies from the wall."""
    middles = mesh.nodes[np.c_[mesh.rock[:, :1, 4], mesh.rock[..., 6]]]
    along = _wall_chords(mesh)
    normal = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
    return ((middles - middles[:, :1]) * normal[:, None]).sum(axis=2)


def at_stations(mesh: Mesh, on_wall: Array) -> Array:
    """From values (..., wall node, axis) to (..., station, axis)."""
    nodes = np.arange(len(mesh.path))
    place = np.interp(mesh.outline.path(STATIONS), mesh.path, nodes)
    return np.maximum(1 - np.abs(place[:, None] - nodes), 0) @ on_wall


def final_state(groups: Groups, mesh: Mesh, rock: Array, lining: Array) -> FinalState:
    """From the states (element, point, value) of one cross-section."""
    wanted, middles, around = mesh.outline.path(STATIONS), mesh.path[1::2], len(mesh.lining)
    yielded = rock[..., YIELDED].reshape(*mesh.rock.shape[:2], -1).mean(axis=2)
    depth = np.interp(wanted, middles, (yielded * np.diff(_ring_depths(mesh))).sum(axis=1))
    x, y = _wall_chords(mesh)[:around].T
    stress = lining.mean(axis=1)
    hoop = (stress[:, XX] * x * x + stress[:, YY] * y * y + 2 * stress[:, XY] * x * y) / (x * x + y * y)
    thrust = np.interp(wanted, middles[:around], -hoop * groups.lining_thickness) if around else 0 * STATIONS
    return FinalState(depth, thrust * ((STATIONS < FOOT) | groups.closed_invert))
