"""How Gaussian densities are compared."""

import numpy as np

from conformance.kit import Case, Finding, Tolerance, at_most
from conformance.kit.judges import ROUNDING
from reference.arrays import Array

LIBRARY = (
    "scipy.stats.norm",
    "scipy.stats.Normal",
    "scipy.stats.multivariate_normal",
    "statistics.NormalDist",
    "sklearn.mixture.GaussianMixture",
    "torch.distributions.Normal",
    "torch.distributions.MultivariateNormal",
)
# Constants that people add to a variance and to a density, to keep them away from zero.
RIDGE = 1e-6
FLOOR = 1e-10
MAX_RIDGE_EFFECT = 0.01


def same_density(
    case: Case, observed: Array, expected: Array, exponents: Array, least_variance: float
) -> Finding:
    """Judge relative errors, so that the tails count as much as the peak.

    A relative error in the variance grows with the exponent, so it is divided by that.
    """
    tolerance = Tolerance(
        ROUNDING + min(RIDGE / least_variance, MAX_RIDGE_EFFECT),
        "single-precision rounding, or 1e-6 added to the variance, relative to density and exponent",
    )
    floor = 0.0 if (case.situation or "").endswith("extreme-tails") else FLOOR
    differences = np.maximum(np.abs(observed - expected) - floor, 0)
    errors = differences / np.maximum(np.abs(expected), np.finfo(float).tiny) / exponents
    return at_most(errors.max(), tolerance, "The density is wrong.", observed, expected)
