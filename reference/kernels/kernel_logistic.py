"""Kernel logistic regression: logistic regression on Φ(x), written with kernels alone.

With targets t = 0 or 1, f(x) = ⟨w, Φ(x)⟩ + b and p = σ(f), it minimises

    ½ ||w||² - C Σ [tᵢ log pᵢ + (1 - tᵢ) log(1 - pᵢ)].

The gradient vanishes at w = Σ βᵢ Φ(xᵢ) with βᵢ = C (tᵢ - pᵢ). For y = ±1 this is the dual form
βᵢ = αᵢyᵢ, with 0 < αᵢ < C. No αᵢ is zero, so a prediction sums over every training point.
For more than two classes, see reference.multiclass.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, require
from reference.kernels.functions import Kernel

NEWTON_STEPS = 500


def sigmoid(f: Array) -> Array:
    """Return 1 / (1 + exp(-f)), with no overflow."""
    return np.exp(-np.logaddexp(0.0, -f))


def solve_dual(K: Array, t: Array, C: float) -> tuple[Array, float]:
    """Return the β and b that solve β = C (t - σ(Kβ + b)) and Σβ = 0, by Newton's method.

    The second equation is there because b is not penalised. If the kernel tells the points
    nothing, p is the share of ones:

    >>> beta, b = solve_dual(np.zeros((4, 4)), np.array([0, 1, 1, 1]), C=4.0)
    >>> beta.round(9).tolist(), round(float(np.exp(b)), 9)
    ([-3.0, 1.0, 1.0, 1.0], 3.0)
    """
    n = len(t)
    design = np.column_stack([C * K, np.ones(n)])
    balance = np.append(np.ones(n), 0.0)

    # The unknowns are θ = (β / C, b), which are near 1 whatever C is.
    def residual(theta: Array) -> Array:
        errors = t - sigmoid(design @ theta)
        return np.append(theta[:n] - errors, balance @ theta)

    theta = np.zeros(n + 1)
    for _ in range(NEWTON_STEPS):
        p, now = sigmoid(design @ theta), residual(theta)
        jacobian = np.vstack([np.eye(n, n + 1) + (p * (1 - p))[:, None] * design, balance])
        step = np.linalg.solve(jacobian, now)
        if np.abs(design @ step).max() < 1e-6:
            theta -= step
            return C * theta[:n], float(theta[n])
        # Far from the solution a whole step can overshoot.
        while np.linalg.norm(residual(theta - step)) > np.linalg.norm(now):
            step /= 2
        theta -= step
    raise ValueError("the problem is too ill-conditioned to solve: lower C or rescale the features")


class KernelLogisticRegression:
    """Predicts the larger label where its probability is above ½."""

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "linear",
        gamma: float = 1.0,
        degree: int = 2,
        coef0: float = 0.0,
    ) -> None:
        self.C = C
        self.kernel = Kernel(kernel, gamma, degree, coef0)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        self.classes_, targets = np.unique(as_labels(y, length=len(X)), return_inverse=True)
        require(len(self.classes_) == 2, "y must hold exactly two classes")
        require(0 < self.C < np.inf, "C must be positive and finite")
        self.origin_ = self.kernel.origin(X)
        self.points_ = X - self.origin_
        self.dual_coef_, self.b_ = solve_dual(self.similarities(X), targets, self.C)
        self.n_features_in_ = X.shape[1]
        return self

    def similarities(self, X: Array) -> Array:
        """Return the kernel between the rows of X and the training points."""
        return self.kernel(X - self.origin_, self.points_)

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the log-odds f(x) = Σ βᵢ k(xᵢ, x) + b."""
        return self.similarities(as_queries(self, X)) @ self.dual_coef_ + self.b_

    def predict_proba(self, X: ArrayLike) -> Array:
        f = self.decision_function(X)
        return np.column_stack([sigmoid(-f), sigmoid(f)])

    def predict(self, X: ArrayLike) -> Array:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]
