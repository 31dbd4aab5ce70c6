import numpy as np
import pytest

from springline.fem.body import Body
from springline.fem.element import quadrature
from springline.fem.material import elastic_material
from springline.simulation.mesh import ring_mesh
from springline.tunnel.outline import Outline


def test_a_uniform_strain_gives_hookes_stress_and_no_force_inside():
    mesh = ring_mesh(Outline("d", 1.0, 0.6), depth=4.0, lining=0, closed=False)
    stress = np.zeros((len(mesh.rock), 4, 4))
    body = Body(
        mesh.rock, quadrature(mesh.nodes, mesh.rock), elastic_material(modulus=7, poisson=0.35), stress
    )
    force = np.zeros(mesh.nodes.size)
    body.add_force((mesh.nodes @ [[0.3, 0.05], [0.2, -0.1]]).ravel(), force, commit=True)

    xx, yy, zz, xy = np.moveaxis(stress, -1, 0)
    assert (xx - 0.35 * (yy + zz)) / 7 == pytest.approx(0.3)
    assert (yy - 0.35 * (xx + zz)) / 7 == pytest.approx(-0.1)
    assert zz == pytest.approx(0.35 * (xx + yy))
    assert xy * 2 * 1.35 / 7 == pytest.approx(0.25)
    inner_corners = np.bincount(mesh.rock.ravel()) == 4
    assert inner_corners.sum() > 100
    assert np.abs(force.reshape(-1, 2)[inner_corners]).max() < 1e-10
