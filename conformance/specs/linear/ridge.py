"""Ridge regression: what a conforming estimator does."""

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    Twin,
    attribute,
    close,
    data,
    example,
    generated,
    twists,
)
from conformance.kit.observations import PREDICTED_VALUES
from conformance.specs.linear._penalty import PENALTY_NAMES


def few_rows(rng: Random) -> Data:
    """On few rows the penalty, and every single row, counts for much."""
    return data.regression(rng, rows=(7, 10), features=(2, 3), noise=1.0)


def petal_width() -> Data:
    iris = data.named("iris", rows=30, standardise=True)
    return {"X": iris["X"][:, :3], "y": iris["X"][:, 3] + 2, "X_new": iris["X_new"][:, :3]}


def more_features_than_rows(rng: Random) -> Data:
    return data.regression(rng, rows=(4, 5), features=(6, 7))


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
    interface=Interface(
        "regressor",
        ("X", "y"),
        {
            "predictions": PREDICTED_VALUES,
            "coef": attribute("coef_", optional=True),
            "intercept": attribute("intercept_", shape="", optional=True),
        },
        (Parameter("alpha", PENALTY_NAMES),),
    ),
    cases=[
        generated(data.regression, 8, alpha=[3.0, 0.1, 1.0, 0.5]),
        generated(few_rows, 4, alpha=[2.0, 0.25, 4.0, 1.0]),
        example("iris", petal_width, alpha=2.0),
    ],
    domain=is_well_conditioned,
    budget=Budget(),
    library=("sklearn.linear_model", "sklearn.kernel_ridge"),
)


def solver_slack(case: Case) -> Tolerance:
    spread = float(case.y.std())
    reason = "0.2% of the spread of y, which costs an iterative solver millionths of the loss"
    return Tolerance(2e-3 * spread, reason, doubtful=1e-2 * spread)


@spec.requirement("ridge.minimiser", converges=True)
def minimiser(case: Case, got: Outputs, want: Expected) -> Finding:
    """Predictions come from the minimiser of the squared error plus the L2 penalty."""
    message = "The predictions are not those of the minimiser."
    return close(got.predictions, want.predictions, message, solver_slack(case))


@spec.requirement("ridge.attributes", alone="coef_ and intercept_ are not what predict uses.")
def attributes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """coef_ and intercept_ give the predictions."""
    if got.coef.size != case.X.shape[1]:
        return None
    line = case.X_new @ got.coef.ravel() + got.intercept
    return close(line, got.predictions, "X·coef_ + intercept_ differs from predict(X).")


spec.twist(
    twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, twists.REFIT, count=1
)
spec.twist(twists.ONE_QUERY, twists.integers(("X", "y", "X_new")), count=1)
spec.situation(
    "ridge.wide",
    "edge",
    "It is right with more features than rows.",
    generated(more_features_than_rows, 1, alpha=[1.0]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(alpha=2), judged_by=["ridge.minimiser"])
spec.twist(twists.huge_offset(["y"]), twists.tiny_scale(["y"]), judged_by=["ridge.minimiser"])

spec.convention("summed-loss", "The squared errors are summed.", axis="loss", default=True)
spec.convention(
    "mean-loss",
    "The squared errors are averaged, so alpha counts once per row.",
    axis="loss",
    params=lambda case: {"alpha": case.params["alpha"] * len(case.X)},
)
spec.convention(
    "halved-loss",
    "The loss carries a factor ½ and the penalty does not, which doubles alpha.",
    axis="half",
    params=lambda case: {"alpha": case.params["alpha"] * 2},
)
spec.convention(
    "halved-penalty",
    "The penalty carries a factor ½ and the loss does not, which halves alpha.",
    axis="half",
    params=lambda case: {"alpha": case.params["alpha"] / 2},
)
MEANS = "X.mean(axis=0), y.mean()"
FIT = "self.coef_, self.intercept_ = fit_ridge(X, y, self.alpha)"
spec.convention(
    "penalised-intercept",
    "The intercept is a weight on a constant feature, penalised like the others.",
    axis="design",
    edits={
        MEANS: "np.zeros(X.shape[1]), 0.0",
        FIT: "w = fit_ridge(np.c_[X, np.ones(len(X))], y, self.alpha)[0]; "
        "self.coef_, self.intercept_ = w[:-1], w[-1]",
    },
)
spec.convention(
    "no-intercept",
    "The model has no intercept.",
    axis="design",
    accepted=False,
    edits={MEANS: "np.zeros(X.shape[1]), 0.0"},
)
spec.convention(
    "standardised-penalty",
    "The features are standardised first, so the penalty falls on other weights.",
    axis="design",
    accepted=False,
    edits={
        FIT: "s = X.std(0) + (X.std(0) == 0); w, self.intercept_ = fit_ridge(X / s, y, self.alpha); "
        "self.coef_ = w / s"
    },
)

INTERCEPT = "y_mean - x_mean @ w"
PENALTY = "alpha * np.eye(X.shape[1])"
for id, hint, edits in [
    (
        "intercept-is-mean",
        "The intercept is the mean of y, which is right only when X is centred.",
        {INTERCEPT: "y_mean"},
    ),
    (
        "intercept-sign",
        "The intercept adds mean(X)·w to mean(y), where it should subtract it.",
        {INTERCEPT: "y_mean + x_mean @ w"},
    ),
    ("intercept-not-used", "predict leaves out the intercept.", {" + self.intercept_": ""}),
    (
        "features-not-centred",
        "y is centred but X is not, so the weights have to stand in for the intercept.",
        {"X - x_mean, y": "X, y"},
    ),
    (
        "only-y-centred",
        "The mean of y serves as the intercept, and X is never centred.",
        {"X - x_mean, y": "X, y", INTERCEPT: "y_mean"},
    ),
    (
        "penalty-on-every-entry",
        "alpha is added to every entry of XᵀX, not only to its diagonal.",
        {PENALTY: "alpha"},
    ),
    (
        "penalty-subtracted",
        "The penalty is subtracted, so it makes the weights larger.",
        {"Xc + penalty": "Xc - penalty"},
    ),
    (
        "penalty-squared",
        "The penalty is alpha², as when alpha·I is stacked under X in place of √alpha·I.",
        {PENALTY: "alpha**2 * np.eye(X.shape[1])"},
    ),
    (
        "first-weight-unpenalised",
        "The first feature's weight is left out of the penalty, as if it were the intercept.",
        {PENALTY: "alpha * np.diag(np.arange(X.shape[1]) > 0)"},
    ),
    (
        "last-weight-unpenalised",
        "The last feature's weight is left out of the penalty, as if it were the intercept.",
        {PENALTY: "alpha * np.diag(np.arange(X.shape[1])[::-1] > 0)"},
    ),
    (
        "singular-values-not-squared",
        "The shrinkage uses s / (s + alpha) on the singular values s, not s² / (s² + alpha).",
        {PENALTY: "(lambda _, s, V: alpha * V.T * s @ V)(*np.linalg.svd(Xc, full_matrices=False))"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="ridge.minimiser")
