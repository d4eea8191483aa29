"""One-vs-rest, around a base estimator whose every fit is known."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    Trial,
    call,
    close,
    picks_the_best,
    rounding,
)
from conformance.kit.observations import PROBABILITIES
from conformance.specs.multiclass._wrappers import WITHOUT_SCORES, wrapper_spec

spec = wrapper_spec(
    "one_vs_rest",
    "One-vs-rest",
    "OneVsRest",
    "OneVsRestClassifier",
    {
        "scores": call("decision_function", "X_new", optional=True),
        "probabilities": PROBABILITIES,
    },
)


@spec.requirement("one_vs_rest.winner")
def winner(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Each query gets the class whose model scores it highest, even if no model claims it."""
    # Where the models are all one, every label ties, and so would seem to show that fault.
    if not np.ptp(want.scores, axis=1).any():
        return None
    # Probabilities rank the classes as the scores do, until they saturate.
    scores = np.tanh(want.scores / 2)
    message = "A label is not that of the model with the highest score."
    return picks_the_best(got.labels, scores, case.classes, rounding(1), message)


@spec.requirement("one_vs_rest.scores", alone="decision_function is not the models' scores.")
def scores(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """decision_function holds each class's score against the rest."""
    if case.params["estimator"] == WITHOUT_SCORES:
        return None
    message = "A column is not the score of that class against the rest."
    return close(got.scores.squeeze(), want.scores.squeeze(), message)


@spec.requirement(
    "one_vs_rest.probabilities",
    alone="predict_proba is not each model's probability of its class, scaled to sum to 1.",
)
def probabilities(case: Case, got: Outputs, want: Expected) -> Finding:
    """predict_proba holds each model's probability of its own class, scaled to sum to 1."""
    return close(got.probabilities, want.probabilities, "The probabilities are not the models'.")


spec.convention(
    "scores-are-probabilities",
    "decision_function gives the models' probabilities, which rank the classes alike.",
    edits={"score(model, X) for": "model.predict_proba(X).T[1] for"},
)
spec.convention(
    "softmax",
    "predict_proba is the softmax of the models' scores.",
    edits={
        "own = np.column_stack(": "own = (lambda p: np.column_stack(p) / (1 - np.column_stack(p)))("
    },
)

BEST = "scores.argmax(axis=1)"
RAW = "np.column_stack([score(one, np.asarray(X)) for one in self.estimators_])"
for id, hint, edits, caught_by in [
    (
        "first-claim-wins",
        "The models' yes-or-no answers are compared, not their scores, so the first class wins "
        "where none or several say yes.",
        {BEST: f"({RAW} > 0).argmax(axis=1)"},
        "winner",
    ),
    (
        "last-claim-wins",
        "Each model that says yes overwrites the label, where the highest score should decide.",
        {BEST: f"(({RAW} > 0) * np.arange(scores.shape[1])).argmax(axis=1)"},
        "winner",
    ),
    (
        "best-starts-at-zero",
        "The search for the highest score starts from 0, so it fails where all are negative.",
        {BEST: f"np.maximum({RAW}, 0).argmax(axis=1)"},
        "winner",
    ),
    (
        "largest-magnitude",
        "The score furthest from zero wins, even when it is a firm no.",
        {BEST: f"abs({RAW}).argmax(axis=1)"},
        "winner",
    ),
    (
        "lowest-score",
        "The class with the lowest score wins, as when the probability of the rest is read.",
        {BEST: "scores.argmin(axis=1)"},
        "winner",
    ),
    (
        "last-class-never-wins",
        "The last class is left out when the scores are compared.",
        {BEST: "scores[:, :-1].argmax(axis=1)"},
        "winner",
    ),
    (
        "not-normalised",
        "The models' probabilities are not scaled, so a row of predict_proba does not sum to 1.",
        {"own / own.sum(axis=1, keepdims=True)": "own"},
        "probabilities",
    ),
    (
        "probability-of-the-rest",
        "predict_proba reads column 0 of each model, which is the probability of the rest.",
        {"model.predict_proba(X)[:, 1]": "model.predict_proba(X)[:, 0]"},
        "probabilities",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"one_vs_rest.{caught_by}")


@spec.symptom("winner", "The scores are right, but predict does not choose the highest.")
def right_scores(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    findings = [found for one in failed if (found := scores(*one))]
    is_wrong = any((found := winner(*one)) and found.outcome == "fail" for one in failed)
    return is_wrong and bool(findings) and all(one.outcome == "pass" for one in findings)
