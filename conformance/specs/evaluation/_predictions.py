"""Pairs of true and predicted labels, and the cases that every count of them is judged on."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import Case, Data, Random, Spec, data, generated
from conformance.kit.case import CaseSource

AXES = {"y_true": "n", "y_pred": "n"}
# Labels this large differ as integers, but not once they are turned into floats.
HUGE_LABEL = 2**60

Make = Callable[[Random], Data]


def from_counts(rng: Random, counts: Any, labels: Sequence[int] | None = None) -> Data:
    """Return shuffled labels that have this confusion matrix."""
    truth, guess = np.indices(np.shape(counts)).reshape(2, -1).repeat(np.ravel(counts), axis=1)
    names, order = np.array(labels or range(len(counts))), rng.permutation(len(truth))
    return {"y_true": names[truth[order]], "y_pred": names[guess[order]]}


def predictions(rng: Random, classes: int = 3, labels: Sequence[int] | None = None) -> Data:
    """Draw unbalanced classes, each with more false positives than false negatives or fewer."""
    while True:
        counts = rng.integers(0 if classes > 2 else 1, 5, (classes, classes))
        np.fill_diagonal(counts, 2 + 2 * rng.permutation(classes + 2)[:classes])
        sizes = counts.sum(axis=1)
        if len(set(sizes)) == classes and (sizes != counts.sum(axis=0)).all():
            return from_counts(rng, counts, labels)


def other_labels(rng: Random, classes: int) -> Data:
    """The labels have gaps, and one of them has two digits."""
    return predictions(rng, classes, [2, 5, data.between(rng, (10, 17))][-classes:])


def labels_in(case: Case) -> set[int]:
    return {*case.y_true.tolist(), *case.y_pred.tolist()}


def has_several_classes(case: Case) -> bool:
    return len(labels_in(case)) > 1


def is_multiclass(case: Case) -> bool:
    return len(labels_in(case)) > 2


def once(make: Make) -> CaseSource:
    return generated(make, 1)


def ordinary(source: Callable[[Make], CaseSource] = once) -> list[CaseSource]:
    """Return the core cases. `source` turns a way to draw labels into a method's cases."""
    return [source(partial(predictions, classes=classes)) for classes in (2, 2, 2, 3, 3, 4, 5)]


def add_situations(spec: Spec, source: Callable[[Make], CaseSource] = once) -> None:
    """Add the awkward label vectors."""

    def counted(*tables: list[list[int]]) -> list[CaseSource]:
        return [source(partial(from_counts, counts=table)) for table in tables]

    spec.situation(
        f"{spec.id}.other-labels",
        "edge",
        "Labels other than 0, 1, … are counted rightly, or refused.",
        source(partial(predictions, classes=2, labels=[-1, 1])),
        source(partial(predictions, labels=[-2, 0, 3])),
        source(partial(other_labels, classes=2)),
        source(partial(other_labels, classes=3)),
        may_refuse=True,
    )
    spec.situation(
        f"{spec.id}.one-sided-class",
        "edge",
        "It is right when a class is never predicted, or is only predicted.",
        *counted(
            [[0, 0], [2, 5]],
            [[4, 0], [3, 0]],
            [[4, 0, 1], [2, 0, 1], [2, 0, 3]],
            [[4, 2, 1], [0, 0, 0], [2, 1, 3]],
            [[3, 1, 2], [2, 4, 1], [0, 0, 0]],
        ),
    )
    spec.situation(
        f"{spec.id}.all-right-or-all-wrong",
        "edge",
        "It is right when a class's predictions are all right, or all wrong.",
        *counted([[3, 0], [0, 2]], [[1, 2], [3, 0]]),
    )
    spec.situation(
        f"{spec.id}.many-rows",
        "edge",
        "It is right when the counts are in the hundreds.",
        *counted([[300, 23], [41, 270]]),
    )
    spec.situation(
        f"{spec.id}.huge-labels",
        "stress",
        "Labels of about 1e+18 are told apart, or refused.",
        source(partial(predictions, classes=2, labels=[HUGE_LABEL, HUGE_LABEL + 1])),
        may_refuse=True,
    )
