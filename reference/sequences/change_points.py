"""Change points: the cuts after which a signal is best described by one constant per segment.

The best way to cut the first j values into m + 1 segments ends with some segment [i, j), and
what comes before that is itself cut in the best way. So dynamic programming is exact:

    best(m, j) = min over i of best(m - 1, i) + error(i, j)

A segment may hold a single value. Of equally good cuts, the last is put as early as it can be.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_vector, require


def segment_errors(signal: Array) -> Array:
    """Return error[i, j], the squared error of signal[i:j] about its mean; infinite if empty."""
    n = len(signal)
    error = np.full((n + 1, n + 1), np.inf)
    for start in range(n):
        # Measuring from the segment's first value keeps the digits of a signal far from 0.
        values = signal[start:] - signal[start]
        lengths = np.arange(1, n - start + 1)
        error[start, start + 1 :] = (values**2).cumsum() - values.cumsum() ** 2 / lengths
    return error


def total_error(signal: Array, starts: Sequence[int]) -> float:
    """Return the squared error that is left when new segments start at these indices."""
    return float(sum(((part - part.mean()) ** 2).sum() for part in np.split(signal, starts)))


def change_points(signal: ArrayLike, n_changes: int) -> list[int]:
    """Return the indices at which new segments start, in order. 0 is not among them.

    >>> change_points([1, 1, 5, 6, 5, 0], n_changes=2)
    [2, 5]
    """
    signal = as_vector(signal, "signal")
    n = len(signal)
    require(0 <= n_changes < n, f"{n} values allow 0 to {n - 1} changes, not {n_changes}")
    error = segment_errors(signal)
    best, last_starts = error[0], []
    for _ in range(n_changes):
        totals = best[:, None] + error
        best = totals.min(axis=0)
        last_starts.append(totals.argmin(axis=0))
    starts, end = [], n
    for last_start in reversed(last_starts):
        end = int(last_start[end])
        starts.append(end)
    return starts[::-1]
