"""Correct FastICA that works otherwise than the reference."""

import numpy as np

__all__ = ["ByGaussianContrast", "ByKurtosis"]


class ByKurtosis:
    """Finds one source at a time with the cubic contrast, on data whitened over n − 1."""

    def __init__(self, n_components):
        self.k = n_components

    def contrast(self, u):
        return u**3, 3 * u**2

    def fit(self, X):
        self.mean = X.mean(0)
        values, vectors = np.linalg.eigh(np.cov(X.T))
        K = vectors[:, -self.k :] / np.sqrt(values[-self.k :] + 1e-9)
        Z, W = (X - self.mean) @ K, np.zeros((0, self.k))
        for _ in range(self.k):
            w = np.random.randn(self.k)
            w /= np.linalg.norm(w)
            for _ in range(100):
                g, slope = self.contrast(Z @ w)
                new = g @ Z / len(Z) - slope.mean() * w
                new -= W.T @ (W @ new)
                previous, w = w, new / np.linalg.norm(new)
                if abs(w @ previous) > 1 - 1e-4:
                    break
            W = np.vstack([W, w])
        self.components_ = W @ K.T

    def transform(self, X):
        return ((X - self.mean) @ self.components_.T).astype(np.float32)


class ByGaussianContrast(ByKurtosis):
    """The same with G(u) = −exp(−u²/2)."""

    def contrast(self, u):
        bell = np.exp(-(u**2) / 2)
        return u * bell, (1 - u**2) * bell
