"""Limits on the trees' growth that a forest has built in. Each must show in its outputs."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Spec, Trial
from conformance.specs.trees._forest_cases import SHALLOW, experiment
from conformance.specs.trees._forest_judges import fit
from conformance.specs.trees._forest_outputs import (
    are_full_trees,
    has_sound_leaves,
    leaves_seen,
    trees_differ,
)


def depth_relied_on(trials: Sequence[Trial]) -> int | None:
    """Return a depth that the single trees show, if repeated points that take more are misfitted."""
    deep = (one for one in trials if len(np.unique(one.case.X, axis=0)) > SHALLOW + 1)
    if not any(found.outcome == "fail" for one in deep if (found := fit(*one))):
        return None
    leaves = [
        len(leaves_seen(case, run))
        for case, got, _ in trials
        if experiment(case) == "single-trees"
        for run in (got, *got.reruns)
    ]
    depth = (max(leaves, default=1) - 1).bit_length()
    return min(depth, SHALLOW) if depth > 1 else None


def stops_short(trials: Sequence[Trial]) -> bool | None:
    """Return True if the single trees differ and stop short. The size itself does not matter."""
    is_pruned = any(
        trees_differ(case, got) and has_sound_leaves(case, got) and not are_full_trees(case, got)
        for case, got, _ in trials
        if experiment(case) == "single-trees"
    )
    return is_pruned or None


def add_fixed_limits(spec: Spec) -> None:
    spec.convention(
        "fixed-depth",
        "It has no max_depth to set, yet its trees stop short, so it is judged only down to a "
        "depth that it can be relied on to reach.",
        only_without="max_depth",
        estimate=depth_relied_on,
        params=lambda case, depth: {"max_depth": int(depth)},
    )
    spec.convention(
        "fixed-leaf-size",
        "It has no min_samples_leaf to set, yet it leaves small nodes whole. That hides which rows "
        "a tree drew, so the samples are only seen to differ from tree to tree.",
        only_without="min_samples_leaf",
        estimate=stops_short,
        params=lambda case, _: {"min_samples_leaf": 2},
    )
