"""Correct DBSCAN that works otherwise than the reference."""

import math

import numpy as np

__all__ = ["NearestOwner", "NoiseIsZero"]


class NearestOwner:
    """Spreads the least row number over the core points; a border point joins the nearest."""

    def __init__(self, eps, min_samples):
        self.eps, self.min_samples = eps, min_samples

    def fit(self, X):
        X = X.astype(np.float32)
        D = np.linalg.norm(X[:, None] - X, axis=2)
        core = (self.eps > D).sum(1) >= self.min_samples
        links = (self.eps > D) & core
        names = np.arange(len(X))
        for _ in X:
            names = np.where(core, np.where(links, names, len(X)).min(1), names)
        self.labels_ = np.where(links.any(1), names[np.where(links, D, np.inf).argmin(1)], -1)


class NoiseIsZero:
    """Numbers clusters from 1, in plain Python. The last cluster to reach a border point has it."""

    def __init__(self, eps, min_samples):
        self.eps, self.min_samples = eps, min_samples

    def fit(self, X):
        rows = X.tolist()
        near = [{j for j, b in enumerate(rows) if math.dist(a, b) <= self.eps} for a in rows]
        waiting = {i for i, found in enumerate(near) if len(found) >= self.min_samples}
        self.labels_, cluster = [0] * len(rows), 0
        while waiting:
            stack, cluster = [waiting.pop()], cluster + 1
            while stack:
                found = near[stack.pop()]
                for j in found:
                    self.labels_[j] = cluster
                stack += found & waiting
                waiting -= found
