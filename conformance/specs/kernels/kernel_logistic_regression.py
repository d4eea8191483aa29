"""Kernel logistic regression: the multipliers may not be unique, but the probabilities are."""

from conformance.kit import (
    Budget,
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Spec,
    Tolerance,
    Twin,
    close,
    example,
    picks_the_best,
    rounding,
    twists,
)
from conformance.kit.observations import PREDICTED_LABELS, PROBABILITIES
from conformance.specs._log_odds import add_log_odds_symptoms
from conformance.specs.kernels import _machines as machines
from conformance.specs.kernels._machines import ORIGIN, source

ID = "kernel_logistic_regression"
SLACK = Tolerance(
    5e-3,
    "descent on the multipliers is slow, and this much in a probability barely moves the loss",
    doubtful=2e-2,
)
# Descent on the multipliers slows with the square of the kernel's size, so that is kept near 1.
POLYNOMIAL: Data = {"degree": [2, 3], "gamma": [0.4, 0.7, 1.25], "coef0": [1.25, 0.5, 0.0, 0.8]}

spec = Spec(
    id=ID,
    title="Kernel logistic regression",
    topic="Kernels",
    reference="reference.kernels.kernel_logistic:KernelLogisticRegression",
    twin=Twin("conformance.twins.kernel_logistic:KernelLogisticRegression"),
    interface=Interface(
        "classifier",
        ("X", "y"),
        {"labels": PREDICTED_LABELS, "probabilities": PROBABILITIES},
        machines.PARAMETERS,
    ),
    cases=[
        source("linear", 4, C=[3.0, 0.3, 5.0, 1.0]),
        source("rbf", 5, C=[2.0, 6.0, 0.5, 4.0, 1.0], gamma=[0.3, 0.15, 0.5, 1.5]),
        source("poly", 4, C=[1.0, 0.5, 1.5, 2.0], **POLYNOMIAL),
        example("iris", machines.iris, C=2.0, kernel="linear", gamma=0.4, degree=3, coef0=0.5),
    ],
    domain=machines.has_both_classes,
    budget=Budget(),
    library=("sklearn.linear_model.LogisticRegression", "sklearn.linear_model.SGDClassifier"),
)


@spec.requirement(f"{ID}.minimiser", converges=True)
def minimiser(case: Case, got: Outputs, want: Expected) -> Finding:
    """The model minimises ½||w||² plus C times the cross-entropy, in the kernel's features."""
    if got.has("probabilities"):
        message = "The probabilities are not those of the minimiser."
        return close(got.probabilities, want.probabilities, message, SLACK)
    message = "A label is not the one that the minimiser finds more probable."
    # Two probabilities move apart twice as fast as either moves.
    return picks_the_best(got.labels, want.probabilities / 2, case.classes, SLACK, message)


@spec.requirement(f"{ID}.labels", alone="predict does not choose the more probable class.")
def labels(case: Case, got: Outputs, want: Expected) -> Finding:
    """predict gives the more probable class."""
    message = "A label is not the more probable one."
    return picks_the_best(got.labels, got.probabilities, case.classes, rounding(1), message)


machines.awkward_data(spec)
spec.situation(
    f"{ID}.extreme-scores",
    "stress",
    "The probabilities stay finite when the log-odds are in the thousands.",
    example(
        "far",
        lambda: twists.changed(machines.iris(), ["X_new"], lambda values: 1e4 * values),
        C=2.0,
        kernel="linear",
    ),
)
spec.caveat("Only two classes are judged. one_vs_rest and one_vs_one judge the step to more.")
spec.caveat(
    "With no predict_proba only the labels were judged, which a nearby model shares.",
    lambda got: not got.has("probabilities"),
)

machines.conventions(spec)
BALANCE = "np.append(np.ones(n), 0.0)"
SIMILARITIES = "self.kernel(X - self.origin_, self.points_)"
spec.convention(
    "penalised-intercept",
    "The intercept is a weight on a constant feature, penalised like the others.",
    axis="intercept",
    edits={BALANCE: "np.append(np.ones(n), -1 / C)", ORIGIN: f"0 * {ORIGIN}"},
)
spec.convention(
    "no-intercept",
    "The model has no intercept.",
    axis="intercept",
    edits={BALANCE: "np.append(np.zeros(n), 1.0)", ORIGIN: f"0 * {ORIGIN}"},
)
spec.convention(
    "penalty-on-multipliers",
    "The penalty is ||α||², not αᵀKα: the kernel values are treated as features.",
    edits={
        SIMILARITIES: f"{SIMILARITIES} @ self.kernel(self.points_, self.points_)",
        ORIGIN: f"0 * {ORIGIN}",
    },
)

machines.kernel_faults(spec, f"{ID}.minimiser")
COLUMNS = "np.column_stack([sigmoid(-f), sigmoid(f)])"
DECISION = "@ self.dual_coef_ + self.b_"
INTERCEPT = "(self.b_ - self.dual_coef_ @ self.points_ @ self.origin_)"
for id, hint, edits, caught_by in [
    (
        "columns-swapped",
        "The columns of predict_proba are swapped: the smaller label comes first.",
        {COLUMNS: "np.column_stack([sigmoid(f), sigmoid(-f)])"},
        "minimiser",
    ),
    (
        "log-odds-doubled",
        "predict_proba takes a softmax of (−f, f), which doubles the log-odds. It should be σ(f).",
        {COLUMNS: "np.column_stack([sigmoid(-2 * f), sigmoid(2 * f)])"},
        "minimiser",
    ),
    (
        "intercept-not-used",
        "An intercept is fitted, but predictions leave it out.",
        {DECISION: f"{DECISION} - {INTERCEPT}"},
        "minimiser",
    ),
    (
        "intercept-sign",
        "The intercept enters the predictions with the wrong sign.",
        {DECISION: f"{DECISION} - 2 * {INTERCEPT}"},
        "minimiser",
    ),
    (
        "labels-counted-twice",
        "The weights already carry the labels' signs, and predictions multiply by y again.",
        {
            "self.similarities(as_queries(self, X))": "self.kernel(np.asarray(X), self.points_ + self.origin_)",
            DECISION: f"@ abs(self.dual_coef_) + {INTERCEPT}",
        },
        "minimiser",
    ),
    (
        "one-newton-step",
        "The fit stops after one Newton step, long before the gradient vanishes.",
        {".max() < 1e-6": ".max() < np.inf"},
        "minimiser",
    ),
    (
        "score-cut-at-half",
        "predict cuts the log-odds at ½. That is the cut for the probability; theirs is 0.",
        {"(X) > 0": "(X) > 0.5"},
        "labels",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"{ID}.{caught_by}")
add_log_odds_symptoms(spec, "the intercept")
