"""Mean shift with other seeds, labels and merging rules than the reference's."""

import numpy as np

__all__ = ["AveragedBasins", "GridSeeds"]


def rest(point, X, radius):
    for _ in range(500):
        inside = X[np.linalg.norm(X - point, axis=1) < radius]
        if not len(inside):
            return None
        point, before = inside.mean(axis=0), point
        if np.linalg.norm(point - before) < 1e-3 * radius:
            break
    return point


class AveragedBasins:
    """Labels by basin. A centre is the mean of the ends within half a bandwidth of the first."""

    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def fit(self, X):
        X = np.asarray(X, dtype=np.float32)
        groups, self.labels_ = [], []
        for point in X:
            end = rest(point, X, self.bandwidth)
            close = [np.linalg.norm(end - group[0]) < self.bandwidth / 2 for group in groups]
            label = [*close, True].index(True)
            if label == len(groups):
                groups.append([])
            groups[label].append(end)
            self.labels_.append(label)
        self.cluster_centers_ = [np.mean(group, axis=0) for group in groups]


class GridSeeds:
    """Starts a window in each occupied cell of a grid, and keeps the first of close modes."""

    def __init__(self, bandwidth):
        self.bandwidth = bandwidth

    def fit(self, X):
        h, kept = self.bandwidth, []
        side = h / np.sqrt(X.shape[1])
        for cell in np.unique(np.round(X / side), axis=0):
            end = rest(cell * side, X, h)
            if end is not None and all(np.linalg.norm(end - other) > h for other in kept):
                kept.append(end)
        self.cluster_centers_ = np.array(kept)
        self.labels_ = self.predict(X)

    def predict(self, X):
        return [np.linalg.norm(self.cluster_centers_ - x, axis=1).argmin() for x in X]
