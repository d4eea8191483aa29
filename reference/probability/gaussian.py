"""The Gaussian distribution in one dimension, and the numbers that describe it."""

import math
from dataclasses import dataclass

from reference.arrays import require
from reference.probability.gaussian_pdf import gaussian_pdf


@dataclass(frozen=True)
class Gaussian:
    """N(μ, σ²). Its density is symmetric about one peak, so mean, mode and median coincide.

    >>> gaussian = Gaussian(mean=3.0, variance=4.0)
    >>> gaussian.precision, gaussian.mode, gaussian.median, gaussian.cdf(3.0)
    (0.25, 3.0, 3.0, 0.5)
    """

    mean: float
    variance: float

    def __post_init__(self) -> None:
        require(math.isfinite(self.mean), "the mean must be finite")
        require(0 < self.variance < math.inf, "the variance must be positive and finite")

    @property
    def precision(self) -> float:
        """β = 1 / σ²."""
        return 1 / self.variance

    @property
    def mode(self) -> float:
        """Where the density is largest."""
        return self.mean

    @property
    def median(self) -> float:
        """The point with half of the probability on either side."""
        return self.mean

    def pdf(self, x: float) -> float:
        """Return the density at x."""
        return float(gaussian_pdf(x, self.mean, self.variance))

    def cdf(self, x: float) -> float:
        """Return P(X ≤ x) = erfc((μ - x) / √(2σ²)) / 2."""
        require(not math.isnan(x), "x is NaN")
        return math.erfc((self.mean - x) / math.sqrt(2 * self.variance)) / 2
