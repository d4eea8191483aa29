"""Accuracy as one minus the error rate, in plain Python."""

__all__ = ["from_errors"]


def from_errors(y_true, y_pred):
    wrong = [1 for truth, guess in zip(y_true, y_pred, strict=True) if truth != guess]
    return 1 - len(wrong) / len(y_true)
