"""Agglomerative clustering: start with a cluster per point, and keep merging the cheapest pair.

The linkage sets the cost of merging A and B:

    single     the least distance from a point of A to a point of B
    complete   the greatest such distance
    average    the mean of all such distances
    ward       the rise in the sum of squared distances to the cluster means, which is
               |A| |B| / (|A| + |B|) · ||mean(A) - mean(B)||²

Of tied pairs, the one with the earliest rows is merged.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, require

LINKAGES = ("ward", "single", "complete", "average")


class Clusters:
    """The clusters so far, each named after its first row.

    `gaps` holds the linkage's distance between each two, and for Ward the squared distance
    between their means. A name that is no longer in use is infinitely far from all.
    """

    def __init__(self, X: Array, linkage: str) -> None:
        squared = np.asarray(sum((column[:, None] - column) ** 2 for column in X.T))
        self.gaps = squared if linkage == "ward" else np.sqrt(squared)
        np.fill_diagonal(self.gaps, np.inf)
        self.linkage, self.names, self.sizes = linkage, np.arange(len(X)), np.ones(len(X))

    def costs(self) -> Array:
        """Return the cost of merging each pair."""
        if self.linkage != "ward":
            return self.gaps
        size_a, size_b = self.sizes[:, None], self.sizes
        return size_a * size_b / (size_a + size_b) * self.gaps

    def merge(self, a: int, b: int) -> None:
        """Move cluster b into cluster a."""
        self.gaps[a] = self.gaps[:, a] = self._gaps_to_union(a, b)
        self.gaps[a, a] = self.gaps[b] = self.gaps[:, b] = np.inf
        self.sizes[a] += self.sizes[b]
        self.names[self.names == b] = a

    def _gaps_to_union(self, a: int, b: int) -> Array:
        """The gaps to A ∪ B follow from those to A and to B (Lance and Williams)."""
        to_a, to_b = self.gaps[a], self.gaps[b]
        if self.linkage == "single":
            return np.minimum(to_a, to_b)
        if self.linkage == "complete":
            return np.maximum(to_a, to_b)
        share = self.sizes[a] / (self.sizes[a] + self.sizes[b])
        blend = share * to_a + (1 - share) * to_b
        if self.linkage == "average":
            return blend
        # The new mean lies between the old two, which brings it nearer than the blend.
        return blend - share * (1 - share) * self.gaps[a, b]


class AgglomerativeClustering:
    """Builds the whole tree, and labels the points where it has n_clusters branches.

    Row i of `children_` holds the two nodes that make node n + i; the points are nodes 0 to
    n - 1. `distances_` holds the costs, and for Ward √(2·cost), which for two points is their
    distance.

    >>> model = AgglomerativeClustering(2, "average").fit([[0], [2], [7], [20]])
    >>> model.labels_.tolist(), model.children_.tolist(), model.distances_.tolist()
    ([0, 0, 0, 1], [[0, 1], [4, 2], [5, 3]], [2.0, 6.0, 17.0])
    """

    def __init__(self, n_clusters: int = 2, linkage: str = "ward") -> None:
        self.n_clusters, self.linkage = n_clusters, linkage

    def fit(self, X: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_clusters
        n = len(X)
        require(k in range(1, n + 1), f"{k} clusters cannot be made of {n} points")
        require(self.linkage in LINKAGES, f"linkage must be one of {LINKAGES}")
        clusters, nodes = Clusters(X, self.linkage), np.arange(n)
        self.labels_ = np.arange(n)
        children, cheapest = [], []
        for step in range(n - 1):
            costs = clusters.costs()
            a, b = divmod(int(costs.argmin()), n)
            children.append((nodes[a], nodes[b]))
            cheapest.append(costs[a, b])
            clusters.merge(a, b)
            nodes[a] = n + step
            if n - 1 - step == k:
                self.labels_ = np.unique(clusters.names, return_inverse=True)[1]
        self.children_, paid = np.array(children, dtype=int).reshape(-1, 2), np.array(cheapest)
        self.distances_ = np.sqrt(2 * paid) if self.linkage == "ward" else paid
        return self
