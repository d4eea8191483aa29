"""Accuracy."""

import numpy as np

from conformance.kit import Case, Expected, Finding, Outputs, Spec, Twin, close, function, rounding
from conformance.specs._symptoms import may_be_rounded
from conformance.specs.evaluation import _predictions as cases

spec = Spec(
    id="accuracy",
    title="Accuracy",
    topic="Evaluation",
    reference="reference.evaluation.accuracy:accuracy",
    twin=Twin("sklearn.metrics:accuracy_score"),
    interface=function("y_true", "y_pred", shape=""),
    cases=cases.ordinary(),
    axes=cases.AXES,
    domain=cases.has_several_classes,
    library=("sklearn.metrics.accuracy_score", "sklearn.metrics.zero_one_loss"),
)


@spec.requirement("accuracy.share")
def share(case: Case, got: Outputs, want: Expected) -> Finding:
    """The value is the number of correct predictions over the number of predictions."""
    whole = rounding(100 if want.follows("percent") else 1)
    return close(got.value, want.value, "This is not the share of correct predictions.", whole)


def counts_two_classes_only(case: Case, got: Outputs) -> bool:
    """Say whether this is (TP + TN) / (TP + TN + FP + FN), over the rows that hold 0 and 1."""
    counted = np.maximum(case.y_true, case.y_pred) <= 1
    share = np.mean(case.y_true[counted] == case.y_pred[counted])
    return close(got.value, share, "").outcome == "pass"


spec.capability("multiclass", "more than two classes", cases.is_multiclass, counts_two_classes_only)
cases.add_situations(spec)
may_be_rounded(spec)

spec.convention(
    "percent", "The share is given in percent.", accepted=False, edits={"float(": "100 * float("}
)

SHARE = "np.count_nonzero(correct) / len(y_true)"
CORRECT = "y_true == y_pred"
for id, hint, edits in [
    ("error-rate", "The wrong predictions are counted, not the right ones.", {"==": "!="}),
    (
        "not-divided",
        "The count is not divided by the number of predictions.",
        {"/ len(y_true)": ""},
    ),
    (
        "divided-by-one-less",
        "The count is divided by one less than the number of predictions.",
        {"/ len(y_true)": "/ (len(y_true) - 1)"},
    ),
    ("integer-division", "The division is rounded down, as by //.", {"/ len(": "// len("}),
    (
        "balanced",
        "The classes' recalls are averaged, so a small class counts as much as a large one.",
        {SHARE: "np.mean([correct[y_true == c].mean() for c in np.unique(y_true)])"},
    ),
    (
        "every-pair-compared",
        "Every label is compared with every prediction, as when a column is broadcast against a row.",
        {SHARE: "np.mean(y_true[:, None] == y_pred)"},
    ),
    (
        "only-zero-and-one",
        "Only correct predictions of 0 and of 1 are counted, so every other class counts as wrong.",
        {CORRECT: f"({CORRECT}) & np.isin(y_true, [0, 1])"},
    ),
    (
        "true-negatives-missing",
        "Correct predictions of class 0 are not counted.",
        {CORRECT: f"({CORRECT}) & (y_true != 0)"},
    ),
    (
        "labels-as-booleans",
        "Labels are compared as zero against not zero, so all classes but 0 count as one.",
        {CORRECT: "(y_true != 0) == (y_pred != 0)"},
    ),
    (
        "labels-subtracted",
        "Errors are measured as |y_true − y_pred|, which counts them only for labels 0 and 1.",
        {SHARE: "1 - np.abs(y_true - y_pred).mean()"},
    ),
    (
        "last-prediction-skipped",
        "The last prediction is never counted as correct.",
        {CORRECT: f"({CORRECT})[:-1]"},
    ),
    (
        "first-prediction-skipped",
        "The first prediction is never counted as correct.",
        {CORRECT: f"({CORRECT})[1:]"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="accuracy.share")
