"""Two Gaussian classes with a shared covariance have a logistic posterior."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_vector, require
from reference.probability.multivariate_gaussian_pdf import as_covariance


def logistic_parameters(
    mean_0: ArrayLike, mean_1: ArrayLike, covariance: ArrayLike, prior_1: float = 0.5
) -> tuple[Array, float]:
    """Return the (w, b) for which P(class 1 | x) = sigmoid(w·x + b).

    The quadratic terms cancel in the log-odds, which leaves

        w = Σ⁻¹(μ₁ - μ₀)        b = -½ (μ₁ + μ₀)·w + ln(π₁ / π₀)

    Equally likely classes at 1 and 5 meet at -b / w = 3:

    >>> w, b = logistic_parameters([1], [5], [[2]])
    >>> w.tolist(), b
    ([2.0], -6.0)
    """
    covariance = as_covariance(covariance)
    mean_0 = as_vector(mean_0, "mean_0", length=len(covariance))
    mean_1 = as_vector(mean_1, "mean_1", length=len(covariance))
    require(0 < prior_1 < 1, "prior_1 must lie strictly between 0 and 1")
    w = np.linalg.solve(covariance, mean_1 - mean_0)
    return w, float(-0.5 * (mean_1 + mean_0) @ w + np.log(prior_1 / (1 - prior_1)))
