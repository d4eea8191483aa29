"""The lasso: with independent columns the minimiser is unique, so predictions are compared."""

from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Twin,
    data,
    example,
    generated,
)
from conformance.specs.linear import _penalty as penalty
from conformance.specs.linear import _stationarity as stationarity
from conformance.specs.linear._cut_short import add_cut_short_symptom, descent_path, squared_error
from reference.arrays import Array


def sparse_truth(rng: Random) -> Data:
    """Two features that count and are much alike, which takes many sweeps, among idle ones."""
    Z = rng.normal(size=(data.between(rng, (14, 20)), 5))
    Z[:, 2] = 0.8 * Z[:, 1] + 0.6 * Z[:, 2]
    X = data.skew(rng, Z, stretch=1.3)
    w = rng.choice([-1, 1]) * np.array([0, 4, -3, rng.uniform(-1, 1), 0])
    return {
        "X": X,
        "y": data.on_grid(X @ w + 2 + rng.normal(0, 0.1, len(X))),
        "X_new": data.queries(rng, X),
    }


def one_way(rng: Random, sign: int) -> Data:
    """Both weights move the same way at every step, which fools a stopping rule with no abs."""
    Z = np.linalg.qr(rng.normal(size=(16, 2)))[0] * 4
    Z[:, 1] = 0.8 * Z[:, 1] - 0.6 * Z[:, 0]
    X = data.skew(rng, Z, stretch=1.2)
    y = 3 * sign * Z.sum(axis=1) + 2 + rng.normal(0, 0.1, len(X))
    return {"X": X, "y": data.on_grid(y), "X_new": data.queries(rng, X)}


def just_past_the_threshold(rng: Random) -> Data:
    """However alpha = 1 is scaled, one feature's pull is under twice what it takes to leave zero."""
    Z = np.linalg.qr(np.c_[np.ones(8), rng.normal(size=(8, 4))])[0][:, 1:] * 8**0.5
    pulls = 1.8 * np.array([1 / 2, 1, 8 / 2, 8]) * rng.choice([-1, 1], 4)
    X_new = 2 * np.vstack([np.eye(4), -np.eye(4)])
    return {"X": data.on_grid(Z), "y": data.on_grid(Z @ pulls / 8 + 1), "X_new": X_new}


def useless_alpha(case: Case) -> float:
    """Return the least alpha at which every weight is zero."""
    return float(
        np.abs((case.X - case.X.mean(axis=0)).T @ (case.y - case.y.mean())).max() / len(case.X)
    )


def nothing_survives(rng: Random) -> Case:
    case = Case(penalty.few_rows(rng))
    case = case.with_data(y=data.on_grid(case.y / useless_alpha(case) / 2))
    return case.with_params(alpha=0.6)


def has_independent_columns(case: Case) -> bool:
    varying = case.X[:, np.ptp(case.X, axis=0) > 0]
    is_tall = len(varying) > varying.shape[1] > 0
    return is_tall and np.ptp(case.y) > 0 and np.linalg.cond(varying - varying.mean(axis=0)) < 8


spec = Spec(
    id="lasso",
    title="Lasso",
    topic="Named: lasso",
    reference="reference.linear.lasso:Lasso",
    twin=Twin("sklearn.linear_model:Lasso", {"tol": 1e-12, "max_iter": 100_000}),
    interface=penalty.REGRESSION,
    cases=[
        generated(penalty.few_rows, 5, alpha=[0.8, 0.3, 3.0, 6.0, 0.1]),
        generated(data.regression, 3, alpha=[0.2, 0.5, 0.05]),
        generated(sparse_truth, 6, alpha=[0.1, 2.0, 0.25, 0.15, 4.0, 0.05]),
        *(generated(partial(one_way, sign=sign), 1, alpha=[0.1]) for sign in (-1, 1)),
        generated(nothing_survives, 1),
        generated(just_past_the_threshold, 1, alpha=[1.0]),
        example(
            "digits",
            lambda: data.named("digits", rows=40, features=5, standardise=True),
            alpha=0.25,
        ),
    ],
    domain=has_independent_columns,
    budget=Budget(),
    library=(
        "sklearn.linear_model.Lasso",
        "sklearn.linear_model.LassoCV",
        "sklearn.linear_model.LassoLars",
        "sklearn.linear_model.lasso_path",
        "sklearn.linear_model.ElasticNet",
        "sklearn.linear_model.SGDRegressor",
        "sklearn.decomposition.sparse_encode",
    ),
)


