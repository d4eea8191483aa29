from math import comb

import numpy as np

__all__ = ["by_binomial_theorem", "with_constant_one"]


def by_binomial_theorem(X, Y, degree, gamma, coef0):
    scaled = gamma * np.einsum("id,jd->ij", X, Y)
    terms = [comb(degree, k) * scaled**k * coef0 ** (degree - k) for k in range(degree + 1)]
    return np.sum(terms, axis=0).astype(np.float32)


def with_constant_one(X, Y, degree=3):
    return [[(1 + np.dot(a, b)) ** degree for b in Y] for a in X]
