"""The covariance matrix of a set of points."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix


def covariance_matrix(X: ArrayLike) -> Array:
    """Return E[XXᵀ] - E[X]E[X]ᵀ, where each of the n rows has probability 1/n.

    The divisor is therefore n, not n - 1. Far from the origin the two terms cancel and leave
    only rounding, so the equal form E[(X - μ)(X - μ)ᵀ] is used.

    The deviations here are ±(1, -2):

    >>> covariance_matrix([[0, 5], [2, 1]]).tolist()
    [[1.0, -2.0], [-2.0, 4.0]]
    """
    X = as_matrix(X)
    # Measured from one of the rows, a constant feature has a variance of exactly zero.
    shifted = X - X[0]
    deviations = shifted - np.mean(shifted, axis=0)
    scatter = deviations.T @ deviations
    return scatter / len(X)
