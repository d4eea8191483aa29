"""Covariances from raw moments, and from the differences between pairs of rows."""

import numpy as np

__all__ = ["from_moments", "from_pairs"]


def from_moments(X):
    mean = X.mean(axis=0)
    return (X.T @ X / len(X) - np.outer(mean, mean)).astype(np.float32)


def from_pairs(X):
    differences = (X[:, None] - X).reshape(-1, X.shape[1])
    return (differences.T @ differences / (2 * len(X) * (len(X) - 1))).tolist()
