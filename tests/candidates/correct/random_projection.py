"""Correct random projections that work otherwise than the reference."""

import numpy as np

__all__ = ["Orthogonal", "VerySparse"]


class VerySparse:
    """Entries are 0 or ±, with one in √d not zero. The generator has no seed."""

    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        rng, s = np.random.default_rng(), np.sqrt(X.shape[1])
        signs = rng.choice([-1, 0, 1], (X.shape[1], self.k), p=[0.5 / s, 1 - 1 / s, 0.5 / s])
        self.components_ = (signs * np.sqrt(s / self.k)).astype(np.float32)

    def transform(self, X):
        return X.astype(np.float32) @ self.components_


class Orthogonal:
    """Perpendicular directions, stretched by √(d/k), from a seed of its own."""

    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        d = X.shape[1]
        self.Q = np.linalg.qr(np.random.RandomState(0).randn(d, self.k))[0] * np.sqrt(d / self.k)

    def transform(self, X):
        return (X @ self.Q).tolist()
