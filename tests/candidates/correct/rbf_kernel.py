import math

import numpy as np

__all__ = ["as_product_of_gaussians", "in_single_precision"]


def as_product_of_gaussians(X, Y, gamma):
    def k(a, b):
        return math.prod(math.exp(-gamma * (p - q) ** 2) for p, q in zip(a, b, strict=True))

    return [[k(a, b) for b in Y] for a in X]


def in_single_precision(X, Y, gamma):
    X, Y = np.float32(X), np.float32(Y)
    lengths = np.add.outer(np.sum(X * X, axis=1), np.sum(Y * Y, axis=1))
    return np.exp(gamma * (2 * X @ Y.T - lengths))
