"""Precision as a mean over the predictions of the class, which is NaN if there are none."""

import numpy as np

__all__ = ["as_a_mean", "never_wrong_if_silent"]


def as_a_mean(y_true, y_pred, label):
    return np.float32(np.mean(y_true[y_pred == label] == label))


def never_wrong_if_silent(y_true, y_pred, label):
    truths = [truth for truth, guess in zip(y_true, y_pred, strict=True) if guess == label]
    return truths.count(label) / len(truths) if truths else 1
