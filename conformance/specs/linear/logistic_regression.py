"""Logistic regression: on overlapping classes the optimum is unique, whichever solver finds it."""

from functools import partial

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
    at_most,
    attribute,
    close,
    data,
    example,
    generated,
    holds,
    picks_the_best,
    rounding,
    twists,
    worst,
)
from conformance.kit.observations import PREDICTED_LABELS, PROBABILITIES, may_be_binary
from conformance.specs._fewer_classes import FEWER_CLASSES
from conformance.specs.linear import _penalty as penalty
from conformance.specs.linear._boundary import SEGMENT_AXES, boundary, crossings, with_segments
from conformance.specs.linear._logistic_faults import add_faults
from conformance.specs.linear._logistic_models import add_model_conventions
from conformance.specs.linear._logistic_penalty import add_penalty_conventions, divergence
from reference.linear import logistic

EXCESS_LOSS = Tolerance(
    1e-4, "a solver may stop within 1e-4 of the least mean log loss", doubtful=5e-4
)
# A hundred times that, so that weights which are a tenth off still pass.
MODEST_GAIN = 1e-2


def two_classes(rng: Random) -> Data:
    return with_segments(rng, data.classes(rng, rows=(25, 45), features=(3, 4), separation=1.5))


def few_rows(rng: Random) -> Data:
    """On few rows the penalty, and every single row, counts for much."""
    return with_segments(rng, data.classes(rng, rows=(12, 15), features=(2, 2), separation=1.6))


def three_classes(rng: Random) -> Data:
    return with_segments(rng, data.classes(rng, 3, rows=(30, 40), features=(2, 3), separation=1.2))


def four_classes(rng: Random) -> Data:
    """A model that never predicts one class shows here that it is no two-class model."""
    return with_segments(rng, data.classes(rng, 4, rows=(40, 48), features=(2, 2), separation=1.0))


def pass_fail(scale: float | None = None) -> Data:
    table = data.named("pass_fail", standardise=scale is None)
    scaled = {name: table[name] * (scale or 1) for name in ("X", "X_new")}
    return table | scaled | {"X_from": -9 * np.abs(scaled["X"][:1]), "X_to": 9 * scaled["X"][-1:]}


def iris_sepals() -> Data:
    """Versicolor and virginica, which overlap."""
    iris = data.named("iris", standardise=True)
    drawn = {"X": iris["X"][50::3, :2], "y": iris["y"][50::3] - 1, "X_new": iris["X_new"][:, :2]}
    return with_segments(np.random.default_rng(0), drawn)


def classes_overlap(case: Case) -> bool:
    """Each class overlaps the rest, so that every convention has an optimum of modest size."""
    X = case.X[:, np.ptp(case.X, axis=0) > 0]
    labels = case.classes
    if len(labels) < 2 or not X.size or np.linalg.cond(X - X.mean(axis=0)) > 6:
        return False
    targets = [case.y] + [case.y == label for label in labels if len(labels) > 2]
    # So weak a penalty leaves an optimum where it is, and lets a runaway fit run far.
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return all(abs(logistic.LogisticRegression(1e4).fit(Z, y).coef_).max() < 3 for y in targets)


spec = Spec(
    id="logistic_regression",
    title="Logistic regression",
    topic="Logistic regression",
    reference="reference.linear.logistic:LogisticRegression",
    twin=Twin("sklearn.linear_model:LogisticRegression", {"solver": "newton-cg", "tol": 1e-10}),
    interface=Interface(
        "classifier",
        ("X", "y"),
        {
            "labels": PREDICTED_LABELS,
            "probabilities": PROBABILITIES,
            "boundary": boundary(unless="probabilities"),
            "coef": attribute("coef_", optional=True),
            "intercept": attribute("intercept_", optional=True),
        },
        (Parameter("C", penalty.PENALTY_NAMES, optional=True),),
    ),
    # C stays near 1, as a fixed step has to be stable whether it is read as C or as λ.
    cases=[
        generated(two_classes, 3, C=[0.5, 2.0, 1.0]),
        generated(few_rows, 3, C=[0.6, 1.5, 0.5]),
        generated(three_classes, 2, C=[0.5, 2.0]),
        generated(four_classes, 1, C=[0.8]),
        example("pass-fail", pass_fail, C=1.0),
        example("iris", iris_sepals, C=0.75),
    ],
    axes=SEGMENT_AXES,
    domain=classes_overlap,
    budget=Budget(),
    library=(
        "sklearn.linear_model.LogisticRegression",
        "sklearn.linear_model.LogisticRegressionCV",
        "sklearn.linear_model.SGDClassifier",
        "statsmodels.discrete",
        "statsmodels.genmod",
    ),
)


def has_crushing_penalty(case: Case, want: Expected) -> bool:
    """Say whether the strength that was found for a fixed penalty leaves hardly any weights.

    Ignoring X is then near the optimum, so the excess is measured against what the weights gain.
    """
    is_found = want.follows("fixed-penalty") or want.follows("fixed-penalty-per-row")
    return is_found and not case.situation and case.params["C"] * len(case.X) < 0.5


