"""Correct PCA that works otherwise than the reference."""

import numpy as np

__all__ = ["GeneralEigensolver", "PowerIteration"]


class GeneralEigensolver:
    """Uses eig, keeps its axes as columns and every eigenvalue, and answers in float32."""

    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        self.mean = X.mean(0)
        values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
        order = np.argsort(-values.real)
        self.explained_variance_ = values.real[order]
        self.components_ = vectors.real[:, order[: self.k]]

    def transform(self, X):
        return ((X - self.mean) @ self.components_).astype(np.float32)


class PowerIteration:
    """Finds one axis at a time from a random start, and divides by n."""

    def __init__(self, n_components, max_iter=5):
        self.k, self.max_iter = n_components, max_iter

    def fit(self, X):
        self.mean = X.mean(0)
        C = (X - self.mean).T @ (X - self.mean) / len(X)
        total, axes, values = np.trace(C), [], []
        for _ in range(self.k):
            v = np.random.randn(len(C))
            for _ in range(self.max_iter):
                previous, v = v, C @ v / np.linalg.norm(C @ v)
                if np.abs(v - previous).max() < 1e-7:
                    break
            axes.append(v)
            values.append(v @ C @ v)
            C = C - values[-1] * np.outer(v, v)
        self.components_, self.explained_variance_ = np.array(axes), values
        self.explained_variance_ratio_ = [value / total for value in values]

    def transform(self, X):
        return ((X - self.mean) @ self.components_.T).tolist()

    def inverse_transform(self, Z):
        return np.dot(Z, self.components_) + self.mean
