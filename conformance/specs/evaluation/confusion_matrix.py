"""The confusion matrix: a row per true class, and a column per predicted class."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import (
    EXACT,
    Case,
    Expected,
    Finding,
    Outputs,
    Spec,
    Trial,
    Twin,
    close,
    function,
)
from conformance.specs.evaluation import _predictions as cases

spec = Spec(
    id="confusion_matrix",
    title="Confusion matrix",
    topic="Evaluation",
    reference="reference.evaluation.confusion_matrix:confusion_matrix",
    twin=Twin("sklearn.metrics:confusion_matrix"),
    interface=function("y_true", "y_pred"),
    cases=cases.ordinary(),
    axes=cases.AXES,
    domain=cases.has_several_classes,
    library=(
        "sklearn.metrics.confusion_matrix",
        "sklearn.metrics.multilabel_confusion_matrix",
        "sklearn.metrics.cluster.contingency_matrix",
        "scipy.stats.contingency.crosstab",
        "pandas.crosstab",
    ),
)


@spec.requirement("confusion_matrix.counts")
def counts(case: Case, got: Outputs, want: Expected) -> Finding:
    """Entry (i, j) counts the points of class i predicted as class j, in the labels' order.

    Where labels have gaps, row i may be label i, with zeros for the labels that do not occur.
    """
    matrix, labels = got.value, sorted(cases.labels_in(case))
    if labels[0] >= 0 and matrix.shape == (labels[-1] + 1,) * 2:
        occurring = matrix[np.ix_(labels, labels)]
        matrix = occurring if np.count_nonzero(occurring) == np.count_nonzero(matrix) else matrix
    return close(matrix, want.value, "The counts are wrong.", EXACT)


spec.capability(
    "multiclass",
    "more than two classes",
    cases.is_multiclass,
    lambda case, got: np.shape(got.value) == (2, 2),
)
cases.add_situations(spec)

CLASSES = "np.union1d(y_true, y_pred)"
COUNTS = "is_true.T.astype(int) @ is_predicted"
spec.convention(
    "transposed",
    "The rows are the predicted classes, and the columns the true ones.",
    accepted=False,
    edits={
        "as_label_pair(y_true, y_pred)\n    classes": "as_label_pair(y_pred, y_true)\n    classes"
    },
)
spec.convention(
    "largest-label-first",
    "The classes are in decreasing order, which puts the true positives at the top left.",
    accepted=False,
    edits={"    is_true, is": "    classes = classes[::-1]\n    is_true, is"},
)

for id, hint, edits, caught_by in [
    (
        "classes-from-truth-only",
        "The classes are taken from y_true alone, so predictions of any other class are lost.",
        {CLASSES: "np.unique(y_true)"},
        "one-sided-class",
    ),
    (
        "classes-from-predictions-only",
        "The classes are taken from y_pred alone, so a class that is never predicted is lost.",
        {CLASSES: "np.unique(y_pred)"},
        "one-sided-class",
    ),
    (
        "rows-and-columns-differ",
        "Rows come from y_true's classes and columns from y_pred's, but both need all the classes.",
        {
            "== classes, y_pred[:, None] == classes": "== np.unique(y_true), y_pred[:, None] == np.unique(y_pred)"
        },
        "one-sided-class",
    ),
    (
        "classes-coded-apart",
        "y_true and y_pred are each turned into indices on their own, so the same index can mean two classes.",
        {
            "y_true[:, None] == classes, y_pred[:, None] == classes": "[np.eye(len(classes), dtype=int)"
            "[np.unique(y, return_inverse=True)[1]] for y in (y_true, y_pred)]"
        },
        "one-sided-class",
    ),
    (
        "classes-sorted-as-text",
        "The labels are sorted as text, which puts 10 before 2.",
        {CLASSES: f"np.array(sorted({CLASSES}, key=str))"},
        "other-labels",
    ),
    (
        "classes-in-order-of-appearance",
        "The classes are in the order in which they first occur, not in increasing order.",
        {CLASSES: "np.array([*dict.fromkeys([*y_true, *y_pred])])"},
        "counts",
    ),
    (
        "last-class-missing",
        "The matrix is one class too small: labels 0 to m are m + 1 classes.",
        {CLASSES: f"{CLASSES}[:-1]"},
        "counts",
    ),
    (
        "repeats-counted-once",
        "No count exceeds 1. C[y_true, y_pred] += 1 adds only once per cell: loop, or use np.add.at.",
        {COUNTS: "(is_true.T @ is_predicted).astype(int)"},
        "counts",
    ),
    (
        "rows-share-one-list",
        "Every row holds the column totals, as when [[0] * k] * k repeats one list.",
        {COUNTS: "np.tile(is_predicted.sum(axis=0), (len(classes), 1))"},
        "counts",
    ),
    (
        "rows-normalised",
        "Each row is divided by its total, where counts are asked for.",
        {COUNTS: f"{COUNTS} / is_true.sum(axis=0)[:, None]"},
        "counts",
    ),
    (
        "errors-counted-twice",
        "Each error is counted on both sides of the diagonal.",
        {COUNTS: f"(C := {COUNTS}) + C.T - np.diag(np.diag(C))"},
        "counts",
    ),
    (
        "counts-overflow",
        "The counts are kept in 8 bits, so that large ones wrap round.",
        {COUNTS: f"({COUNTS}) % 256"},
        "many-rows",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"confusion_matrix.{caught_by}")


@spec.symptom(
    "negative-label-as-index",
    "Labels are used as row and column numbers, so a negative one counts from the far end.",
)
def negative_label_as_index(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def wraps(case: Case, got: Outputs) -> bool:
        counted = np.zeros(got.value.shape)
        np.add.at(counted, (case.y_true, case.y_pred), 1)
        return min(cases.labels_in(case)) < 0 and np.array_equal(counted, got.value)

    return all(wraps(one.case, one.got) for one in failed)
