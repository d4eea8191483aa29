"""Fisher's axes from a general eigensolver, and the two-class direction by itself."""

import numpy as np

__all__ = ["AllAxes", "TwoClasses"]


class AllAxes:
    """Divides by the total scatter, which has the same eigenvectors, and keeps every one."""

    def fit(self, X, y):
        centred = X - X.mean(axis=0)
        means = np.array([centred[y == label].mean(axis=0) for label in y])
        total = centred.T @ centred + 1e-6 * np.eye(X.shape[1])
        values, vectors = np.linalg.eig(np.linalg.inv(total) @ means.T @ means)
        self.axes = vectors[:, np.argsort(-values.real)].real

    def transform(self, X):
        return np.float32(X @ self.axes)


class TwoClasses:
    def fit(self, X, y):
        first, second = (X[y == label] for label in np.unique(y)[:2])
        within = np.atleast_2d(np.cov(first.T) + np.cov(second.T))
        self.w = np.linalg.solve(within, first.mean(axis=0) - second.mean(axis=0))

    def transform(self, X):
        return (X @ self.w).tolist()