@spec.requirement("logistic_regression.optimum", converges=True)
def optimum(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The fitted model is the one at which the gradient of the log loss vanishes."""
    if got.has("probabilities"):
        excess = float(divergence(got.probabilities, want.probabilities))
        if has_crushing_penalty(case, want):
            gain = divergence(want.probabilities.mean(axis=0), want.probabilities)
            excess /= min(1.0, float(gain) / MODEST_GAIN)
        message = "The probabilities are not those of the optimum."
        return at_most(excess, EXCESS_LOSS, message, got.probabilities, want.probabilities)
    points = crossings(got)
    if not len(points):
        return None
    scores = np.sort(want.ref.log_probabilities(points @ want.coef.T + want.intercept), axis=1)
    lead = scores[:, -1] - scores[:, -2]
    message = "On the decision boundary, the optimum's log-odds are not zero."
    # Log-odds that are off by δ at p = ½ cost δ² / 8. A penalty that leaves almost no weights
    # has small log-odds everywhere, so they are measured against their spread on the data.
    spread = min(1.0, np.ptp((case.X - case.X.mean(axis=0)) @ want.coef.T, axis=0).max() / 4)
    excess = np.mean((lead / spread) ** 2) / 8
    return at_most(excess, EXCESS_LOSS, message, lead, np.zeros(len(lead)))


@spec.requirement(
    "logistic_regression.labels",
    converges=True,
    alone="predict does not return the class with the highest probability.",
)
def labels(case: Case, got: Outputs, want: Expected) -> Finding:
    """predict gives the most probable class."""
    if got.has("probabilities"):
        scores, margin = got.probabilities, rounding(1.0)
    else:
        scores, margin = want.probabilities, Tolerance(0.1, "the boundary itself is judged apart")
    return picks_the_best(
        got.labels, scores, case.classes, margin, "A label is not the most probable class."
    )


@spec.requirement("logistic_regression.distribution")
def distribution(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Each row of probabilities is non-negative and sums to 1."""
    totals = got.probabilities.sum(axis=1)
    return worst(
        close(totals, np.ones(len(totals)), "A row of probabilities does not sum to 1."),
        holds(got.probabilities.min() >= -1e-6, "A probability is negative.", got.probabilities),
    )


@spec.requirement(
    "logistic_regression.attributes", alone="coef_ and intercept_ are not what predict_proba uses."
)
def attributes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """coef_ and intercept_ give the probabilities."""
    d, P = case.X.shape[1], got.probabilities
    count = got.intercept.size
    if got.coef.size != count * d or count not in (P.shape[1], 1 if P.shape[1] == 2 else None):
        return None
    # A row per class is usual, but a column per class is just as clear.
    layouts = [got.coef.reshape(count, d).T, got.coef.reshape(d, count)]
    implied = []
    for scores in (case.X_new @ W + got.intercept.ravel() for W in layouts):
        implied.append(np.exp(logistic.log_probabilities(scores)))
        if count > 1:
            implied.append(np.exp(logistic.log_probabilities(-np.logaddexp(0, -scores))))
    nearest = min(implied, key=lambda one: np.abs(one - P).max())
    return close(
        nearest,
        P,
        "coef_ and intercept_ give other probabilities than predict_proba.",
        rounding(1.0, 10),
    )


may_be_binary(spec)
spec.caveat(
    "Without predict_proba, the decision boundary is checked but the probabilities are not.",
    when=lambda got: not got.has("probabilities"),
)

BOTH = [generated(two_classes, 2, C=[0.5, 2.0]), generated(three_classes, 1, C=[1.0])]
spec.twist(twists.REFIT, twists.OTHER_LABELS, of=BOTH)
spec.twist(FEWER_CLASSES, count=1, of=BOTH[1:])
spec.twist(
    twists.DUPLICATE_ROWS,
    twists.ONE_QUERY,
    twists.integers(("X", "X_new")),
    twists.ONE_FEATURE,
    count=1,
    of=BOTH,
)
spec.twist(
    twists.FAR_QUERY,
    of=BOTH,
    judged_by=["logistic_regression.labels", "logistic_regression.distribution"],
)
# Only a penalty makes the weight of a constant feature unique.
spec.twist(
    twists.CONSTANT_FEATURE,
    count=1,
    of=[generated(lambda rng: Case(two_classes(rng), needs=("C",)), 1, C=[1.0])],
)
STRESSED = ["logistic_regression.optimum"]
spec.twist(twists.huge_offset(), of=BOTH, judged_by=STRESSED)
spec.situation(
    "logistic_regression.tiny-scale-x",
    "stress",
    "It is right when X is scaled by 1e-4, or by 1e-8.",
    example("pass-fail", partial(pass_fail, 1e-4), C=np.inf),
    example("pass-fail", partial(pass_fail, 1e-8), C=np.inf),
    judged_by=STRESSED,
)

add_penalty_conventions(spec)
add_model_conventions(spec)
add_faults(spec)