@spec.requirement("lasso.minimiser", converges=True)
def minimiser(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Predictions come from the minimiser of the squared error plus the L1 penalty."""
    # The largest alphas are for summed losses. Far past the last weight, they would only
    # measure how far a subgradient step overshoots zero.
    if case.params["alpha"] > max(1.0, 0.7 * useless_alpha(case)):
        return None
    return penalty.at_the_minimiser(case, got, want, share=5e-3)


spec.convention("mean-loss", "The squared errors are averaged.", axis="loss", default=True)
penalty.scale_alpha(
    spec,
    "summed-loss",
    "The squared errors are summed, so alpha is shared among the rows.",
    "loss",
    1,
    per_row=-1,
)
penalty.scale_alpha(
    spec, "unhalved-loss", "The loss has no factor ½, which halves alpha.", "half", 0.5
)
penalty.add_shared_clauses(spec, alpha_power=1)

THRESHOLD = "max(rho - alpha, 0.0) + min(rho + alpha, 0.0)"
UPDATE = "soft_threshold(rho, alpha) / G[j, j]"
# A faulty sweep may never settle.
FEW_SWEEPS = {"MAX_SWEEPS = 10_000": "MAX_SWEEPS = 200"}
for id, hint, edits in [
    (
        "hard-threshold",
        "Weights above the threshold are kept whole, where they should shrink by alpha.",
        {THRESHOLD: "rho * (abs(rho) > alpha)"},
    ),
    (
        "negative-branch-sign",
        "For negative weights alpha is subtracted, which pushes them away from zero.",
        {THRESHOLD: "(rho - alpha) * (abs(rho) > alpha)"},
    ),
    (
        "no-negative-weights",
        "No weight can be negative, as when the soft threshold has no negative branch.",
        {THRESHOLD: "max(rho - alpha, 0.0)"},
    ),
    (
        "negative-weights-unpenalised",
        "Only positive weights are penalised: the slope of |w| is −1 below zero, not 0.",
        {THRESHOLD: "max(rho - alpha, 0.0) + min(rho, 0.0)"},
    ),
    (
        "no-dead-zone",
        "Weights are shrunk past zero: the soft threshold lacks its max(…, 0).",
        {THRESHOLD: "rho - alpha * np.sign(rho)"},
    ),
    (
        "dead-zone-too-wide",
        "A weight is set to zero within twice the amount by which the others shrink: use one threshold for both.",
        {THRESHOLD: "(rho - alpha * np.sign(rho)) * (abs(rho) > 2 * alpha)"},
    ),
    (
        "threshold-after-division",
        "The threshold is applied after dividing by the column's squared norm, not before.",
        {UPDATE: "soft_threshold(rho / G[j, j], alpha)"},
    ),
    (
        "threshold-after-division-uncentred",
        "The threshold is applied after dividing by the column's squared norm, not before.",
        {UPDATE: "soft_threshold(rho, alpha * np.mean(X[:, j] ** 2)) / G[j, j]"},
    ),
    (
        "threshold-not-scaled",
        "The proximal step thresholds at alpha, where it should at alpha times the step size.",
        {UPDATE: "soft_threshold(rho, alpha * np.linalg.norm(G, 2)) / G[j, j]"},
    ),
    (
        "l2-penalty",
        "The penalty is on the squared weights, which makes it ridge regression.",
        {UPDATE: "rho / (G[j, j] + alpha)"},
    ),
    (
        "one-sweep",
        "Only one sweep over the coordinates is made.",
        {"range(MAX_SWEEPS)": "range(1)"},
    ),
    (
        "watches-last-coordinate",
        "The stopping rule looks only at the last coordinate, so it stops while others still move.",
        {"Xc @ (w - before)": "(w - before)[-1:]"},
    ),
    (
        "signed-stopping-rule",
        "The stopping rule lacks an absolute value, so it stops while the weights are falling.",
        {"np.linalg.norm(Xc @ (w - before))": "(w - before).max()"},
    ),
    (
        "own-term-not-restored",
        "The partial residual still has the coordinate's own term subtracted.",
        {" + G[j, j] * w[j]": ""},
    ),
]:
    spec.fault(id, hint, {**FEW_SWEEPS, **edits}, caught_by="lasso.minimiser")
stationarity.add_stationarity_symptoms(spec, stationarity.is_lasso)
spec.symptom(
    "stuck-at-zero",
    "A weight stays at zero though the data pulls on it by more than alpha: try each one again.",
)(stationarity.are_stuck_at_zero)


def lasso_path(case: Case, ref: Any) -> Array:
    return descent_path(case, squared_error(case), l1=len(case.X) * case.params["alpha"])


add_cut_short_symptom(spec, lasso_path)
