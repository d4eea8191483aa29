"""Compares a candidate's subclusters with others, and finds out how it came by them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    Trial,
    at_most,
    holds,
    rounding,
    same_partition,
)
from reference.arrays import Array

# With room for more, the root of these small trees never splits.
CAPACITIES = range(2, 21)
# With larger leaves, these small trees could not be told from a list.
LEAF_CAPACITIES = range(2, 11)


def distances(points: Array, centres: Array) -> Array:
    return np.linalg.norm(points[:, None] - centres, axis=2)


def has_these_centres(case: Case, centres: Array, expected: Array, message: str) -> Finding:
    """Judge two sets of centres, in any order."""
    if len(centres) != len(expected):
        counts = f"{message} There are {len(centres)} subclusters, not {len(expected)}."
        return holds(False, counts, centres, expected)
    gaps = distances(centres, expected)
    # Running sums round in proportion to the coordinates, but must still resolve the threshold.
    scale = min(np.abs(case.X).max(), 100 * case.params["threshold"])
    error = max(gaps.min(axis=0).max(), gaps.min(axis=1).max())
    return at_most(error, rounding(scale), message, centres, expected)


def cluster_means(case: Case, got: Outputs) -> Array:
    return np.array([case.X[got.labels == name].mean(axis=0) for name in np.unique(got.labels)])


def covers(case: Case, centres: Array) -> Finding:
    """In any order, no subcluster's radius is over the threshold, so neither is their average."""
    spread = np.sqrt(np.mean(distances(case.X, centres).min(axis=1) ** 2))
    message = "On average, the rows are farther than the threshold from their nearest centres."
    return holds(spread <= case.params["threshold"], message, spread, case.params["threshold"])


def has_subclusters(
    case: Case, got: Outputs, want: Expected, centres: Array, message: str = ""
) -> Finding:
    """Compare the subclusters with these: by their centres, or else through the labels."""
    if got.has("centres"):
        return has_these_centres(case, got.centres, centres, message)
    if want.follows("member-labels"):
        return has_these_centres(case, cluster_means(case, got), centres, message)
    return same_partition(got.labels, distances(case.X, centres).argmin(axis=1), message)


def share_that_varies(trials: Sequence[Trial]) -> float | None:
    """Return the share of repeated fits whose subclusters change with the seed, unless it is 0."""

    def varies(case: Case, got: Outputs) -> bool:
        if got.has("centres"):
            return has_these_centres(case, got.centres, got.reruns[0].centres, "").outcome != "pass"
        is_grouped = case.params["n_clusters"] is not None
        return not is_grouped and same_partition(got.labels, got.reruns[0].labels, "").error != 0

    repeated = [varies(one.case, one.got) for one in trials if one.got.reruns]
    return float(np.mean(repeated)) if any(repeated) else None


def centres_by(name: str, values: range, case: Case, ref: Any) -> list[Array]:
    params = {**case.params, "n_clusters": None}
    return [ref.Birch(**params | {name: one}).fit(case.X).subcluster_centers_ for one in values]


def by_capacity(case: Case, ref: Any) -> list[Array]:
    return centres_by("branching_factor", CAPACITIES, case, ref)


def by_leaf_capacity(case: Case, ref: Any) -> list[Array]:
    return centres_by("leaf_capacity", LEAF_CAPACITIES, case, ref)


def built_in(
    capacities: range, fit: Callable[[Case, Any], list[Array]], trials: Sequence[Trial]
) -> float | None:
    """Return the least capacity that gives the candidate's subclusters on every case."""
    fitting = list(capacities)
    # The crowded cases, which have reruns, rule out most.
    for case, got, want in sorted(trials, key=lambda one: not one.case.reruns):
        if fitting and (got.has("centres") or case.params["n_clusters"] is None):
            centres = dict(zip(capacities, want.derive(fit), strict=True))
            fitting = [
                one
                for one in fitting
                if has_subclusters(case, got, want, centres[one]).outcome == "pass"
            ]
    return min(fitting, default=None)


built_in_capacity = partial(built_in, CAPACITIES, by_capacity)
built_in_leaf_capacity = partial(built_in, LEAF_CAPACITIES, by_leaf_capacity)
