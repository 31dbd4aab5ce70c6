"""The error must fall with the element size at the rate that theory gives."""

import numpy as np

from springline.fem.banded import factorise_band
from springline.fem.body import Body
from springline.fem.element import quadrature
from springline.fem.equilibrium import Structure, equilibrate
from springline.fem.material import elastic_material
from springline.simulation.mesh import FARTHEST_BOUNDARY, Density, ring_mesh
from springline.tunnel.outline import Outline

POISSON = 0.32


def kirsch(points, k):
    """The displacement from opening a unit circle, under a unit vertical stress and with a unit modulus."""
    radius, angle = np.hypot(*points.T), np.arctan2(points[:, 1], points[:, 0])
    oval = (1 - k) * (4 * (1 - POISSON) - radius**-2) * np.cos(2 * angle)
    radial, around = oval - (1 + k), -(1 - k) * (2 * (1 - 2 * POISSON) + radius**-2) * np.sin(2 * angle)
    moved = (radial + 1j * around) * np.exp(1j * angle) * (1 + POISSON) / (2 * radius)
    return np.c_[moved.real, moved.imag]


def wall_error(size, material, exact, k):
    """With the exact displacement on the outer boundary, so that only the elements are to blame."""
    density = Density(circle=size, arch=0, wall=0, floor=0, packing=1, rings=size)
    mesh = ring_mesh(Outline("circle", 1.0, 1.0), density, depth=np.inf, lining=0, closed=False)
    cells = mesh.rock.reshape(-1, 8)
    body = Body(cells, quadrature(mesh.nodes, cells), material)
    body.state[..., :3] = [-k, -1, -k]
    structure = Structure([body], factorise_band([body], mesh.fixed))
    moved = (exact(mesh.nodes) * (np.hypot(*mesh.nodes.T) > 0.9 * FARTHEST_BOUNDARY)[:, None]).ravel()
    moved = equilibrate(structure, 0 * moved, moved * mesh.fixed.ravel(), tolerance=1e-8, limit=1e3)
    return np.abs(moved.reshape(-1, 2) - exact(mesh.nodes))[mesh.wall].max()


def test_kirsch_converges_at_third_order_or_better():
    material = elastic_material(modulus=1.0, poisson=POISSON)
    errors = [wall_error(size, material, lambda at: kirsch(at, 0.6), 0.6) for size in (8, 16, 32)]
    rates = -np.diff(np.log2(errors))
    print("errors", errors, "rates", rates)
    assert rates.min() > 2.8
    assert errors[-1] < 1e-3


def test_a_plastic_circle_converges_faster_than_first_order():
    """Salençon's solution for friction and dilation of 30°. The kink at the zone's edge limits the rate."""
    tension, poisson = 0.4, 0.45
    plastic = np.sqrt((1 + tension) / (2 * tension))
    inner = (2 * poisson - 1) * (1 + tension) + (1 - poisson) * 4 / 3 * tension * plastic**6
    wall = (1 + poisson) * (inner + ((1 - poisson) * 10 / 6 - poisson) * tension)
    outer = (1 + poisson) * (1 + tension) / 2 * plastic**2

    def exact(points):
        radius = np.hypot(*points.T)[:, None]
        return -points / radius * np.where(radius < 1.0001, wall, outer / radius)

    material = elastic_material(modulus=1.0, poisson=poisson)._replace(
        slope=2.0, tension=tension, dilatancy=3.0
    )
    errors = [wall_error(size, material, exact, 1.0) / wall for size in (8, 16, 32, 64)]
    rate = np.log2(errors[0] / errors[-1]) / 3
    print("errors", errors, "rate", rate)
    assert rate > 1.5
    assert errors[-1] < 1e-3
