"""Finds the rows on which two answers differ."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

# Two numbers are alike within this share of the range that the expected ones cover.
ALIKE = 1e-3


def renamed_like(clusters: NDArray[np.int_], others: NDArray[np.int_]) -> NDArray[np.int_]:
    """Give each cluster the name of the other cluster that it overlaps most, or a new name.

    >>> renamed_like(np.array([7, 7, 3, 3, 5]), np.array([0, 0, 1, 1, 1])).tolist()
    [0, 0, 1, 1, 2]
    """
    own = clusters.tolist()
    names: dict[int, int] = {}
    for (name, other), _ in Counter(zip(own, others.tolist(), strict=True)).most_common():
        if name not in names and other not in names.values():
            names[name] = other
    for extra, name in enumerate(sorted({*own} - {*names}), start=1):
        names[name] = max(others.tolist()) + extra
    return np.array([names[name] for name in own])


def differing_rows(
    observed: NDArray[np.float64], expected: NDArray[np.float64], holds: str
) -> tuple[NDArray[np.bool_], float | None]:
    """Return which rows differ and, for numbers, the largest difference."""
    if holds == "clusters":
        return renamed_like(observed.astype(int), expected.astype(int)) != expected, None
    if holds == "labels":
        return observed != expected, None
    errors = np.where(observed == expected, 0.0, np.abs(observed - expected))
    errors = errors.reshape(len(errors), -1).max(axis=1)
    finite = expected[np.isfinite(expected)]
    scale = 1.0 if holds == "probabilities" or not finite.size else np.ptp(finite) or abs(finite[0])
    return ~(errors <= ALIKE * scale), float(errors.max())
