"""Counts of predictions, by their true and their predicted class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, require


class Outcomes(NamedTuple):
    """True and false positives and negatives, where one class is positive and all others not."""

    tp: int
    tn: int
    fp: int
    fn: int


def as_label_pair(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    """Return two label vectors that can be compared entry by entry."""
    truth = as_labels(y_true, "y_true")
    guess = as_labels(y_pred, "y_pred", length=len(truth))
    are_alike = isinstance(truth[0], str) == isinstance(guess[0], str)
    require(are_alike, "y_true and y_pred mix text with numbers")
    return truth, guess


def confusion_matrix(y_true: ArrayLike, y_pred: ArrayLike) -> Array:
    """Return C, where C[i, j] counts the points of class i that are predicted as class j.

    The classes are the labels that occur in either argument, in increasing order.

    >>> confusion_matrix([0, 0, 0, 1], [0, 1, 1, 1]).tolist()
    [[1, 2], [0, 1]]
    """
    y_true, y_pred = as_label_pair(y_true, y_pred)
    classes = np.union1d(y_true, y_pred)
    is_true, is_predicted = y_true[:, None] == classes, y_pred[:, None] == classes
    return is_true.T.astype(int) @ is_predicted


def count_outcomes(y_true: ArrayLike, y_pred: ArrayLike, label: object) -> Outcomes:
    """Return TP, TN, FP and FN with `label` as the positive class.

    >>> count_outcomes([0, 0, 0, 1], [0, 1, 1, 1], label=1)
    Outcomes(tp=1, tn=1, fp=2, fn=0)
    """
    truth, guess = as_label_pair(y_true, y_pred)
    is_alike = np.isscalar(label) and isinstance(label, str) == isinstance(truth[0], str)
    require(is_alike, "label must be one class, written as those of y_true are")
    positive, flagged = truth == label, guess == label
    return Outcomes(
        tp=int((positive & flagged).sum()),
        tn=int((~positive & ~flagged).sum()),
        fp=int((~positive & flagged).sum()),
        fn=int((positive & ~flagged).sum()),
    )
