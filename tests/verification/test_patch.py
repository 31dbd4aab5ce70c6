import numpy as np
import pytest

from springline.fem.body import Body
from springline.fem.element import quadrature
from springline.fem.material import elastic_material
from springline.simulation.extrusion import Extrusion
from springline.simulation.mesh import ring_mesh
from springline.simulation.staged import DENSITY
from springline.tunnel.outline import Outline

GRADIENT = np.array([[0.3, 0.05, -0.07], [0.2, -0.1, 0.04], [0.01, 0.11, 0.15]])
COMPONENTS = ([0, 1, 2, 0, 1, 2], [0, 1, 2, 1, 2, 0])


@pytest.mark.parametrize("axes", [2, 3])
def test_a_uniform_strain_gives_hookes_stress_and_no_force_inside(axes):
    mesh = ring_mesh(Outline("d", 1.0, 0.6), DENSITY, depth=4.0, lining=0, closed=False)
    nodes, cells = mesh.nodes, np.concatenate([mesh.core, mesh.rock], axis=1).reshape(-1, 8)
    if axes == 3:
        solid = Extrusion.of(mesh, np.array([0, 0.3, 1.1, 1.5]))
        nodes, cells = solid.nodes, solid.bricks(cells).reshape(-1, 20)
    body = Body(cells, quadrature(nodes, cells), elastic_material(modulus=7, poisson=0.35))
    force = np.zeros(nodes.size)
    body.add_force((nodes @ GRADIENT[:axes, :axes]).ravel(), force, commit=True)

    strain = np.pad((GRADIENT + GRADIENT.T)[:axes, :axes] / 2, (0, 3 - axes))
    stress = 7 / 1.35 * (strain + 0.35 / 0.3 * np.trace(strain) * np.eye(3))
    assert np.abs(body.state[..., :-1] - stress[COMPONENTS][: 2 * axes]).max() < 1e-9
    inside = (np.bincount(cells.ravel(), minlength=len(nodes)) == 2**axes) & (nodes[:, 0] > 0)
    assert inside.sum() > 100
    assert np.abs(force.reshape(-1, axes)[inside]).max() < 1e-10
