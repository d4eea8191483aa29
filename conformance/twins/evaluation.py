"""scikit-learn's precision, recall and F1, for the one class that is named."""

from numpy.typing import ArrayLike
from sklearn import metrics


def precision(y_true: ArrayLike, y_pred: ArrayLike, label: int) -> float:
    return metrics.precision_score(y_true, y_pred, labels=[label], average=None)[0]


def recall(y_true: ArrayLike, y_pred: ArrayLike, label: int) -> float:
    return metrics.recall_score(y_true, y_pred, labels=[label], average=None)[0]


def f1(y_true: ArrayLike, y_pred: ArrayLike, label: int) -> float:
    return metrics.f1_score(y_true, y_pred, labels=[label], average=None)[0]
