"""Mistakes in finding neighbours that no one edit of the reference stands for."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Trial
from conformance.kit.spec import Shows


def slips_on_training_rows(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Every failure is where the queries are the rows, and some of those are still right."""
    return all(
        np.array_equal(case.X, case.X_new)
        and np.isclose(got.predictions, want.predictions).mean() > 0.5
        for case, got, want in failed
    )


def cannot_see_fractions(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """It gives one answer to every query just where all the distances are below 1.

    As an edit, truncation would tie so many rows that it explained any near miss.
    """
    small = [one for one in failed if np.ptp(one.case.X, axis=0).max() < 1]
    varies = [np.ptp(one.got.predictions) > 0 for one in (*failed, *passed)]
    is_blind = bool(small) and not any(np.ptp(one.got.predictions) for one in small)
    return is_blind and np.mean(varies) > 0.5


def fails_in_large_units(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(
        str(case.situation).endswith("large-units") and not got.problems for case, got, _ in failed
    )


SYMPTOMS: list[tuple[str, str, Shows]] = [
    (
        "wrong-on-training-rows",
        "It is wrong on some queries that equal a training row, as when rounding makes an expanded squared distance negative and its root NaN.",
        slips_on_training_rows,
    ),
    (
        "distances-truncated",
        "Rows that are less than 1 apart are not told apart, as when the distances or the features are stored in an integer array.",
        cannot_see_fractions,
    ),
    (
        "distances-capped",
        "It goes wrong when the distances are large, as when a number such as 999 stands for infinity.",
        fails_in_large_units,
    ),
]
