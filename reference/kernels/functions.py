"""Kernels: k(a, b) = ⟨Φ(a), Φ(b)⟩, worked out without ever forming Φ.

Each function returns the matrix of k(a, b), with a row per row a of X and a column per row b of Y.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, require


def linear_kernel(X: ArrayLike, Y: ArrayLike) -> Array:
    """Return ⟨a, b⟩, for which Φ is the identity.

    >>> linear_kernel([[1, 2]], [[3, 4], [1, 0]]).tolist()
    [[11.0, 1.0]]
    """
    A, B = _as_pair(X, Y)
    return A @ B.T


def polynomial_kernel(
    X: ArrayLike, Y: ArrayLike, degree: int = 2, gamma: float = 1.0, coef0: float = 0.0
) -> Array:
    """Return (gamma ⟨a, b⟩ + coef0)^degree, for which Φ is feature_maps.polynomial.

    >>> polynomial_kernel([[1, 2]], [[3, 4]], degree=2).tolist()
    [[121.0]]
    """
    require(degree >= 0 and degree % 1 == 0, "degree must be a whole number, and not negative")
    require(np.isfinite([gamma, coef0]).all(), "gamma and coef0 must be finite")
    products = linear_kernel(X, Y)
    return (gamma * products + coef0) ** degree


def rbf_kernel(X: ArrayLike, Y: ArrayLike, gamma: float = 1.0) -> Array:
    """Return exp(-gamma ||a - b||²), the Gaussian kernel, whose Φ has no end of coordinates.

    A Gaussian of width σ has gamma = 1 / 2σ².

    >>> np.log(rbf_kernel([[0, 0]], [[0, 0], [3, 4]], gamma=0.04)).tolist()
    [[0.0, -1.0]]
    """
    require(0 <= gamma < np.inf, "gamma must be finite and not negative")
    A, B = _as_pair(X, Y)
    # Subtracting first keeps the digits that ||a||² - 2⟨a, b⟩ + ||b||² loses far from the origin.
    squared_distances = sum((a[:, None] - b) ** 2 for a, b in zip(A.T, B.T, strict=True))
    return np.asarray(np.exp(-gamma * squared_distances))


@dataclass(frozen=True)
class Kernel:
    """One of the three kernels, chosen by name."""

    name: str
    gamma: float
    degree: int
    coef0: float

    def __call__(self, X: Array, Y: Array) -> Array:
        if self.name == "linear":
            return linear_kernel(X, Y)
        if self.name == "poly":
            require(min(self.gamma, self.coef0) >= 0, "gamma and coef0 must not be negative")
            return polynomial_kernel(X, Y, self.degree, self.gamma, self.coef0)
        require(self.name == "rbf", f"kernel must be linear, poly or rbf, not {self.name!r}")
        return rbf_kernel(X, Y, self.gamma)

    def origin(self, X: Array) -> Array:
        """Return the point from which a model with a free intercept should measure its inputs.

        Such a linear model is the same from any origin, and the mean loses the fewest digits.
        """
        return X.mean(axis=0) if self.name == "linear" else np.zeros(X.shape[1])


def _as_pair(X: ArrayLike, Y: ArrayLike) -> tuple[Array, Array]:
    A = as_matrix(X)
    return A, as_matrix(Y, "Y", A.shape[1])
