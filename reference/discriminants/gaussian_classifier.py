"""What LDA and QDA share: each class is a Gaussian, and Bayes' rule chooses between them."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, require
from reference.probability.bayes_posterior import posterior_from_logs


def split_by_class(X: Array, y: ArrayLike) -> tuple[Array, list[Array]]:
    """Return the labels in increasing order, and the rows of each.

    >>> classes, members = split_by_class(np.array([[1.0], [2.0], [3.0]]), [7, 4, 7])
    >>> classes.tolist(), [rows.tolist() for rows in members]
    ([4, 7], [[[2.0]], [[1.0], [3.0]]])
    """
    y = as_labels(y, length=len(X))
    classes = np.unique(y)
    require(len(classes) > 1, "y must hold at least two classes")
    return classes, [X[y == label] for label in classes]


class GaussianClassifier(ABC):
    """Predicts the class of largest posterior; a tie goes to the smallest label.

    `ridge` is added to every variance, which makes a singular covariance usable.
    """

    def __init__(self, ridge: float = 0.0) -> None:
        self.ridge = ridge

    @abstractmethod
    def estimate(self, members: list[Array]) -> None:
        """Set the priors, means and covariances from the rows of each class."""

    @abstractmethod
    def discriminants(self, X: Array) -> Array:
        """Return ln p(x | c) + ln P(c), up to a term that is the same for every class."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        require(0 <= self.ridge < np.inf, "ridge must be finite and not negative")
        classes, members = split_by_class(X, y)
        self.estimate(members)
        self.classes_, self.n_features_in_ = classes, X.shape[1]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        return posterior_from_logs(self.discriminants(as_queries(self, X)))

    def predict(self, X: ArrayLike) -> Array:
        best = self.discriminants(as_queries(self, X)).argmax(axis=1)
        return self.classes_[best]
