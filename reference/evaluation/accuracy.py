"""Accuracy: the share of the predictions that are right."""

import numpy as np
from numpy.typing import ArrayLike

from reference.evaluation.confusion_matrix import as_label_pair


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the number of correct predictions over the number of predictions.

    >>> accuracy([0, 1, 2, 2], [0, 2, 2, 2])
    0.75
    """
    y_true, y_pred = as_label_pair(y_true, y_pred)
    correct = y_true == y_pred
    return float(np.count_nonzero(correct) / len(y_true))
