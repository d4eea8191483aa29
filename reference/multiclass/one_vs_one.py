"""One-vs-one: a two-class model for each of the K(K-1)/2 pairs, fitted to that pair's rows.

Each model votes for one of its two classes, and the class with most votes is predicted. This has
ambiguous regions too: a may beat b, b beat c, and c beat a. A tied vote goes to the class with
the highest sum of scores, and then to the smallest label.
"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_queries
from reference.multiclass.binary import as_problem, fit_copy, score


def tally(scores: Array, pairs: list[tuple[int, int]], count: int) -> tuple[Array, Array]:
    """Return each class's votes and summed scores. A pair's score is positive for its second.

    Here 1 beats 0, 0 beats 2, and 2 beats 1:

    >>> votes, sums = tally(np.array([[1.0, -2.0, 4.0]]), [(0, 1), (0, 2), (1, 2)], 3)
    >>> votes.tolist(), sums.tolist()
    ([[1.0, 1.0, 1.0]], [[1.0, -3.0, 2.0]])
    """
    votes, sums = np.zeros((2, len(scores), count))
    for (first, second), duel in zip(pairs, scores.T, strict=True):
        votes[:, second] += duel > 0
        votes[:, first] += duel <= 0
        sums[:, second] += duel
        sums[:, first] -= duel
    return votes, sums


def leaders(votes: Array) -> Array:
    """Mark the classes that have the most votes in each row."""
    return votes == votes.max(axis=1, keepdims=True)


class OneVsOne:
    """Wraps any two-class estimator that has decision_function or predict_proba."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, index = as_problem(X, y)
        self.pairs_ = list(combinations(range(len(self.classes_)), 2))
        self.estimators_ = []
        for first, second in self.pairs_:
            rows = (index == first) | (index == second)
            self.estimators_.append(fit_copy(self.estimator, X[rows], index[rows] == second))
        self.n_features_in_ = X.shape[1]
        return self

    def tally(self, X: ArrayLike) -> tuple[Array, Array]:
        """Return the votes and the summed scores, a column per class."""
        X = as_queries(self, X)
        scores = np.column_stack([score(model, X) for model in self.estimators_])
        return tally(scores, self.pairs_, len(self.classes_))

    def predict(self, X: ArrayLike) -> Array:
        votes, sums = self.tally(X)
        return self.classes_[np.where(leaders(votes), sums, -np.inf).argmax(axis=1)]

    def is_ambiguous(self, X: ArrayLike) -> Array:
        """Say for each row whether the vote is tied."""
        return leaders(self.tally(X)[0]).sum(axis=1) > 1
