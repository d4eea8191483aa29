"""k-means by Lloyd's algorithm.

Each of its two steps can only lower the inertia, Σᵢ ||xᵢ - c(xᵢ)||², so it ends at a local
optimum, and which one depends on the start.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require


def squared_distances(X: Array, centres: Array) -> Array:
    """Return ||xᵢ - cⱼ||², with a row per point and a column per centre."""
    differences = X[:, None, :] - centres[None, :, :]
    return (differences**2).sum(axis=2)


def assign(X: Array, centres: Array) -> Array:
    """Label each point with its nearest centre; a tie goes to the first."""
    return squared_distances(X, centres).argmin(axis=1)


def update(X: Array, labels: Array, centres: Array) -> Array:
    """Move each centre to the mean of its points; one with no points stays."""
    moved = centres.copy()
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


def inertia(X: Array, labels: Array, centres: Array) -> float:
    """Return the sum of the squared distances from the points to their centres."""
    return float(((X - centres[labels]) ** 2).sum())


def lloyd(X: Array, centres: Array, max_iter: int) -> tuple[Array, Array]:
    """Return (centres, labels) once the assignments stop changing, or after max_iter updates.

    >>> X = np.array([[0.0], [2.0], [10.0], [12.0]])
    >>> centres, labels = lloyd(X, X[:2], max_iter=10)
    >>> centres.tolist(), labels.tolist()
    ([[1.0], [11.0]], [0, 0, 1, 1])
    """
    labels = assign(X, centres)
    for _ in range(max_iter):
        centres = update(X, labels, centres)
        previous, labels = labels, assign(X, centres)
        if (labels == previous).all():
            break
    return centres, labels


class KMeans:
    """Starts from the centres in `init`, or else from distinct points drawn at random."""

    def __init__(
        self,
        n_clusters: int = 8,
        init: ArrayLike | None = None,
        max_iter: int = 300,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters, self.init = n_clusters, init
        self.max_iter, self.random_state = max_iter, random_state

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        require(self.max_iter >= 1, "max_iter must be at least 1")
        self.cluster_centers_, self.labels_ = lloyd(X, self._start(X), self.max_iter)
        self.inertia_ = inertia(X, self.labels_, self.cluster_centers_)
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        return assign(as_queries(self, X), self.cluster_centers_)

    def _start(self, X: Array) -> Array:
        distinct, k = np.unique(X, axis=0), self.n_clusters
        require(
            1 <= k <= len(distinct),
            f"{k} clusters cannot be made of {len(distinct)} distinct points",
        )
        if self.init is None:
            return np.random.default_rng(self.random_state).choice(distinct, k, replace=False)
        start = as_matrix(self.init, "init", columns=X.shape[1])
        require(len(start) == k, f"init has {len(start)} rows, but n_clusters is {k}")
        return start
