"""The logistic function, which turns log-odds into a probability."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, require


def sigmoid(z: ArrayLike) -> Array:
    """Return σ(z) = 1 / (1 + e⁻ᶻ), entry by entry.

    For z < 0 it is written as eᶻ / (1 + eᶻ), so that no exponential can overflow.

    >>> sigmoid([0.0, np.log(3)]).round(12).tolist()
    [0.5, 0.75]
    """
    z = np.asarray(z, dtype=float)
    require(not np.isnan(z).any(), "z contains NaN")
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))
