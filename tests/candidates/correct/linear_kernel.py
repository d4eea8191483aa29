import numpy as np

__all__ = ["by_loops", "by_polarisation"]


def by_loops(X, Y):
    return [[sum(p * q for p, q in zip(a, b, strict=True)) for b in Y] for a in X]


def by_polarisation(X, Y):
    sums, differences = X[:, None] + Y, X[:, None] - Y
    return ((sums**2 - differences**2).sum(axis=2) / 4).astype(np.float32)
