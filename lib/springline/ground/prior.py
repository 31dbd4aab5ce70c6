"""What is held fixed and what is estimated, from a drive's tunnel file."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr
from scipy.stats import qmc

from springline.core.arrays import Array, Numbers
from springline.rock.modulus import gsi_from_modulus
from springline.rock.strength import equivalent_mohr_coulomb
from springline.simulation.problem import Problem
from springline.tunnel.description import Tunnel, Value

_ALWAYS: dict[str, Value] = {"k": (0.4, 3.0), "poisson": (0.2, 0.35)}
_GSI: dict[str, Value] = {"gsi": (10.0, 100.0)}
_HOEK_BROWN: dict[str, Value] = {"ucs_mpa": (5.0, 200.0), "mi": (5.0, 32.0)}
_MOHR_COULOMB: dict[str, Value] = {"cohesion_mpa": (0.05, 3.0), "friction_deg": (20.0, 50.0)}
_BY_RATIO = {
    "k",
    "ucs_mpa",
    "mi",
    "cohesion_mpa",
    "modulus_mpa",
    "intact_modulus_mpa",
    "shotcrete_modulus_mpa",
}


@dataclass(frozen=True)
class Prior:
    """Each free parameter is uniform over its range. Strengths, moduli and K are uniform in the logarithm."""

    free: dict[str, tuple[float, float]]

    @classmethod
    def of(cls, tunnel: Tunnel) -> "Prior":
        given = tunnel.parameters()
        if given.keys() & _MOHR_COULOMB.keys():
            wide = _ALWAYS | _MOHR_COULOMB | ({} if "modulus_mpa" in given else _GSI)
        else:
            wide = _ALWAYS | _HOEK_BROWN | _GSI
        return cls({name: value for name, value in (wide | given).items() if isinstance(value, tuple)})

    def values(self, normal: Array) -> dict[str, Array]:
        """Parameters from standard normal coordinates, one column each."""
        values = {}
        for (name, (low, high)), share in zip(self.free.items(), ndtr(normal.T), strict=True):
            values[name] = low * (high / low) ** share if name in _BY_RATIO else low + (high - low) * share
        return values


def quasi_normal(prior: Prior, count: int) -> Array:
    """Evenly spread samples of the prior, in its standard normal coordinates."""
    return qmc.MultivariateNormalQMC(np.zeros(len(prior.free) + 1), seed=1).random(count)[:, 1:]


def reported(problem: Problem) -> dict[str, Numbers]:
    """The parameters of both rock families. Those of the family not in use are equivalent values."""
    values = dict(problem.values)
    if "modulus_mpa" in values and "cohesion_mpa" in values:
        intact = values.get("intact_modulus_mpa")
        values["gsi"] = gsi_from_modulus(
            values["modulus_mpa"], disturbance=problem["disturbance"], intact_modulus_mpa=intact
        )
    if "cohesion_mpa" not in values and problem.strength is not None:
        stress = problem.stress_mpa * np.maximum(problem["k"], 1)
        values["cohesion_mpa"], values["friction_deg"] = equivalent_mohr_coulomb(
            problem.strength, ucs_mpa=values["ucs_mpa"], stress_mpa=stress
        )
    return values | {"modulus_mpa": problem.modulus_mpa}
