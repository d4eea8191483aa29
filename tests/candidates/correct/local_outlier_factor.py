"""The local outlier factor, point by point and in single precision."""

import math

import numpy as np

__all__ = ["AsPublished", "TopShare"]


class AsPublished:
    """Neighbourhoods include ties, and the factors keep their sign."""

    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors

    def fit(self, X):
        rows = range(len(X))
        gaps = [{o: math.dist(X[p], X[o]) for o in rows if o != p} for p in rows]
        radius = [sorted(gap.values())[self.n_neighbors - 1] for gap in gaps]
        near = [[o for o, gap in gaps[p].items() if gap <= radius[p]] for p in rows]
        lrd = [len(near[p]) / sum(max(radius[o], gaps[p][o]) for o in near[p]) for p in rows]
        self.outlier_factor_ = [sum(lrd[o] / lrd[p] for o in near[p]) / len(near[p]) for p in rows]


class TopShare:
    """Takes a share of outliers only, and flags those at or above the cut-off."""

    def __init__(self, n_neighbors=5, contamination=0.1):
        self.n_neighbors, self.contamination = n_neighbors, float(contamination)

    def fit(self, X):
        X = X.astype(np.float32)
        D = np.linalg.norm(X[:, None] - X, axis=2)
        near = D.argsort(axis=1)[:, 1 : self.n_neighbors + 1]
        gaps = np.take_along_axis(D, near, axis=1)
        lrd = 1 / (np.maximum(gaps, gaps[near, -1]).mean(axis=1) + 1e-8)
        self.negative_outlier_factor_ = -lrd[near].mean(axis=1) / lrd
        return self

    def fit_predict(self, X):
        scores = self.fit(X).negative_outlier_factor_
        return np.where(scores <= np.sort(scores)[int(self.contamination * len(X))], -1, 1)
