"""The local outlier factor: how much sparser it is around a point than around its neighbours.

With N(p) the k rows nearest to p, other than p itself:

    k-distance(o) = the distance from o to the furthest of N(o)
    reach(p, o)   = max(k-distance(o), ||p - o||)
    density(p)    = 1 / the mean of reach(p, o) over o in N(p)
    LOF(p)        = the mean of density(o) over o in N(p), divided by density(p)

It is near 1 inside a cluster and larger outside. Of rows equally far, the earlier is taken.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.neighbours.knn import distances

# The factor above which a point is an outlier, when no share of outliers is given.
USUAL_LIMIT = 1.5


def neighbourhoods(D: Array, k: int) -> Array:
    """Return a mask of each row's k smallest distances."""
    ranks = D.argsort(axis=1, kind="stable").argsort(axis=1)
    return ranks < k


def densities(D: Array, near: Array, k_distance: Array) -> Array:
    """Return the local reachability density of each row of D."""
    reach = np.maximum(k_distance[None, :], D)
    mean_reach = reach.mean(axis=1, where=near)
    require(mean_reach.all(), "a point has n_neighbors or more copies, so its density is infinite")
    return 1 / mean_reach


def factors(own: Array, near: Array, fitted: Array) -> Array:
    """Return each point's LOF, from its own density and those of the training rows."""
    around = (near @ fitted) / near.sum(axis=1)
    return around / own


class LocalOutlierFactor:
    """Scores are negated factors, so that lower is more unusual.

    `contamination` is the share of rows to call outliers. `novelty` allows new points to be scored.

    >>> LocalOutlierFactor(1).fit([[0], [1], [5]]).negative_outlier_factor_
    array([-1., -1., -4.])
    """

    def __init__(
        self, n_neighbors: int = 20, contamination: float | str = "auto", novelty: bool = False
    ) -> None:
        self.n_neighbors, self.contamination, self.novelty = n_neighbors, contamination, novelty

    def fit(self, X: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_neighbors
        require(1 <= k < len(X), f"{k} neighbours cannot be found among {len(X) - 1} other rows")
        D = distances(X, X)
        np.fill_diagonal(D, np.inf)
        near = neighbourhoods(D, k)
        self.k_distance_ = D.max(axis=1, where=near, initial=0)
        self.density_ = densities(D, near, self.k_distance_)
        self.negative_outlier_factor_ = -factors(self.density_, near, self.density_)
        self.offset_ = self._lowest_inlier_score()
        self.X_, self.n_features_in_ = X.copy(), X.shape[1]
        return self

    def fit_predict(self, X: ArrayLike) -> Array:
        """Return -1 for each outlier and 1 for each other row."""
        return np.where(self.fit(X).negative_outlier_factor_ < self.offset_, -1, 1)

    def score_samples(self, X: ArrayLike) -> Array:
        """Return the negated factors of new points, whose neighbours are training rows."""
        require(self.novelty, "new points are scored only with novelty=True")
        D = distances(as_queries(self, X), self.X_)
        near = neighbourhoods(D, self.n_neighbors)
        return -factors(densities(D, near, self.k_distance_), near, self.density_)

    def _lowest_inlier_score(self) -> float:
        if self.contamination == "auto":
            return -USUAL_LIMIT
        is_share = not isinstance(self.contamination, str) and 0 < self.contamination <= 0.5
        require(is_share, 'contamination must be "auto", or above 0 and at most 0.5')
        return float(np.quantile(self.negative_outlier_factor_, float(self.contamination)))
