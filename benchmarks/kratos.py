"""An unlined Mohr-Coulomb tunnel under uniform stress, dug round by round in Kratos GeoMechanics.

It uses a quasi-Newton strategy on one sparse LU per round, which is much quicker there than Newton's method.
"""

import json
import time
from collections.abc import Iterator
from typing import Any

import KratosMultiphysics as km
import KratosMultiphysics.GeoMechanicsApplication as geo
import KratosMultiphysics.LinearSolversApplication
import numpy as np
from KratosMultiphysics.GeoMechanicsApplication.geomechanics_U_Pw_solver import UPwSolver
from KratosMultiphysics.python_linear_solver_factory import ConstructSolver

from springline.core.arrays import Array
from springline.simulation.problem import Problem

_NODE_ORDER = [0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 16, 17, 18, 19, 12, 13, 14, 15]
_AXES = (km.DISPLACEMENT_X, km.DISPLACEMENT_Y, km.DISPLACEMENT_Z)
_named = km.KratosGlobals.GetVariable


def _settings(**values: object) -> Any:
    return km.Parameters(json.dumps(values))


def dig(
    problem: Problem, nodes_m: Array, bricks: Array, fixed: Array, dug_in: Array
) -> Iterator[tuple[Array, float]]:
    """After each round, the displacement (m) and its seconds. `dug_in` is each brick's round, or infinity."""
    km.Logger.GetDefaultOutput().SetSeverity(km.Logger.Severity.WARNING)
    start, model = time.process_time(), km.Model()
    part = _model_part(model, nodes_m, fixed)
    rock = _rock(part, problem)
    elements = [
        part.CreateNewElement("SmallStrainUPwDiffOrderElement3D20N", number, (brick + 1).tolist(), rock)
        for number, brick in enumerate(bricks[:, _NODE_ORDER], 1)
    ]
    stress = _settings(model_part_name="ground", value=[-float(problem.stress_mpa)] * 3 + [0.0] * 3)
    geo.ApplyInitialUniformStressField(part, stress).ExecuteInitialize()  # Ignored after Initialize().
    strategy = _strategy(part)
    for number in np.unique(dug_in[np.isfinite(dug_in)]):
        part.CloneTimeStep(float(number))
        part.ProcessInfo[km.STEP] = int(number)
        for index in np.flatnonzero(dug_in == number):
            elements[index].Set(km.ACTIVE, False)
        for node in np.setdiff1d(bricks[dug_in == number], bricks[dug_in > number]):
            for axis in _AXES:
                part.Nodes[int(node) + 1].Fix(axis)
        strategy.InitializeSolutionStep()
        strategy.Predict()
        if not strategy.SolveSolutionStep():
            raise RuntimeError(f"Kratos did not converge in round {number:g}.")
        strategy.FinalizeSolutionStep()
        seconds = time.process_time() - start
        yield np.array([node.GetSolutionStepValue(km.DISPLACEMENT) for node in part.Nodes]), seconds
        start = time.process_time()


def _model_part(model: Any, nodes_m: Array, fixed: Array) -> Any:
    UPwSolver(model, _settings(model_part_name="ground", domain_size=3)).AddVariables()
    part, variables = model["ground"], km.VariableUtils()
    part.SetBufferSize(2)
    nodes = [part.CreateNewNode(number, *place) for number, place in enumerate(nodes_m, 1)]
    for axis, name in zip(_AXES, "XYZ", strict=True):
        variables.AddDof(axis, _named(f"REACTION_{name}"), part)
    variables.AddDof(km.WATER_PRESSURE, km.REACTION_WATER_PRESSURE, part)
    variables.ApplyFixity(km.WATER_PRESSURE, True, part.Nodes)
    for node, axis in np.argwhere(fixed):
        nodes[node].Fix(_AXES[axis])
    for name in ("VELOCITY_COEFFICIENT", "DT_PRESSURE_COEFFICIENT", "TIME_UNIT_CONVERTER", "DELTA_TIME"):
        part.ProcessInfo[_named(name)] = 1.0
    return part


def _rock(part: Any, problem: Problem) -> Any:
    ours = {"YOUNG_MODULUS": "modulus_mpa", "POISSON_RATIO": "poisson", "GEO_COHESION": "cohesion_mpa"}
    ours |= {"GEO_FRICTION_ANGLE": "friction_deg", "GEO_DILATANCY_ANGLE": "dilation_deg"}
    values: dict[str, object] = {theirs: float(problem[name]) for theirs, name in ours.items()}
    values |= {"GEO_ENABLE_TENSION_CUT_OFF": False, "DENSITY_SOLID": 0.0, "DENSITY_WATER": 0.0}
    # The element is coupled, so it wants a pore fluid, although its pressure is held at zero.
    values |= {"GEO_DRAINAGE_TYPE": "CONSTANT_PW_FIELD", "RETENTION_LAW": "SaturatedLaw", "POROSITY": 0.1}
    fluid = ["BULK_MODULUS_SOLID", "BULK_MODULUS_FLUID", "DYNAMIC_VISCOSITY", "BIOT_COEFFICIENT"]
    values |= dict.fromkeys([*fluid, "SATURATED_SATURATION"], 1.0)
    values |= {f"PERMEABILITY_{pair}": 0.0 for pair in ("XX", "YY", "ZZ", "XY", "YZ", "ZX")}
    rock = part.CreateNewProperties(1)
    for name, value in values.items():
        rock.SetValue(_named(name), value)
    rock.SetValue(km.CONSTITUTIVE_LAW, km.KratosGlobals.GetConstitutiveLaw("GeoMohrCoulombLaw3D").Clone())
    return rock


def _strategy(part: Any) -> Any:
    builder = km.ResidualBasedEliminationBuilderAndSolver(
        ConstructSolver(_settings(solver_type="LinearSolversApplication.sparse_lu"))
    )
    criterion = km.ResidualCriteria(1e-3, 1e-10)
    criterion.SetEchoLevel(0)
    settings = _settings(
        quasi_newton_type="lbfgs", quasi_newton_restart_interval=100, quasi_newton_max_rank=10
    )
    strategy = geo.GeoMechanicsQuasiNewtonStrategy(
        part, geo.GeoStaticScheme(), criterion, builder, settings, 300, False, True, False
    )
    strategy.SetEchoLevel(0)
    strategy.Initialize()
    return strategy
