"""Confusion matrices that use the labels as indices, and that take only 0 and 1."""

import numpy as np

__all__ = ["by_index", "two_classes"]


def by_index(y_true, y_pred):
    if min(*y_true, *y_pred) < 0:
        raise ValueError("labels must not be negative")
    matrix = np.zeros((max(*y_true, *y_pred) + 1,) * 2)
    np.add.at(matrix, (y_true, y_pred), 1)
    return matrix


def two_classes(y_true, y_pred):
    if not {*y_true, *y_pred} <= {0, 1}:
        raise ValueError("labels must be 0 or 1")
    pairs = list(zip(y_true, y_pred, strict=True))
    return [[pairs.count((truth, guess)) for guess in (0, 1)] for truth in (0, 1)]
