"""What the penalised linear models share."""

import numpy as np

from conformance.kit import (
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
    attribute,
    close,
    data,
    rounding,
    twists,
)
from conformance.kit.observations import PREDICTED_VALUES

# Names under which people take the weight of a penalty.
PENALTY_NAMES = (
    "alpha",
    "lam",
    "lambda_",
    "lmbda",
    "lamda",
    "lambd",
    "lambda_param",
    "lambda_reg",
    "reg",
    "reg_factor",
    "reg_lambda",
    "reg_strength",
    "regularization",
    "l2",
    "l2_lambda",
    "l2_penalty",
    "l1",
    "l1_penalty",
    "l",
)

PENALISED_INTERCEPT = "The intercept is a weight on a constant feature, penalised like the others."
STANDARDISED_PENALTY = "The penalty falls on the weights of standardised features."
NO_INTERCEPT = "The model has no intercept."

REGRESSION = Interface(
    "regressor",
    ("X", "y"),
    {
        "predictions": PREDICTED_VALUES,
        "coef": attribute("coef_", optional=True),
        "intercept": attribute("intercept_", shape="", optional=True),
    },
    (Parameter("alpha", PENALTY_NAMES),),
)


def few_rows(rng: Random) -> Data:
    """On few rows the penalty, and every single row, counts for much."""
    return data.regression(rng, rows=(7, 10), features=(2, 3), noise=1.0)


def petal_width() -> Data:
    iris = data.named("iris", rows=30, standardise=True)
    return {"X": iris["X"][:, :3], "y": iris["X"][:, 3] + 2, "X_new": iris["X_new"][:, :3]}


def at_the_minimiser(case: Case, got: Outputs, want: Expected, share: float) -> Finding:
    """Compare the predictions, allowing an iterative solver this share of the spread of y."""
    slack = share * float(case.y.std())
    reason = f"{share:.1%} of the spread of y, which costs about {share**2:.0e} of the loss"
    message = "The predictions are not those of the minimiser."
    # The loss feels the mean square of the errors, so only that shows a fit to be clearly short.
    errors = np.abs(got.predictions - want.predictions)
    peak = errors.max() / np.sqrt(np.mean(errors**2)) if errors.any() else 1.0
    tolerance = Tolerance(slack, reason, doubtful=4 * slack * float(peak))
    return close(got.predictions, want.predictions, message, tolerance)


def scale_alpha(spec: Spec, id: str, text: str, axis: str, factor: float, per_row: int = 0) -> None:
    """Add a convention under which alpha means alpha · factor · n^per_row to the reference."""

    def params(case: Case) -> Data:
        return {"alpha": case.params["alpha"] * factor * len(case.X) ** per_row}

    spec.convention(id, text, axis=axis, params=params)


def add_shared_clauses(spec: Spec, alpha_power: int) -> None:
    """Add what holds of ridge and lasso alike. alpha scales as X to the given power."""
    minimiser, fit = f"{spec.id}.minimiser", f"fit_{spec.id}"

    @spec.requirement(
        f"{spec.id}.attributes", alone="coef_ and intercept_ are not what predict uses."
    )
    def attributes(case: Case, got: Outputs, want: Expected) -> Finding | None:
        """coef_ and intercept_ give the predictions."""
        if got.coef.size != case.X.shape[1]:
            return None
        line = case.X_new @ got.coef.ravel() + got.intercept
        slack = rounding(abs(case.y).max())
        return close(line, got.predictions, "X·coef_ + intercept_ differs from predict(X).", slack)

    spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, count=1)
    spec.twist(twists.REFIT, twists.ONE_QUERY, twists.integers(("X", "y", "X_new")), count=1)
    spec.twist(twists.huge_offset(), twists.tiny_scale(alpha=alpha_power), judged_by=[minimiser])
    tiny_y = twists.tiny_scale(["y"], alpha=2 - alpha_power)
    spec.twist(twists.huge_offset(["y"]), tiny_y, judged_by=[minimiser])

    uncentred = {"X.mean(axis=0), y.mean()": "np.zeros(X.shape[1]), 0.0"}
    fitting = f"self.coef_, self.intercept_ = {fit}(X, y, self.alpha)"
    with_ones = f"w = {fit}(np.c_[X, np.ones(len(X))], y, self.alpha)[0]; self.coef_, self.intercept_ = w[:-1], w[-1]"
    standardised = f"s = X.std(0) + (X.std(0) == 0); w, self.intercept_ = {fit}(X / s, y, self.alpha); self.coef_ = w / s"
    spec.convention(
        "penalised-intercept",
        PENALISED_INTERCEPT,
        axis="design",
        edits={**uncentred, fitting: with_ones},
    )
    spec.convention(
        "standardised-penalty", STANDARDISED_PENALTY, axis="design", edits={fitting: standardised}
    )
    spec.convention("no-intercept", NO_INTERCEPT, axis="design", accepted=False, edits=uncentred)

    intercept = "y_mean - x_mean @ w"
    for id, hint, edits in [
        (
            "intercept-is-mean",
            "The intercept is the mean of y, which is right only when X is centred.",
            {intercept: "y_mean"},
        ),
        (
            "intercept-sign",
            "The intercept adds mean(X)·w to mean(y), where it should subtract it.",
            {intercept: "y_mean + x_mean @ w"},
        ),
        ("intercept-not-used", "predict leaves out the intercept.", {" + self.intercept_": ""}),
        (
            "features-not-centred",
            "y is centred but X is not, so the weights have to stand in for the intercept.",
            {"X - x_mean, y": "X, y"},
        ),
        (
            "mean-of-all-entries",
            "X is centred on the mean of all its entries, with no axis=0.",
            {"X.mean(axis=0), y.mean()": "np.full(X.shape[1], X.mean()), y.mean()"},
        ),
        (
            "only-y-centred",
            "The mean of y serves as the intercept, and X is never centred.",
            {"X - x_mean, y": "X, y", intercept: "y_mean"},
        ),
    ]:
        spec.fault(id, hint, edits, caught_by=minimiser)
