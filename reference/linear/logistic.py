"""Logistic regression for two classes or more, by gradient descent or Newton's method.

With a column of ones in the design matrix A, the scores are S = AW and the probabilities are
P = softmax(S). For one-hot targets T the loss, which is convex, is

    L(W) = -Σᵢ Σₖ Tᵢₖ log Pᵢₖ + ||w||² / 2C

where w is W without its row of intercepts. C = ∞ is no penalty. With two classes the first
class's score is held at 0, so W has one column and P₁ = σ(w·x + b): w is the boundary's
normal, and the boundary lies at -b / ||w|| along it.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, require
from reference.linear.convex import gradient_descent, newton


def log_probabilities(scores: Array) -> Array:
    """Return log softmax(scores) by row, where one column stands for the two (0, score).

    >>> np.exp(log_probabilities(np.log([[3.0]]))).round(12).tolist()
    [[0.25, 0.75]]
    """
    if scores.shape[1] == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


class LogLoss:
    """L(W) with its derivatives. The penalty is ½ Σₖ Wₖᵀ R Wₖ, summed over the columns of W."""

    def __init__(self, A: Array, T: Array, R: Array) -> None:
        self.A, self.T, self.R = A, T, R

    def value(self, W: Array) -> float:
        cross_entropy = -(self.T * log_probabilities(self.A @ W)).sum()
        return float(cross_entropy + (W * (self.R @ W)).sum() / 2)

    def gradient(self, W: Array) -> Array:
        """Return Aᵀ(P - T) + RW."""
        P = np.exp(log_probabilities(self.A @ W))
        errors = P - self.T
        return self.A.T @ errors[:, -W.shape[1] :] + self.R @ W

    def hessian(self, W: Array) -> Array:
        """Return the blocks Aᵀ diag(Pₖ(δₖₗ - Pₗ)) A + δₖₗR, in the order of W.ravel().

        For two classes that is Aᵀ diag(p(1 - p)) A + R. So a Newton step solves a least-squares
        problem with weights p(1 - p), hence "iteratively reweighted least squares" (IRLS).
        """
        P = np.exp(log_probabilities(self.A @ W))[:, -W.shape[1] :]
        identity = np.eye(W.shape[1])
        weights = P[:, :, None] * (identity - P[:, None, :])
        blocks = np.einsum("ia,ikl,ib->akbl", self.A, weights, self.A)
        penalty = np.einsum("ab,kl->akbl", self.R, identity)
        return (blocks + penalty).reshape(W.size, W.size)


def fit_logistic(X: Array, T: Array, C: float, solver: str = "newton") -> tuple[Array, Array]:
    """Return the (w, b) that minimise L, with a column per score.

    At x = 0 one of two pass, and at x = 1 three of four, so b = log 1 and w = log 3:

    >>> X, passed = np.array([[0.0], [0], [1], [1], [1], [1]]), [0, 1, 0, 1, 1, 1]
    >>> w, b = fit_logistic(X, np.eye(2)[passed], C=np.inf)
    >>> np.exp([w.item(), b.item()]).round(6).tolist()
    [3.0, 1.0]
    """
    # The solvers work on standardised features, and `to_original` turns their W into ours.
    mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    A = np.c_[(X - mean) / spread, np.ones(len(X))]
    to_original = np.diag(np.r_[1 / spread, 1])
    to_original[-1, :-1] = -mean / spread
    penalised = to_original[:-1]
    loss = LogLoss(A, T, penalised.T @ penalised / C)
    start = np.zeros((A.shape[1], 1 if T.shape[1] == 2 else T.shape[1]))
    if np.isinf(C):
        require(
            not _is_separable(loss, start),
            "the classes are separable, so there is no optimum: set C",
        )
    W = newton(loss, start) if solver == "newton" else gradient_descent(loss, start)
    W = to_original @ W
    return W[:-1], W[-1]


def _is_separable(loss: LogLoss, start: Array) -> bool:
    """Say whether some direction lowers no row's margin and raises at least one."""
    A, T = loss.A, loss.T
    # Newton's method would run off that way, until L has no curvature left along it.
    curved = np.linalg.matrix_rank(loss.hessian(newton(loss, start)), tol=1e-4)
    if curved == np.linalg.matrix_rank(loss.hessian(start)):
        return False
    from scipy.optimize import linprog

    rivals = T[:, None, :] - np.eye(T.shape[1])
    margins = np.einsum("ia,ikl->ikal", A, rivals).reshape(T.size, -1)
    best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(T.size), bounds=(-1, 1))
    return bool(-best.fun > 1e-6)


class LogisticRegression:
    """Predicts the most probable class; a tie goes to the smaller label."""

    def __init__(self, C: float = np.inf, solver: str = "newton") -> None:
        self.C, self.solver = C, solver

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.classes_, index = np.unique(as_labels(y, length=len(X)), return_inverse=True)
        require(len(self.classes_) > 1, "y must hold at least two classes")
        require(self.C > 0, "C must be positive")
        require(self.solver in ("newton", "descent"), "solver must be 'newton' or 'descent'")
        T = np.eye(len(self.classes_))[index]
        w, b = fit_logistic(X, T, self.C, self.solver)
        self.coef_, self.intercept_, self.n_features_in_ = w.T, b, X.shape[1]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        scores = as_queries(self, X) @ self.coef_.T + self.intercept_
        return np.exp(log_probabilities(scores))

    def predict(self, X: ArrayLike) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
