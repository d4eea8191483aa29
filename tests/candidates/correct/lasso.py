"""Correct lassos that work otherwise than the reference."""

import numpy as np

__all__ = ["ProximalGradient"]


class ProximalGradient:
    """Accelerated proximal gradient on the summed squared error, with no factor ½."""

    def __init__(self, alpha):
        self.alpha = alpha

    def fit(self, X, y):
        Z = X - X.mean(0)
        step = 0.5 / np.linalg.norm(Z, 2) ** 2
        w = ahead = np.zeros(X.shape[1])
        for t in range(1, 400):
            moved = ahead + 2 * step * Z.T @ (y - Z @ ahead)
            following = np.sign(moved) * np.maximum(abs(moved) - step * self.alpha, 0)
            w, ahead = following, following + (t - 1) / (t + 2) * (following - w)
        self.line = w, np.mean(y - X @ w)

    def predict(self, X):
        return (X @ self.line[0] + self.line[1])[:, None]
