"""k nearest neighbours: a query gets the commonest class, or the mean, of its k nearest rows.

Distance is Euclidean and every neighbour counts equally. Of rows that are equally far the
earlier is taken, and a tied vote goes to the smallest class.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, as_vector, require


def distances(queries: Array, X: Array) -> Array:
    """Return ||qᵢ - xⱼ||, with a row per query and a column per training row."""
    differences = queries[:, None, :] - X[None, :, :]
    return np.sqrt((differences**2).sum(axis=2))


def nearest(distance: Array, k: int) -> Array:
    """Return the numbers of the k nearest rows, given one query's distances."""
    return distance.argsort(kind="stable")[:k]


def most_common(labels: Array) -> Array:
    """Return each class that has the most votes, smallest first."""
    classes, ballots = np.unique(labels, return_inverse=True)
    votes = np.bincount(ballots)
    return classes[votes == votes.max()]


class KNeighborsClassifier:
    """Predicts the class that most of the neighbours have.

    >>> KNeighborsClassifier(3).fit([[0], [2], [3], [9]], [7, 4, 4, 7]).predict([[0]])
    array([4])
    """

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_neighbors
        require(1 <= k <= len(X), f"{k} neighbours cannot be found among {len(X)} rows")
        self.X_, self.y_ = X.copy(), self.as_targets(y, len(X)).copy()
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        queries = as_queries(self, X)
        return np.array([self.answers(row)[0] for row in distances(queries, self.X_)])

    def as_targets(self, y: ArrayLike, length: int) -> Array:
        return as_labels(y, length=length)

    def answers(self, distance: Array) -> Array:
        """Return every prediction that the neighbours of one query support equally."""
        voters = nearest(distance, self.n_neighbors)
        return most_common(self.y_[voters])


class KNeighborsRegressor(KNeighborsClassifier):
    """Predicts the mean of the neighbours' targets.

    >>> KNeighborsRegressor(2).fit([[0], [2], [9]], [1, 4, 100]).predict([[3]])
    array([2.5])
    """

    def as_targets(self, y: ArrayLike, length: int) -> Array:
        return as_vector(y, length=length)

    def answers(self, distance: Array) -> Array:
        neighbours = nearest(distance, self.n_neighbors)
        return np.array([self.y_[neighbours].mean()])
