"""Precision, recall and F1 of one class against all the others.

The definitions leave 0/0 open. Here it is 0.
"""

from numpy.typing import ArrayLike

from reference.evaluation.confusion_matrix import count_outcomes


def precision(y_true: ArrayLike, y_pred: ArrayLike, label: object) -> float:
    """Return TP / (TP + FP): how many of the points predicted as the class belong to it.

    >>> precision([1, 0, 0, 2, 1], [1, 1, 1, 1, 0], label=1)
    0.25
    """
    n = count_outcomes(y_true, y_pred, label)
    return _ratio(n.tp, n.tp + n.fp)


def recall(y_true: ArrayLike, y_pred: ArrayLike, label: object) -> float:
    """Return TP / (TP + FN): how many of the class's points are found.

    >>> recall([1, 0, 0, 2, 1], [1, 1, 1, 1, 0], label=1)
    0.5
    """
    n = count_outcomes(y_true, y_pred, label)
    return _ratio(n.tp, n.tp + n.fn)


def f1(y_true: ArrayLike, y_pred: ArrayLike, label: object) -> float:
    """Return 2PR / (P + R), the harmonic mean of precision and recall.

    >>> round(f1([1, 0, 0, 2, 1], [1, 1, 1, 1, 0], label=1), 4)
    0.3333
    """
    P, R = precision(y_true, y_pred, label), recall(y_true, y_pred, label)
    return _ratio(2 * P * R, P + R)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
