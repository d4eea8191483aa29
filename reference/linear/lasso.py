"""The lasso: least squares with an L1 penalty, which sets some weights to exactly zero."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, as_vector, require

MAX_SWEEPS = 10_000


def soft_threshold(rho: float, alpha: float) -> float:
    """Move rho towards zero by alpha, and stop at zero.

    >>> [soft_threshold(rho, 1.0) for rho in (-3.0, 0.5, 3.0)]
    [-2.0, 0.0, 2.0]
    """
    return max(rho - alpha, 0.0) + min(rho + alpha, 0.0)


def fit_lasso(X: Array, y: Array, alpha: float) -> tuple[Array, float]:
    """Return the (w, b) that minimise ||y - Xw - b||² / 2n + alpha ||w||₁.

    b is not penalised, so centring removes it. With G = XcᵀXc / n and c = Xcᵀyc / n, the best
    wⱼ for given other weights is

        wⱼ = soft_threshold(cⱼ - Σₖ≠ⱼ Gⱼₖwₖ, alpha) / Gⱼⱼ

    and coordinate descent sweeps over j until nothing moves. For x = (1, 3) and y = (0, 6),
    G = 1 and c = 3:

    >>> w, b = fit_lasso(np.array([[1.0], [3.0]]), np.array([0.0, 6.0]), alpha=1.0)
    >>> w.tolist(), b
    ([2.0], -1.0)
    """
    x_mean, y_mean = X.mean(axis=0), y.mean()
    Xc, yc = X - x_mean, y - y_mean
    G, c = Xc.T @ Xc / len(X), Xc.T @ yc / len(X)
    w = np.zeros(X.shape[1])
    varying = np.flatnonzero(G.diagonal() > 0)
    for _ in range(MAX_SWEEPS):
        before = w.copy()
        for j in varying:
            rho = c[j] - G[j] @ w + G[j, j] * w[j]
            w[j] = soft_threshold(rho, alpha) / G[j, j]
        # The change is measured in the predictions, so that it does not depend on X's units.
        if not np.linalg.norm(Xc @ (w - before)) > 1e-9 * np.linalg.norm(yc):
            break
    return w, float(y_mean - x_mean @ w)


class Lasso:
    """Predicts Xw + b."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        y = as_vector(y, length=len(X))
        require(0 <= self.alpha < np.inf, "alpha must be finite and not negative")
        self.coef_, self.intercept_ = fit_lasso(X, y, self.alpha)
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        return as_queries(self, X) @ self.coef_ + self.intercept_
