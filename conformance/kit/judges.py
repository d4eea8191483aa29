"""The comparisons that requirements are written with. Each returns a Finding."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformance.kit.findings import PASSED, Finding, Outcome, Tolerance

# Single precision keeps seven digits and a short computation loses up to two. The same
# margin covers the tiny constants that people add to keep a logarithm or an inverse finite.
ROUNDING = 1e-5

EXACT = Tolerance(0.0, "counts and labels are exact")


def rounding(scale: float, amplified: float = 1.0) -> Tolerance:
    """Return the tolerance for values of this size, times a condition number if there is one."""
    reason = "single-precision rounding on values of this size"
    if amplified != 1.0:
        reason += ", amplified by the problem's conditioning"
    return Tolerance(ROUNDING * float(scale) * float(amplified), reason)


def at_most(
    error: float, tolerance: Tolerance, message: str, observed: Any = None, expected: Any = None
) -> Finding:
    """Judge a certificate: a residual, gap or count that should be zero. NaN fails."""
    error = math.inf if math.isnan(error) else max(float(error), 0.0)
    outcome: Outcome = "fail"
    if error <= tolerance.value:
        outcome = "pass"
    elif error <= tolerance.doubtful:
        outcome = "inconclusive"
    return Finding(outcome, message, observed, expected, error, tolerance)


def close(
    observed: ArrayLike, expected: ArrayLike, message: str, tolerance: Tolerance | None = None
) -> Finding:
    """Judge the largest absolute difference; by default, against rounding on the largest value."""
    observed, expected = np.asarray(observed, dtype=float), np.asarray(expected, dtype=float)
    if observed.shape != expected.shape:
        message = f"The shape is {observed.shape}, where {expected.shape} is expected."
        return Finding("fail", message, observed, expected)
    tolerance = tolerance or rounding(np.abs(expected[np.isfinite(expected)]).max(initial=0.0))
    # Equal infinities are no error, though their difference is NaN.
    error = np.where(observed == expected, 0.0, np.abs(observed - expected)).max(initial=0.0)
    return at_most(error, tolerance, message, observed, expected)


def holds(condition: Any, message: str, observed: Any = None, expected: Any = None) -> Finding:
    """Judge a statement that is simply true or false."""
    return PASSED if condition else Finding("fail", message, observed, expected, None, EXACT)


def cannot_tell(what_would_settle_it: str) -> Finding:
    """Say that the evidence fits both a correct and a faulty candidate."""
    return Finding("inconclusive", what_would_settle_it)


def picks_the_best(
    labels: ArrayLike, scores: ArrayLike, classes: ArrayLike, margin: Tolerance, message: str
) -> Finding:
    """Judge that each label has the top score in its row, or is within the margin of it."""
    labels, scores, classes = np.asarray(labels), np.asarray(scores, float), np.asarray(classes)
    expected = classes[scores.argmax(axis=1)]
    chosen = labels[:, None] == classes
    if not chosen.any(axis=1).all():
        stray = f"A label is returned that is not among {classes.tolist()}."
        return holds(False, stray, labels, expected)
    shortfall = scores.max(axis=1) - scores[chosen]
    return at_most(shortfall.max(), margin, message, labels, expected)


def same_partition(observed: ArrayLike, expected: ArrayLike, message: str) -> Finding:
    """Judge that two labellings group the rows alike, whatever the groups are called."""
    observed, expected = np.asarray(observed), np.asarray(expected)
    differing = (observed[:, None] == observed) != (expected[:, None] == expected)
    pairs = Tolerance(0.0, "the count of pairs that are grouped differently is exact")
    return at_most(differing.sum() / 2, pairs, message, observed, expected)
