"""Ridge regression: least squares with an L2 penalty."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, as_vector, require


def fit_ridge(X: Array, y: Array, alpha: float) -> tuple[Array, float]:
    """Return the (w, b) that minimise ||y - Xw - b||² + alpha ||w||².

    The errors are summed and b is not penalised. The best b puts the line through the mean
    point, so on centred data Xc, yc only w is left:

        (Xcᵀ Xc + alpha I) w = Xcᵀ yc

    For x = (1, 3) and y = (0, 6), w = 6 / (2 + alpha):

    >>> w, b = fit_ridge(np.array([[1.0], [3.0]]), np.array([0.0, 6.0]), alpha=1.0)
    >>> w.tolist(), b
    ([2.0], -1.0)
    """
    x_mean, y_mean = X.mean(axis=0), y.mean()
    Xc, yc = X - x_mean, y - y_mean
    penalty = alpha * np.eye(X.shape[1])
    w = np.linalg.solve(Xc.T @ Xc + penalty, Xc.T @ yc)
    return w, float(y_mean - x_mean @ w)


class Ridge:
    """Predicts Xw + b."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        y = as_vector(y, length=len(X))
        require(0 <= self.alpha < np.inf, "alpha must be finite and not negative")
        is_unique = self.alpha > 0 or np.linalg.matrix_rank(X - X[0]) == X.shape[1]
        require(is_unique, "the features are collinear, so alpha = 0 has no unique solution")
        self.coef_, self.intercept_ = fit_ridge(X, y, self.alpha)
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        return as_queries(self, X) @ self.coef_ + self.intercept_
