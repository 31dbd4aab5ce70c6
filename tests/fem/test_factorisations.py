"""Both factorisations against the force that the same bodies give back."""

import numpy as np

from cases import lined_case
from springline.fem.banded import factorise_band
from springline.fem.element import quadrature
from springline.fem.equilibrium import Structure
from springline.simulation.ground_model import lining_body, section_mesh
from springline.simulation.heading import Heading
from springline.simulation.plane_strain import DENSITY
from springline.simulation.problem import Problem
from springline.simulation.staged import layout

PROBLEM = Problem.of(lined_case(gsi=40, ucs_mpa=None, mi=None, bench_height_m=3, bench_length_m=9))


def share_left(structure, size):
    """The energy that one solve leaves of a random load, over the load's own."""
    still = structure.force(np.zeros(size))
    load = structure.force(structure.elastic_step(np.random.default_rng(1).normal(0, 1e-4, size))) - still
    step = structure.elastic_step(load)
    left = load + still - structure.force(step)
    return np.sqrt(left @ structure.elastic_step(left) / (load @ step))


def test_the_band():
    mesh = section_mesh(PROBLEM.groups, DENSITY.refined(0.45))
    cells = mesh.rock.reshape(-1, 8)
    bodies = [lining_body(PROBLEM.groups, cells, quadrature(mesh.nodes, cells))]
    assert share_left(Structure(bodies, factorise_band(bodies, mesh.fixed)), mesh.nodes.size) < 1e-4


def test_the_fronts():
    heading = Heading.of(PROBLEM.groups, PROBLEM.staging, *layout(PROBLEM.groups, PROBLEM.staging, 0.6))
    assert share_left(heading.factorised(), heading.load.size) < 0.01
