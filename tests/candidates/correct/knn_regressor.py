"""A nearest-neighbour regressor that expands the square and never sorts."""

import numpy as np

__all__ = ["Expanded"]


class Expanded:
    def __init__(self, n_neighbors=3):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.X, self.y = X.astype(float), y.astype(np.float32)

    def predict(self, X):
        closeness = 2 * X @ self.X.T - (self.X**2).sum(axis=1)
        near = np.argpartition(closeness, -self.n_neighbors, axis=1)[:, -self.n_neighbors :]
        return self.y[near].mean(axis=1, keepdims=True)
