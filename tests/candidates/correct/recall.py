"""Recall with a guarded divisor, and with one that raises on 0/0."""

__all__ = ["guarded", "unguarded"]


def guarded(y_true, y_pred, label):
    return ((y_true == label) & (y_pred == label)).sum() / ((y_true == label).sum() + 1e-7)


def unguarded(y_true, y_pred, label):
    guesses = [guess for truth, guess in zip(y_true, y_pred, strict=True) if truth == label]
    return guesses.count(label) / len(guesses)
