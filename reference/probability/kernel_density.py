"""Kernel density estimation: a bump of width h on each point, and their average.

    p(x) = 1 / (n hᵈ) Σᵢ K(||x - xᵢ|| / h)

K is round, and scaled so that it integrates to 1 in d dimensions. The Gaussian's standard
deviation is h along every axis. The kernels that end, end just short of distance h.
"""

from math import lgamma, log, pi
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require

KERNELS = ("gaussian", "exponential", "tophat", "linear", "epanechnikov")


def log_kernel(kernel: str, u: Array, d: int) -> Array:
    """Return log K(u) at distances u, in d dimensions.

    A shape's mass is the volume of the unit ball times d ∫ shape(u) uᵈ⁻¹ du.

    >>> np.exp(log_kernel("epanechnikov", np.array([0.0, 0.5, 2.0]), d=1)).round(9).tolist()
    [0.75, 0.5625, 0.0]
    """
    if kernel == "gaussian":
        return -(u**2) / 2 - d / 2 * log(2 * pi)
    log_ball = d / 2 * log(pi) - lgamma(d / 2 + 1)
    if kernel == "exponential":
        return -u - lgamma(d + 1) - log_ball
    height = {
        "tophat": 1.0,
        "linear": (1 - u) * (d + 1),
        "epanechnikov": (1 - u**2) * (d + 2) / 2,
    }[kernel]
    with np.errstate(divide="ignore"):
        return np.log(np.where(u < 1, height, 0.0)) - log_ball


def log_density(queries: Array, X: Array, h: float, kernel: str) -> Array:
    """Return log p at each query. Logs are added as logs, so far tails do not vanish.

    Of the points 0 and 3, only the first is within 2 of the query -1, so p = ½ · ¼:

    >>> np.exp(log_density(np.array([[-1.0]]), np.array([[0.0], [3.0]]), 2.0, "tophat")).round(9)
    array([0.125])
    """
    n, d = X.shape
    offsets = (queries[:, None] - X) / h
    logs = log_kernel(kernel, np.linalg.norm(offsets, axis=2), d)
    return np.logaddexp.reduce(logs, axis=1) - log(n) - d * log(h)


class KernelDensity:
    """Keeps the points, and works out the density when asked."""

    def __init__(self, bandwidth: float = 1.0, kernel: str = "gaussian") -> None:
        self.bandwidth, self.kernel = bandwidth, kernel

    def fit(self, X: ArrayLike) -> Self:
        require(0 < self.bandwidth < np.inf, "bandwidth must be positive and finite")
        require(self.kernel in KERNELS, f"kernel must be one of {', '.join(KERNELS)}")
        self.points_ = as_matrix(X).copy()
        self.n_features_in_ = self.points_.shape[1]
        return self

    def score_samples(self, X: ArrayLike) -> Array:
        """Return the log density at each row."""
        return self._logs(X)

    def score(self, X: ArrayLike) -> float:
        """Return the log-likelihood of all the rows together."""
        return float(self._logs(X).sum())

    def _logs(self, X: ArrayLike) -> Array:
        return log_density(as_queries(self, X), self.points_, self.bandwidth, self.kernel)
