"""One-vs-rest: K two-class models, each of which sets one class against all the others.

Their yes-or-no answers alone leave ambiguous regions, which no class claims or several do.
So the class with the highest score is predicted. Equal scores go to the smallest label.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_queries
from reference.multiclass.binary import as_problem, fit_copy, score


def is_ambiguous(scores: Array) -> Array:
    """Say for each row of scores whether other than exactly one class claims it.

    >>> is_ambiguous(np.array([[1, -1, -2], [1, 2, -1], [-1, -2, -3]])).tolist()
    [False, True, True]
    """
    return (scores > 0).sum(axis=1) != 1


class OneVsRest:
    """Wraps any two-class estimator that has decision_function or predict_proba."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, index = as_problem(X, y)
        count = len(self.classes_)
        self.estimators_ = [fit_copy(self.estimator, X, index == k) for k in range(count)]
        self.n_features_in_ = X.shape[1]
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return each class's score against the rest, a column per class."""
        X = as_queries(self, X)
        return np.column_stack([score(model, X) for model in self.estimators_])

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return each model's probability of its own class, scaled so that a row sums to 1."""
        X = as_queries(self, X)
        own = np.column_stack([model.predict_proba(X)[:, 1] for model in self.estimators_])
        return own / own.sum(axis=1, keepdims=True)

    def is_ambiguous(self, X: ArrayLike) -> Array:
        return is_ambiguous(self.decision_function(X))
