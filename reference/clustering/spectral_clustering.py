"""Normalised spectral clustering (Shi and Malik, 2000), as in von Luxburg's tutorial (2007).

The points are the nodes of a graph with weights Wᵢⱼ = exp(-gamma ||xᵢ - xⱼ||²) and no loops.
With the degrees Dᵢᵢ = Σⱼ Wᵢⱼ and the Laplacian L = D - W,

    uᵀ L u = ½ Σᵢⱼ Wᵢⱼ (uᵢ - uⱼ)²

is small when u is nearly constant on well-linked points. So the k solutions of L u = λ D u with
the least λ give each point k new coordinates, in which k-means finds the clusters.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, require
from reference.clustering.kmeans import lloyd, squared_distances


def affinities(X: Array, gamma: float) -> Array:
    """Return the graph's weights."""
    W = np.exp(-gamma * squared_distances(X, X))
    np.fill_diagonal(W, 0)
    return W


def embed(W: Array, k: int) -> tuple[Array, Array]:
    """Return every eigenvalue of L u = λ D u, rising, and the first k vectors as columns.

    They come from the symmetric matrix D^-½ L D^-½, whose eigenvectors are D^½ u. A path of
    three nodes has the eigenvalues 0, 1 and 2, and its first vector is constant:

    >>> values, U = embed(np.array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]]), k=1)
    >>> abs(values).round(6).tolist(), abs(U).round(6).tolist()
    ([0.0, 1.0, 2.0], [[0.5], [0.5], [0.5]])
    """
    degrees = W.sum(axis=1)
    L = np.diag(degrees) - W
    # A point with no links is a component of its own, whatever degree it is given.
    roots = np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    values, vectors = np.linalg.eigh(L / roots / roots.T)
    V = vectors[:, :k]
    return values, V / roots


def spread_out(points: Array, k: int, first: int) -> Array:
    """Return k of the points, each as far as can be from those before it."""
    chosen = [first]
    while len(chosen) < k:
        chosen.append(int(squared_distances(points, points[chosen]).min(axis=1).argmax()))
    return points[chosen]


class SpectralClustering:
    """k-means starts from spread-out points, of which random_state picks the first."""

    def __init__(
        self, n_clusters: int = 8, gamma: float = 1.0, random_state: int | None = None
    ) -> None:
        self.n_clusters, self.gamma, self.random_state = n_clusters, gamma, random_state

    def fit(self, X: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_clusters
        require(k in range(1, len(X) + 1), f"{k} clusters cannot be made of {len(X)} points")
        require(self.gamma > 0, "gamma must be positive")
        self.affinity_matrix_ = affinities(X, self.gamma)
        _, points = embed(self.affinity_matrix_, k)
        first = int(np.random.default_rng(self.random_state).integers(len(X)))
        _, self.labels_ = lloyd(points, spread_out(points, k, first), max_iter=300)
        return self
