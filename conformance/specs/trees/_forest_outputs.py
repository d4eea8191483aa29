"""What a forest's outputs give away about its trees: their votes, samples and leaves."""

import numpy as np

from conformance.kit import Case, Outputs
from conformance.kit.judges import ROUNDING
from conformance.kit.outputs import NotOffered
from conformance.kit.targets import on_targets
from conformance.specs.trees._forest_cases import depth_of, has_distinct_values
from reference.arrays import Array
from reference.trees.random_forest import vote_shares


def grows_to(case: Case, depth: int) -> bool:
    """Say whether a tree sets single rows apart, down to this depth."""
    return depth_of(case) >= depth and case.params["min_samples_leaf"] == 1


def has_pure_leaves(case: Case) -> bool:
    return grows_to(case, len(case.X) - 1) and has_distinct_values(case.X)


def trees_of(case: Case, got: Outputs) -> Array | None:
    """Return a row of predictions per tree, if the trees answer in the forest's own terms."""
    try:
        trees = np.array(got.trees, dtype=float).reshape(len(got.trees), len(case.X_new))
    except NotOffered, TypeError, ValueError:
        return None
    is_readable = not got.has("labels") or np.isin(trees, case.y).all()
    return trees if trees.size and is_readable else None


def predictions(got: Outputs) -> Array:
    return got.labels if got.has("labels") else got.means


def class_shares(case: Case, got: Outputs) -> Array | None:
    """Return the forest's support for each class, where a regressor's targets are 0 and 1."""
    if got.has("means"):
        return np.column_stack([1 - got.means, got.means])
    if got.has("probabilities"):
        return got.probabilities
    trees = trees_of(case, got)
    return None if trees is None else vote_shares(trees, case.classes)


def pure_shares(case: Case, got: Outputs) -> Array | None:
    """Return the classes' shares if every tree must give all its support to one class."""
    is_share = got.has("labels") or np.isin(case.y, (0, 1)).all()
    return class_shares(case, got) if is_share and has_pure_leaves(case) else None


def are_votes(shares: Array, count: int) -> bool:
    """Say whether each share is a whole number out of `count`."""
    return bool(np.abs(shares - np.rint(shares * count) / count).max() <= ROUNDING)


def reproduced(case: Case, got: Outputs) -> Array:
    """Say which training rows, being the first queries, are given their own target."""
    return np.abs(predictions(got)[: len(case.y)] - case.y) <= on_targets(case.y).value


def samples_seen(case: Case, got: Outputs) -> Array:
    """Return which rows each single tree drew. A fixed seed gives one sample many times over."""
    return np.unique([reproduced(case, run) for run in (got, *got.reruns)], axis=0)


def leaves_seen(case: Case, got: Outputs) -> list[tuple[float, Array]]:
    """Return the answer of each leaf of a tree on a line, with the targets of the rows in it."""
    order = case.X[:, 0].argsort()
    answers = predictions(got)[order]
    starts = np.flatnonzero(np.diff(answers, prepend=np.inf))
    return list(zip(answers[starts], np.split(case.y[order], starts[1:]), strict=True))


def has_sound_leaves(case: Case, got: Outputs) -> bool:
    """Say whether each leaf of the single trees gives an answer that rows in it could give."""
    leaves = [leaf for run in (got, *got.reruns) for leaf in leaves_seen(case, run)]
    if got.has("labels"):
        return all(answer in targets for answer, targets in leaves)
    slack = on_targets(case.y).value
    return all(own.min() - slack <= answer <= own.max() + slack for answer, own in leaves)


def are_full_trees(case: Case, got: Outputs) -> bool:
    """Say whether the single trees have a leaf for each row that they drew, however few they drew.

    Such a tree splits between every two neighbours that it gets right, always at the lower, at
    the upper or midway. So every other row is answered as the next, the last or the nearest one.
    """
    x, slack = case.X[:, 0], on_targets(case.y).value

    def is_full(run: Outputs, lean: float) -> bool:
        drawn = reproduced(case, run)
        gaps = x[:, None] - x[drawn]
        distances = np.maximum(lean * gaps, -gaps)
        is_nearest = distances == distances.min(axis=1, keepdims=True, initial=np.inf)
        agrees = np.abs(predictions(run)[:, None] - case.y[drawn]) <= slack
        return bool((is_nearest & agrees).any(axis=1).all())

    return any(all(is_full(run, lean) for run in (got, *got.reruns)) for lean in (1, 1e6, 1e-6))


def trees_differ(case: Case, got: Outputs) -> bool:
    """Say whether most single trees split at other places, as only their samples can make them."""
    sizes = {tuple(len(rows) for _, rows in leaves_seen(case, run)) for run in (got, *got.reruns)}
    return len(sizes) > len(got.reruns) / 2
