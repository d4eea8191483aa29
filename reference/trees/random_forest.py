"""Random forests: a tree per bootstrap sample, and a vote or a mean over the trees.

A bootstrap sample is n draws with replacement from the n rows, so it holds a given row with
probability 1 - (1 - 1/n)ⁿ, about 0.63. With max_features=None that is all, and the forest is
the lectures' (also called bagging). Otherwise each node also draws its own max_features
features to choose among. A tied vote goes to the smallest class.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, as_vector, require
from reference.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor


def bootstrap(n: int, rng: np.random.Generator) -> Array:
    """Return the row numbers of a bootstrap sample."""
    return rng.integers(n, size=n)


def draw_features(X: Array, count: int | None, rng: np.random.Generator) -> Array:
    """Draw `count` features without replacement, passing over those that are constant here."""
    order = rng.permutation(X.shape[1])
    return order[np.ptp(X, axis=0)[order] > 0][:count]


def vote_shares(votes: Array, classes: Array) -> Array:
    """Return the share of the trees (rows) that give each query (column) each class.

    >>> vote_shares(np.array([[0], [1], [1], [1]]), classes=np.array([0, 1]))
    array([[0.25, 0.75]])
    """
    return (votes[..., None] == classes).mean(axis=0)


def between_tree_variance(predictions: Array) -> Array:
    """Return the mean squared distance of the trees (rows) from their own mean.

    It shows where the trees disagree, but is no calibrated error bar.

    >>> between_tree_variance(np.array([[1.0, 5.0], [3.0, 5.0]]))
    array([1., 0.])
    """
    return predictions.var(axis=0)


@dataclass(eq=False)
class Forest:
    """What the two kinds of forest share: growing the trees and asking each."""

    n_estimators: int = 100
    max_depth: int | None = None
    max_features: int | None = None
    random_state: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1

    def grow(self, kind: type[DecisionTreeClassifier], X: Array, y: Array) -> None:
        n, d = X.shape
        require(self.n_estimators >= 1, "n_estimators must be at least 1")
        is_possible = self.max_features in (None, *range(1, d + 1))
        require(is_possible, f"max_features must be None or a whole number from 1 to {d}")
        rng = np.random.default_rng(self.random_state)
        self.estimators_: Sequence[DecisionTreeClassifier] = [
            kind(
                max_depth=self.max_depth,
                min_samples_split=self.min_samples_split,
                min_samples_leaf=self.min_samples_leaf,
                choose_features=partial(draw_features, count=self.max_features, rng=rng),
            ).fit(X[rows], y[rows])
            for rows in [bootstrap(n, rng) for _ in range(self.n_estimators)]
        ]
        self.n_features_in_ = d

    def tree_predictions(self, X: ArrayLike) -> Array:
        """Return a row per tree and a column per query."""
        X = as_queries(self, X)
        return np.array([tree.predict(X) for tree in self.estimators_])


class RandomForestClassifier(Forest):
    """Predicts the class that most trees choose. The trees split by entropy."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        y = as_labels(y, length=len(X))
        self.grow(DecisionTreeClassifier, X, y)
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        return vote_shares(self.tree_predictions(X), self.classes_)

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


class RandomForestRegressor(Forest):
    """Predicts the mean over the trees."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.grow(DecisionTreeRegressor, X, as_vector(y, length=len(X)))
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self.tree_predictions(X).mean(axis=0)

    def predict_variance(self, X: ArrayLike) -> Array:
        return between_tree_variance(self.tree_predictions(X))
