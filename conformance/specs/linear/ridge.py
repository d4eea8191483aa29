"""Ridge regression: the minimiser is unique, so predictions are compared directly."""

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
from conformance.specs.linear._cut_short import add_cut_short_symptom, descent_path, squared_error
from conformance.specs.linear._stationarity import add_stationarity_symptoms, is_ridge
from reference.arrays import Array


def more_features_than_rows(rng: Random) -> Data:
    return data.regression(rng, rows=(4, 5), features=(6, 7))


def nearly_collinear(rng: Random) -> Data:
    """y follows the tiny difference between two features, and at the queries they differ widely."""
    Z = np.linalg.qr(np.c_[np.ones(8), rng.normal(size=(8, 2))])[0][:, 1:] * 8**0.5
    X = Z[:, :1] + 4e-3 * Z[:, 1:] * [1, -1] + rng.uniform(-0.3, 0.3, 2)
    X_new = X + np.linspace(-3, 3, 8)[:, None] * [1, -1]
    return {"X": data.on_grid(X), "y": data.on_grid(Z @ [0.5, 1] + 1), "X_new": data.on_grid(X_new)}


def is_well_conditioned(case: Case) -> bool:
    Xc = case.X - case.X.mean(axis=0)
    gram = Xc.T @ Xc + case.params["alpha"] * np.eye(Xc.shape[1])
    return len(Xc) > 1 and np.ptp(case.y) > 0 and np.linalg.cond(gram) < 100


spec = Spec(
    id="ridge",
    title="Ridge regression",
    topic="Named: ridge",
    reference="reference.linear.ridge:Ridge",
    twin=Twin("sklearn.linear_model:Ridge", {"solver": "svd"}),
    interface=penalty.REGRESSION,
    cases=[
        generated(data.regression, 8, alpha=[3.0, 0.1, 1.0, 0.5]),
        generated(penalty.few_rows, 4, alpha=[2.0, 0.25, 4.0, 1.0]),
        example("iris", penalty.petal_width, alpha=2.0),
    ],
    domain=is_well_conditioned,
    budget=Budget(),
    library=(
        "sklearn.linear_model.Ridge",
        "sklearn.linear_model.RidgeCV",
        "sklearn.linear_model.ridge_regression",
        "sklearn.linear_model.ElasticNet",
        "sklearn.linear_model.SGDRegressor",
        "sklearn.kernel_ridge",
    ),
)


@spec.requirement("ridge.minimiser", converges=True)
def minimiser(case: Case, got: Outputs, want: Expected) -> Finding:
    """Predictions come from the minimiser of the squared error plus the L2 penalty."""
    return penalty.at_the_minimiser(case, got, want, share=2e-3)


spec.convention("summed-loss", "The squared errors are summed.", axis="loss", default=True)
penalty.scale_alpha(
    spec,
    "mean-loss",
    "The squared errors are averaged, so alpha counts once per row.",
    "loss",
    1,
    per_row=1,
)
penalty.scale_alpha(
    spec,
    "halved-loss",
    "The loss carries a factor ½ and the penalty does not, which doubles alpha.",
    "half",
    2,
)
penalty.scale_alpha(
    spec,
    "halved-penalty",
    "The penalty carries a factor ½ and the loss does not, which halves alpha.",
    "half",
    0.5,
)
penalty.add_shared_clauses(spec, alpha_power=2)
spec.situation(
    "ridge.no-penalty",
    "edge",
    "alpha = 0 gives ordinary least squares, or is refused.",
    generated(
        partial(data.regression, rows=(12, 15), features=(2, 2), stretch=1.1, offset=0.4),
        1,
        alpha=[0.0],
    ),
    may_refuse=True,
)
spec.situation(
    "ridge.wide",
    "edge",
    "It is right with more features than rows.",
    generated(more_features_than_rows, 1, alpha=[1.0]),
)
spec.situation(
    "ridge.nearly-collinear",
    "edge",
    "A direction in which the rows hardly vary is shrunk by the penalty, not dropped.",
    generated(nearly_collinear, 1, alpha=[2.0]),
)

for id, hint, matrix in [
    (
        "penalty-on-every-entry",
        "alpha is added to every entry of XᵀX, not only to its diagonal.",
        "alpha",
    ),
    (
        "penalty-subtracted",
        "The penalty is subtracted, so it makes the weights larger.",
        "-alpha * np.eye(X.shape[1])",
    ),
    (
        "penalty-squared",
        "The penalty is alpha², as when alpha·I is stacked under X in place of √alpha·I.",
        "alpha**2 * np.eye(X.shape[1])",
    ),
    ("penalty-square-root", "The penalty is √alpha, not alpha.", "alpha**0.5 * np.eye(X.shape[1])"),
    (
        "first-weight-unpenalised",
        "The first feature's weight is left out of the penalty, as if it were the intercept.",
        "alpha * np.diag(np.arange(X.shape[1]) > 0)",
    ),
    (
        "last-weight-unpenalised",
        "The last feature's weight is left out of the penalty, as if it were the intercept.",
        "alpha * np.diag(np.arange(X.shape[1])[::-1] > 0)",
    ),
    (
        "singular-values-not-squared",
        "The shrinkage uses s / (s + alpha) on the singular values s, not s² / (s² + alpha).",
        "(lambda _, s, V: alpha * V.T * s @ V)(*np.linalg.svd(Xc, full_matrices=False))",
    ),
]:
    spec.fault(id, hint, {"alpha * np.eye(X.shape[1])": matrix}, caught_by="ridge.minimiser")
spec.fault(
    "l1-penalty",
    "The penalty is on the weights' absolute values, which makes it the lasso.",
    {
        "def fit_ridge(": "from reference.linear.lasso import fit_lasso\ndef fit_ridge(",
        "    return w, ": "    w = fit_lasso(Xc, yc, alpha / len(X))[0]\n    return w, ",
    },
    caught_by="ridge.minimiser",
)
spec.fault(
    "small-singular-values-dropped",
    "Directions with small singular values are dropped. Keep them all: the penalty shrinks them.",
    {"Xc.T @ yc)": "Xc.T @ Xc @ np.linalg.pinv(Xc, 0.01) @ yc)"},
    caught_by="ridge.nearly-collinear",
)


def ridge_path(case: Case, ref: Any) -> Array:
    return descent_path(case, squared_error(case), l2=case.params["alpha"])


add_stationarity_symptoms(spec, is_ridge)
add_cut_short_symptom(spec, ridge_path)
