"""F1 as the overlap of two sets, and as a harmonic mean that raises when there is no hit."""

__all__ = ["dice", "harmonic"]


def _sets(y_true, y_pred, label):
    return [{i for i, value in enumerate(y) if value == label} for y in (y_true, y_pred)]


def dice(y_true, y_pred, label):
    actual, flagged = _sets(y_true, y_pred, label)
    return 2 * len(actual & flagged) / (len(actual) + len(flagged)) if actual | flagged else 1.0


def harmonic(y_true, y_pred, label):
    actual, flagged = _sets(y_true, y_pred, label)
    hits = len(actual & flagged)
    return 2 / (len(actual) / hits + len(flagged) / hits)
