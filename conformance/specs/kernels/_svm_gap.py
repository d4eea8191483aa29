"""How far a candidate's SVM objective lies above the optimum, from its outputs alone.

Both measures are lower bounds on the true gap, so neither can overstate a fault.
"""

from typing import Any

import numpy as np

from conformance.kit import Case, Expected, Tolerance
from reference.arrays import Array

GAP = Tolerance(
    1e-2,
    "fixed steps, and SMO with random pairs, come to rest about 1% above the least objective",
    doubtful=3e-2,
)
# SMO solvers commonly stop once every margin is this near to what its multiplier demands.
MARGIN_SLACK = 1e-3
# Decision values that no w can give are charged as if by features of this relative variance.
UNEXPLAINED = 1e-4
# A target that asks for a side of the boundary, but for no margin.
SIDE = 1e-12
WEIGHT_FOR_INTERCEPT = ("penalised-intercept", "no-intercept")


def signs(case: Case, labels: Array) -> Array:
    return np.where(labels == case.y.max(), 1.0, -1.0)


def signed(*decisions: Array) -> Array:
    """Join decision values into one f. One-vs-rest gives a column per class: -f and f."""
    f = np.vstack(decisions)
    return f[:, 0] if f.shape[1] == 1 else (f[:, -1] - f[:, 0]) / 2


def optimum(case: Case, ref: Any) -> dict[str, Array]:
    """Return the multipliers, and the decision values on the rows and then on the queries."""
    model = ref.SVM(**case.params).fit(case.X, case.y)
    beta = np.zeros(len(case.X))
    beta[model.support_] = model.dual_coef_
    f = model.decision_function(np.vstack([case.X, case.X_new]))
    return {"beta": beta, "f": f, "origin": model.origin_}


class Problem:
    """One case's objective P(f) = ½||w||² + C Σ loss(y f), with its least value."""

    def __init__(self, case: Case, want: Expected) -> None:
        self.case, self.ref, self.n = case, want.ref, len(case.X)
        solved = want.derive(optimum)
        self.beta, self.f, self.y = solved["beta"], solved["f"], signs(case, case.y)
        self.alpha, self.margins = self.beta * self.y, self.y * self.f[: self.n]
        self.C, self._origin = case.params["C"], solved["origin"]
        # With no row on the margin, the textbook's formulas give no b, and its fallbacks only guess.
        is_bounded = np.isclose(np.abs(self.beta[self.beta != 0]), self.C, rtol=1e-9, atol=0).all()
        self.is_b_open = is_bounded and not any(map(want.follows, WEIGHT_FOR_INTERCEPT))
        if not want.follows("squared-hinge"):
            # A C that no multiplier reaches can be lowered, and the optimum stays: a hard margin.
            self.C = min(self.C, np.abs(self.alpha).max())
        self.least = abs(self.alpha @ self.margins) / 2 + self.loss(self.margins).sum()

    def loss(self, margins: Array) -> Array:
        return self.C * self.ref.hinge(margins)

    def gram(self, points: Array) -> Array:
        model = self.ref.SVM(**self.case.params)
        model.origin_ = self._origin
        return model.gram(points, points)

    def gap_of_values(self, f: Array) -> float:
        """Return the relative gap of the function with these values on the rows and queries.

        For margins m = y f, and the optimum's w*, m* and α, the gap to the dual value is exactly

            ½ ||w - w*||² + Σ [C loss(mᵢ) - C loss(m*ᵢ) + αᵢ (mᵢ - m*ᵢ)].

        ||w - w*|| is at least the shortest length that turns the optimum's values into these, up
        to a constant. No term minds which b of an optimal interval is taken.
        """
        change = f - self.f - np.mean(f - self.f)
        margins = self.y * (self.f + change if self.is_b_open else f)[: self.n]
        terms = self.loss(margins) - self.loss(self.margins) + self.alpha * (margins - self.margins)
        rows = np.maximum(np.abs(terms) - self.C * MARGIN_SLACK, 0).sum()
        K = self.gram(np.vstack([self.case.X, self.case.X_new]))
        K = K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean()
        ridge = UNEXPLAINED * np.abs(K.diagonal()).mean() * np.eye(len(K))
        return float(rows + abs(change @ np.linalg.solve(K + ridge, change)) / 2) / self.least

    def gap_of_boundary(self, zeros: Array, labels: Array, enough: float) -> float:
        """Return the relative gap of the best function with these zeros and query labels.

        That is an SVM again, with further rows whose target is 0, or just one side of 0. If the
        optimum itself is within `enough` of meeting them, its cost is returned.
        """
        n, queries = self.n, len(labels)
        K = self.gram(np.vstack([self.case.X, self.case.X_new, zeros]))
        targets = np.r_[self.y, SIDE * signs(self.case, labels), np.zeros(len(zeros))]

        def misses(f: Array) -> Array:
            return np.where(targets == 0, np.abs(f), np.sign(targets) * (targets - f))

        at_zeros = self.f[0] + (K[n + queries :, :n] - K[0, :n]) @ self.beta
        cost = self.loss(1 - misses(np.r_[self.f, at_zeros])[n:]).sum()
        if cost <= enough * self.least:
            return float(cost / self.least)
        beta, b = self.ref.solve_dual(K, targets, self.C)
        f = K @ beta + b
        excess = abs(beta @ f / 2 + self.loss(1 - misses(f)).sum() - self.least)
        return float(excess / self.least)
