"""Rosenblatt's perceptron.

If some unit vector separates the classes with margin γ, and no row [x, 1] is longer than R,
it makes at most (R / γ)² updates. If none does, it never settles.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, require


def fit_perceptron(X: Array, signs: Array, max_iter: int) -> tuple[Array, float]:
    """Return (w, b) after a pass over the rows with no mistake, or after max_iter passes.

    A row with label t = ±1 is a mistake when t (w·x + b) ≤ 0, and then w += t x and b += t.
    For x = (0.5, -1), both rows are mistakes once: w = 0.5 + 1 and b = 1 - 1.

    >>> w, b = fit_perceptron(np.array([[0.5], [-1.0]]), np.array([1, -1]), max_iter=10)
    >>> w.tolist(), b
    ([1.5], 0.0)
    """
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_iter):
        mistakes = 0
        for x, t in zip(X, signs.tolist(), strict=True):
            if t * (w @ x + b) <= 0:
                w, b = w + t * x, b + t
                mistakes += 1
        if mistakes == 0:
            break
    return w, b


class Perceptron:
    """One perceptron for two classes, and one per class against the rest for more.

    It is trained on standardised features, because R / γ is vast far from the origin.
    """

    def __init__(self, max_iter: int = 1000) -> None:
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        y = as_labels(y, length=len(X))
        self.classes_ = np.unique(y)
        require(len(self.classes_) > 1, "y must hold at least two classes")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        positives = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        fits = [
            fit_perceptron((X - mean) / spread, np.where(y == label, 1, -1), self.max_iter)
            for label in positives
        ]
        self.coef_ = np.array([w for w, _ in fits]) / spread
        self.intercept_ = np.array([b for _, b in fits]) - self.coef_ @ mean
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        scores = as_queries(self, X) @ self.coef_.T + self.intercept_
        best = scores.argmax(axis=1) if scores.shape[1] > 1 else np.where(scores[:, 0] > 0, 1, 0)
        return self.classes_[best]
