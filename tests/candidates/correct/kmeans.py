"""Correct k-means that work otherwise than the reference."""

import numpy as np

__all__ = ["LabelsOnly", "PointByPoint"]


class PointByPoint:
    """Moves one point at a time, and both centres with it."""

    def __init__(self, n_clusters, init=None, max_iter=3):
        self.k, self.init, self.max_iter = n_clusters, init, max_iter

    def fit(self, X):
        X = np.asarray(X, float)
        start = X[np.random.permutation(len(X))[: self.k]] if self.init is None else self.init
        self.cluster_centers_ = np.array(start, float)
        self.labels_ = self.predict(X)
        self._recentre(X, range(self.k))
        for _ in range(self.max_iter):
            before = self.labels_.copy()
            for i, old in enumerate(before):
                self.labels_[i] = new = self.predict(X[i : i + 1])[0]
                if new != old:
                    self._recentre(X, (old, new))
            if (before == self.labels_).all():
                break

    def _recentre(self, X, clusters):
        for j in clusters:
            if (self.labels_ == j).any():
                self.cluster_centers_[j] = X[self.labels_ == j].mean(0)

    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.cluster_centers_, axis=2).argmin(1)


class LabelsOnly:
    """Starts from far-apart points, keeps no centres, and numbers its clusters 1.0, 2.0, …"""

    def __init__(self, n_clusters):
        self.k = n_clusters

    def fit(self, X):
        centres = X[:1]
        while len(centres) < self.k:
            centres = np.vstack([centres, X[((X[:, None] - centres) ** 2).sum(2).min(1).argmax()]])
        for _ in range(60):
            z = ((X[:, None] - centres) ** 2).sum(2).argmin(1)
            centres = np.array([X[z == j].mean(0) for j in set(z)])
        self.labels_ = z + 1.0
