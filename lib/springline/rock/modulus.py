"""The rock mass modulus of Hoek and Diederichs (2006)."""

import numpy as np

from springline.core.arrays import Numbers


def modulus_from_gsi(
    gsi: Numbers, *, disturbance: Numbers = 0.0, intact_modulus_mpa: Numbers | None = None
) -> Numbers:
    """The modulus in MPa. Without an intact modulus, the simplified form applies."""
    if intact_modulus_mpa is None:
        return 1e5 * (1 - disturbance / 2) / (1 + np.exp((75 + 25 * disturbance - gsi) / 11))
    share = (1 - disturbance / 2) / (1 + np.exp((60 + 15 * disturbance - gsi) / 11))
    return intact_modulus_mpa * (0.02 + share)


def gsi_from_modulus(
    modulus_mpa: Numbers, *, disturbance: Numbers = 0.0, intact_modulus_mpa: Numbers | None = None
) -> Numbers:
    """The inverse of `modulus_from_gsi`, kept within 0 to 100."""
    low: Numbers = 0.0
    high: Numbers = 100.0
    for _ in range(30):
        gsi = (low + high) / 2
        soft = (
            modulus_from_gsi(gsi, disturbance=disturbance, intact_modulus_mpa=intact_modulus_mpa)
            < modulus_mpa
        )
        low, high = np.where(soft, gsi, low), np.where(soft, high, gsi)
    return (low + high) / 2
