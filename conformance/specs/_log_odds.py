"""Mistakes that show in a classifier's probabilities, whatever their cause in the code."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Spec, Trial
from reference.arrays import Array

# Nearer to 0 than this, a clip or single precision spoils a probability's logarithm.
TINY = 1e-3
# The share of a pattern that may be left unexplained, as by a solver that stops near the optimum.
NOISE = 0.02


def log_odds(trial: Trial) -> tuple[Array, Array]:
    """Return the found and the right log-odds of the two classes that meet on most queries."""
    got, want = trial.got.probabilities, trial.want.probabilities
    is_usable = (got > TINY) & (want > TINY)
    meetings = np.triu(is_usable.T.astype(int) @ is_usable, 1)
    first, second = np.unravel_index(meetings.argmax(), meetings.shape)
    rows = is_usable[:, first] & is_usable[:, second]
    if rows.sum() < 6:
        raise ValueError("too few queries to show a pattern")
    found, right = (np.log(P[rows, second] / P[rows, first]) for P in (got, want))
    return found, right


def are_shifted(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    changes = [found - right for found, right in map(log_odds, failed)]
    noise, shift = max(one.std() for one in changes), max(abs(one.mean()) for one in changes)
    return bool(noise < min(NOISE * shift, 0.01))


def are_reordered(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def has_every_column(got: Array, want: Array) -> bool:
        is_same = np.abs(got[:, :, None] - want[:, None]).max(axis=0) < 0.01
        return bool(is_same.any(axis=0).all() and not is_same.diagonal().all())

    return all(has_every_column(one.got.probabilities, one.want.probabilities) for one in failed)


def add_log_odds_symptoms(spec: Spec, constant: str) -> None:
    """`constant` names what makes up the constant term of this model's log-odds."""
    spec.symptom(
        "columns-out-of-order",
        "The probabilities are right, but their columns are not in the order of the sorted labels.",
        any_reading=True,
    )(are_reordered)
    spec.symptom(
        "constant-term",
        f"The log-odds are off by the same amount at every point: check {constant}.",
        any_reading=True,
    )(are_shifted)
