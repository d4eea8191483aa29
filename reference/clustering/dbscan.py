"""DBSCAN: clusters are connected regions of high density.

A point is a core point if at least min_samples points, itself among them, lie within eps of it.
Core points within eps of each other share a cluster. Any other point within eps of a core point
is a border point of that cluster, and the rest are noise.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, require

NOISE = -1


def neighbourhoods(X: Array, eps: float) -> Array:
    """Return whether ||xᵢ - xⱼ|| ≤ eps, for every i and j."""
    squared = np.asarray(sum((column[:, None] - column) ** 2 for column in X.T))
    return np.sqrt(squared) <= eps


def core_points(near: Array, min_samples: int) -> Array:
    """Return whether each point has enough neighbours."""
    return near.sum(axis=1) >= min_samples


def grow_clusters(near: Array, is_core: Array) -> Array:
    """Number the clusters by their first core point. A shared border point goes to the first.

    Only 1 and 2 are core points here; 0 and 3 are their border, and 9 is noise:

    >>> near = neighbourhoods(np.array([[0.0], [1.0], [2.0], [3.0], [9.0]]), eps=1.0)
    >>> grow_clusters(near, core_points(near, min_samples=3)).tolist()
    [0, 0, 0, 0, -1]
    """
    labels = np.full(len(near), NOISE)
    cluster = 0
    for seed in np.flatnonzero(is_core):
        if labels[seed] != NOISE:
            continue
        labels[seed] = cluster
        frontier = [seed]
        while frontier:
            reached = np.flatnonzero(near[frontier.pop()] & (labels == NOISE))
            labels[reached] = cluster
            frontier.extend(reached[is_core[reached]])
        cluster += 1
    return labels


class DBSCAN:
    """Labels the clusters 0, 1, … and noise -1."""

    def __init__(self, eps: float = 0.5, min_samples: int = 5) -> None:
        self.eps, self.min_samples = eps, min_samples

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        require(self.eps > 0, "eps must be positive")
        require(self.min_samples >= 1, "min_samples must be at least 1")
        near = neighbourhoods(X, self.eps)
        is_core = core_points(near, self.min_samples)
        self.labels_ = grow_clusters(near, is_core)
        self.core_sample_indices_ = np.flatnonzero(is_core)
        return self
