"""The density of a Gaussian in one dimension."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_finite, require


def gaussian_pdf(x: ArrayLike, mean: float, variance: float) -> Array:
    """Return N(x | μ, σ²) = exp(-(x - μ)² / 2σ²) / √(2πσ²), at one x or at each of many.

    The last argument is σ², not σ. With σ² = 1 / 2π the normaliser is 1, so the density is 1
    at the mean, and exp(-π) one unit away:

    >>> gaussian_pdf([3.0, 4.0], mean=3.0, variance=1 / (2 * np.pi)).round(4).tolist()
    [1.0, 0.0432]
    """
    require(0 < variance < np.inf, "the variance must be positive and finite")
    deviation = as_finite(x, "x") - as_finite(mean, "mean")
    exponent = -(deviation**2) / (2 * variance)
    normaliser = np.sqrt(2 * np.pi * variance)
    return np.exp(exponent) / normaliser
