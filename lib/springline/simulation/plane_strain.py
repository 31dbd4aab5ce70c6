"""The 2D model: release part of the stress on the opening, place the lining, release the rest."""

import math
from itertools import pairwise

import numpy as np

from springline.core.arrays import Array
from springline.core.errors import CollapseError
from springline.fem.body import Body
from springline.fem.element import quadrature
from springline.fem.equilibrium import Structure, equilibrate
from springline.fem.material import elastic_material
from springline.simulation.groups import LINING_POISSON, STATIONS, Groups
from springline.simulation.mesh import Mesh, ring_mesh

SOLVER_VERSION = 1  # Raise it when results change: weights and campaigns of another version are refused.
TOLERANCE = 1e-4  # out-of-balance force over the excavation load; ten times more on the way there
STEPS = 8
RUNAWAY = 25  # Past this many times the closed form's displacement, the opening has collapsed.


def solve(groups: Groups, *, refinement: float = 1) -> Array:
    """Displacement (stage, station, axis), before and after the lining goes in, to the right and up."""
    if not groups.holds_initial_stress:
        raise CollapseError("The rock is too weak to carry the stress given by k, even before excavation.")
    mesh = ring_mesh(
        groups.outline,
        depth=1 / float(groups.inverse_depth) if groups.inverse_depth else math.inf,
        lining=float(groups.lining_thickness),
        closed=groups.closed_invert,
        refinement=refinement,
    )
    rock = _rock(groups, mesh)
    structure = Structure([rock], mesh.fixed)
    initial = structure.force(np.zeros(mesh.nodes.size))
    core = _core_force(initial, rock, mesh, float(groups.inverse_depth))
    tolerance = TOLERANCE * math.sqrt(core @ structure.elastic_step(core))

    limit = RUNAWAY * float(groups.unlined_scale)
    moved = np.zeros((2, mesh.nodes.size))
    rate = structure.elastic_step(-core)
    for stage, shares in enumerate(_load_steps(float(groups.relaxation), refinement)):
        if stage and len(mesh.lining):
            structure = Structure([rock, _lining(groups, mesh)], mesh.fixed)
            rate = structure.elastic_step(-core)
        for start, end in pairwise(shares):
            step = equilibrate(
                structure,
                initial - end * core,
                rate * (end - start),
                tolerance=tolerance if end == shares[-1] else 10 * tolerance,
                limit=limit - np.abs(moved.sum(axis=0)).max(),
            )
            moved[stage] += step
            rate = step / (end - start)
    return _at_stations(moved.reshape(2, -1, 2)[:, mesh.wall], mesh.stations)


def _load_steps(relaxation: float, refinement: float) -> list[Array]:
    """The released shares of each stage. Steps shrink towards the end, where the plastic zone grows."""
    marks = 1 - np.sqrt([1, 1 - relaxation, 0])
    counts = np.ceil(np.diff(marks) * STEPS * refinement).astype(int)
    return [1 - (1 - np.linspace(marks[i], marks[i + 1], counts[i] + 1)) ** 2 for i in range(2)]


def _rock(groups: Groups, mesh: Mesh) -> Body:
    points = quadrature(mesh.nodes, mesh.rock)
    vertical = 1 - groups.inverse_depth * points.positions[..., 1]
    material = elastic_material(modulus=1.0, poisson=float(groups.poisson))._replace(
        slope=float(groups.strength.slope),
        tension=float(groups.strength.tension),
        exponent=float(groups.strength.exponent),
        dilatancy=float(groups.dilatancy),
    )
    return Body(mesh.rock, points, material, -vertical[..., None] * np.array([groups.k, 1, groups.k, 0]))


def _lining(groups: Groups, mesh: Mesh) -> Body:
    material = elastic_material(modulus=float(groups.lining_modulus), poisson=LINING_POISSON)
    return Body(
        mesh.lining, quadrature(mesh.nodes, mesh.lining), material, np.zeros((len(mesh.lining), 4, 4))
    )


def _core_force(initial: Array, rock: Body, mesh: Mesh, unit_weight: float) -> Array:
    """What the unexcavated core exerts on the wall: the wall nodes' force that weight does not explain."""
    force = np.zeros(mesh.nodes.shape)
    force[mesh.wall] = initial.reshape(-1, 2)[mesh.wall]
    force[mesh.wall, 1] += unit_weight * rock.nodal_volumes(len(force))[mesh.wall]
    return force.ravel()


def _at_stations(moved: Array, stations: Array) -> Array:
    curves = [[np.interp(STATIONS, stations, axis) for axis in stage.T] for stage in moved]
    return np.array(curves).transpose(0, 2, 1)
