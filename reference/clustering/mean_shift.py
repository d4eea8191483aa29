"""Mean shift (Fukunaga and Hostetler, 1975; Comaniciu and Meer, 2002) with a flat kernel.

A window of radius h, the bandwidth, moves to the mean of the points inside it:

    m ← mean{xᵢ : ||xᵢ - m|| ≤ h}

Each move climbs a density estimate, so the window comes to rest at one of its modes. The data
never moves. Of modes within h of each other, the one with the fullest window is kept, and of
equally full ones the first. Every point is labelled with its nearest centre.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.clustering.kmeans import squared_distances

ORPHAN = -1


def distances(points: Array, others: Array) -> Array:
    """Return ||pᵢ - oⱼ|| for every i and j."""
    return np.sqrt(squared_distances(points, others))


def windows(positions: Array, X: Array, bandwidth: float) -> Array:
    """Return the weight, 1 or 0, of each point of X in the window at each position."""
    u = distances(positions, X) / bandwidth
    return (u <= 1).astype(float)


def shift(positions: Array, X: Array, bandwidth: float) -> Array:
    """Move each window to the mean of its points; an empty one stays."""
    weights = windows(positions, X, bandwidth)
    totals = weights.sum(axis=1, keepdims=True)
    return np.divide(weights @ X, totals, out=positions.astype(float), where=totals > 0)


def climb(seeds: Array, X: Array, bandwidth: float, max_iter: int = 300) -> Array:
    """Return where each window comes to rest.

    The window at 0 holds 0 and 2, moves to 1, takes in 3 too, and stops at their mean:

    >>> X = np.array([[0.0], [2.0], [3.0], [9.0]])
    >>> climb(X[:1], X, bandwidth=2.5).round(3).tolist()
    [[1.667]]
    """
    positions = seeds
    for _ in range(max_iter):
        previous, positions = positions, shift(positions, X, bandwidth)
        if np.abs(positions - previous).max() <= 1e-6 * bandwidth:
            break
    return positions


def merge(modes: Array, X: Array, bandwidth: float) -> Array:
    """Return the modes that have points in their window and no kept mode within the bandwidth."""
    support = windows(modes, X, bandwidth).sum(axis=1)
    is_close = distances(modes, modes) <= bandwidth
    kept: list[int] = []
    for mode in np.argsort(-support, kind="stable"):
        if support[mode] > 0 and not is_close[mode, kept].any():
            kept.append(mode)
    return modes[kept]


class MeanShift:
    """Starts a window at each seed, or else at each point.

    With cluster_all=False, a point in no centre's window is labelled -1.
    """

    def __init__(
        self,
        bandwidth: float = 1.0,
        seeds: ArrayLike | None = None,
        cluster_all: bool = True,
        max_iter: int = 300,
    ) -> None:
        self.bandwidth, self.seeds = bandwidth, seeds
        self.cluster_all, self.max_iter = cluster_all, max_iter

    def fit(self, X: ArrayLike) -> Self:
        X, h = as_matrix(X), self.bandwidth
        require(h > 0, "bandwidth must be positive")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        seeds = X if self.seeds is None else as_matrix(self.seeds, "seeds", columns=X.shape[1])
        modes = climb(seeds, X, h, self.max_iter)
        self.cluster_centers_ = merge(modes, X, h)
        require(len(self.cluster_centers_), "no seed has a point within the bandwidth")
        self.n_features_in_ = X.shape[1]
        self.labels_ = self.predict(X)
        if not self.cluster_all:
            self.labels_[distances(X, self.cluster_centers_).min(axis=1) > h] = ORPHAN
        return self

    def predict(self, X: ArrayLike) -> Array:
        return distances(as_queries(self, X), self.cluster_centers_).argmin(axis=1)
