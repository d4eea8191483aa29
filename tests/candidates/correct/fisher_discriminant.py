"""Fisher's axes from a general eigensolver, and from the differences of the means."""

import numpy as np

__all__ = ["AllAxes", "MeanDifferences", "TwoClasses"]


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


class MeanDifferences:
    """The K - 1 directions S_w⁻¹(μₖ - μ₀), which span the same subspace as the eigenvectors."""

    def fit(self, X, y):
        labels, index = np.unique(y, return_inverse=True)
        means = np.array([X[y == label].mean(axis=0) for label in labels])
        residuals = X - means[index]
        self.axes = np.linalg.solve(residuals.T @ residuals, (means[1:] - means[0]).T)

    def transform(self, X):
        return X @ self.axes
