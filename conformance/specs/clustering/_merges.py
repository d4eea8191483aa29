"""Follows the merges of agglomerative clustering, through every way of breaking a tie."""

import copy
from typing import Any

import numpy as np

from conformance.kit import Case
from reference.arrays import Array

# Costs this close, relatively, may be put in either order by single-precision rounding.
TIE = 1e-4


def cheapest_pairs(clusters: Any) -> list[list[int]]:
    costs = clusters.costs()
    pairs = np.argwhere(costs <= costs.min() + TIE * abs(costs.min()))
    return pairs[pairs[:, 0] < pairs[:, 1]].tolist()


def can_be_reached(labels: Array, case: Case, ref: Any) -> bool:
    """Say whether some sequence of cheapest merges ends in this partition."""
    waiting = [(ref.Clusters(case.X.astype(float), case.params["linkage"]), len(labels))]
    wanted, seen = len(np.unique(labels)), set()
    while waiting:
        clusters, count = waiting.pop()
        if count == wanted:
            return True
        pairs = [(a, b) for a, b in cheapest_pairs(clusters) if labels[a] == labels[b]]
        for a, b in pairs:
            merged = copy.deepcopy(clusters) if len(pairs) > 1 else clusters
            merged.merge(a, b)
            if merged.names.tobytes() not in seen:
                seen.add(merged.names.tobytes())
                waiting.append((merged, count - 1))
    return False


def has_ties(case: Case, ref: Any) -> bool:
    """Say whether the tree could have been built in more than one way."""
    clusters = ref.Clusters(case.X.astype(float), case.params["linkage"])
    for _ in case.X[1:]:
        pairs = cheapest_pairs(clusters)
        if len(pairs) != 1:
            return True
        clusters.merge(*pairs[0])
    return False


def branches(children: Any, n: int) -> set[frozenset[int]] | None:
    """Return the rows under each node, or None if the nodes are not numbered n, n + 1, …"""
    nodes = {row: frozenset([row]) for row in range(n)}
    made = set()
    try:
        for step, (a, b) in enumerate(children[: n - 1]):
            nodes[n + step] = nodes.pop(a) | nodes.pop(b)
            made.add(nodes[n + step])
    except LookupError, TypeError, ValueError:
        return None
    return made
