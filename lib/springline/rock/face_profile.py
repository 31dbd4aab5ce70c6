"""How displacement builds up as the face passes (Vlachopoulos and Diederichs, 2009)."""

import numpy as np

from springline.core.arrays import Numbers


def decay_length(plastic_radius: Numbers) -> Numbers:
    """The distance behind the face, in radii, over which the movement still to come falls by e."""
    return plastic_radius / 1.5


def face_share(distance: Numbers, *, plastic_radius: Numbers) -> Numbers:
    """The share of an unlined tunnel's final displacement at `distance` behind the face.

    Both lengths are in tunnel radii. With u0 = exp(-0.15 Rp) / 3, the share is u0 exp(x) ahead of the
    face and 1 - (1 - u0) exp(-1.5 x / Rp) behind it.
    """
    at_face = np.exp(-0.15 * plastic_radius) / 3
    behind = 1 - (1 - at_face) * np.exp(-np.maximum(distance, 0) / decay_length(plastic_radius))
    return behind * np.exp(np.minimum(distance, 0))
