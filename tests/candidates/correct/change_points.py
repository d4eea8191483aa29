"""Change points by exhaustive search, and by recursion from the right."""

from functools import cache
from itertools import combinations, pairwise

import numpy as np

__all__ = ["exhaustive", "segment_ends"]


def exhaustive(signal, n_changes):
    """Maximises Σ (segment's sum)² / length over all cuts, and returns the last of any tie."""
    n, sums = len(signal), [0, *np.cumsum(signal).tolist()]

    def explained(cuts):
        return sum((sums[j] - sums[i]) ** 2 / (j - i) for i, j in pairwise((0, *cuts, n)))

    return max(reversed(list(combinations(range(1, n), n_changes))), key=explained)


def segment_ends(signal, n_changes):
    """Single precision, and the signal's length is listed last."""
    signal, n = np.float32(signal), len(signal)

    @cache
    def error(start, end):
        return signal[start:end].var() * (end - start)

    @cache
    def best(start, changes):
        if not changes:
            return error(start, n), (n,)
        rests = ((cut, *best(cut, changes - 1)) for cut in range(start + 1, n - changes + 1))
        return min((error(start, cut) + cost, (cut, *cuts)) for cut, cost, cuts in rests)

    return np.array(best(0, n_changes)[1])
