"""The density of a Gaussian in d dimensions.

    N(x | μ, Σ) = exp(-½ (x - μ)ᵀ Σ⁻¹ (x - μ)) / √((2π)ᵈ |Σ|)

It is worked out as a logarithm, as |Σ| and the exponential each underflow long before it does.
"""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_vector, require

# A correlation matrix with an eigenvalue below this is singular but for rounding.
SINGULAR = 1e-12


def as_covariance(values: ArrayLike, name: str = "the covariance") -> Array:
    """Return a symmetric, positive definite matrix. The features' units play no part."""
    matrix = as_matrix(values, name)
    require(len(matrix) == matrix.shape[1], f"{name} must be square, not {matrix.shape}")
    require((np.diag(matrix) > 0).all(), f"{name} is singular: a variance is not positive")
    spread = np.sqrt(np.diag(matrix))
    correlation = matrix / np.outer(spread, spread)
    require(np.abs(correlation - correlation.T).max() < 1e-6, f"{name} is not symmetric")
    is_definite = np.linalg.eigvalsh(correlation)[0] > SINGULAR
    require(is_definite, f"{name} is singular, or not positive definite")
    return matrix


def squared_mahalanobis(X: Array, mean: Array, covariance: Array) -> Array:
    """Return (x - μ)ᵀ Σ⁻¹ (x - μ) for each row. With Σ = LLᵀ, it is ||L⁻¹(x - μ)||²."""
    L = np.linalg.cholesky(covariance)
    whitened = np.linalg.solve(L, (X - mean).T)
    return (whitened**2).sum(axis=0)


def log_determinant(covariance: Array) -> float:
    """Return ln |Σ|."""
    return np.linalg.slogdet(covariance).logabsdet


def log_density(X: Array, mean: Array, covariance: Array) -> Array:
    """Return ln N(x | μ, Σ) for each row."""
    log_normaliser = 0.5 * len(mean) * np.log(2 * np.pi) + 0.5 * log_determinant(covariance)
    return -0.5 * squared_mahalanobis(X, mean, covariance) - log_normaliser


def multivariate_gaussian_pdf(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Array:
    """Return the density at each row of X.

    Here |Σ| = 1, and the second point's squared distance is 2, so 2π times the densities
    are 1 and exp(-1):

    >>> density = multivariate_gaussian_pdf([[0, 0], [0, 1]], [0, 0], [[2, 1], [1, 1]])
    >>> (2 * np.pi * density).round(4).tolist()
    [1.0, 0.3679]
    """
    covariance = as_covariance(covariance)
    d = len(covariance)
    X, mean = as_matrix(X, columns=d), as_vector(mean, "mean", length=d)
    return np.exp(log_density(X, mean, covariance))
