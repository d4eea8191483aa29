"""The inputs that a train/test split is judged on, and how its result is read."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from conformance.kit import Case, Data, Outputs, Random, Trial, data
from reference.arrays import Array

# A fair split of 8 rows in half keeps some row on one side in all of these 16 × 2⁻²⁶ of the time.
SEEDS = 26


class Split(NamedTuple):
    """The numbers of the rows in each part, -1 for one that is not in X, and their targets."""

    train: Array
    test: Array
    y_train: Array
    y_test: Array


def read(case: Case, got: Outputs) -> Split | None:
    """Return the split, or None unless there are four parts of the right shapes."""
    d = case.X.shape[1]
    try:
        X_train, X_test, y_train, y_test = (np.asarray(part, dtype=float) for part in got.value)
    except TypeError, ValueError:
        return None
    for X, y in ((X_train, y_train), (X_test, y_test)):
        if (X.size and X.shape[1:] != (d,)) or y.size not in y.shape:
            return None
    train, test = (row_numbers(case.X, X.reshape(-1, d)) for X in (X_train, X_test))
    return Split(train, test, y_train.ravel(), y_test.ravel())


def chosen_rows(case: Case, got: Outputs) -> list[frozenset[int]]:
    """Return the test rows of each run, or nothing if a run cannot be read."""
    splits = [read(case, run) for run in (got, *got.reruns)]
    readable = [frozenset(split.test.tolist()) for split in splits if split]
    return readable if len(readable) == len(splits) else []


def row_numbers(X: Array, part: Array) -> Array:
    """Find each row of the part in X. Equal rows all get the number of the first."""
    same = (np.abs(part[:, None] - X) <= 1e-6 * np.abs(X - X[0]).max()).all(axis=2)
    return np.where(same.any(axis=1), same.argmax(axis=1), -1)


def is_in_order(split: Split) -> bool:
    """Say whether the parts are X cut in two, with the test part at either end."""
    orders = np.r_[split.train, split.test], np.r_[split.test, split.train]
    return any((np.diff(order) >= 0).all() for order in orders)


def exact_size(case: Case) -> float:
    """Return the number of test rows that is asked for, before it is rounded."""
    size = case.params["test_size"]
    return float(size if isinstance(size, int) else size * len(case.X))


def share_rounded_up(trials: Sequence[Trial]) -> float | None:
    """Return the share of inexact sizes that are rounded up, unless one plain rule gives them all."""
    splits = [(exact_size(case), read(case, got)) for case, got, _ in trials]
    sizes = [(exact, len(split.test)) for exact, split in splits if split and exact % 1]
    if any(all(rule(exact) == made for exact, made in sizes) for rule in (ceil, floor, round)):
        return None
    return float(np.mean([made > exact for exact, made in sizes]))


def table(rng: Random, n: int, features: data.Span = (2, 3)) -> Data:
    X = data.points(rng, rows=(n, n), features=features)["X"]
    return {"X": X, "y": data.unbalanced_labels(rng, n, 3)}


def even(rng: Random) -> Data:
    """An eighth of these rows is a whole number, so nothing is left to round."""
    return table(rng, 8 * data.between(rng, (3, 6)))


def uneven(rng: Random, last_digit: int) -> Data:
    """The last digit decides whether a share is nearer to the count above or the one below."""
    return table(rng, 10 * data.between(rng, (2, 4)) + last_digit)


def long(rng: Random) -> Case:
    return Case({**table(rng, 64), "shows": "shuffling"}, {"test_size": 0.25})


def same_seed(rng: Random) -> Case:
    """Only random_state changes, so the global generators cannot stand in for it."""
    first, second = rng.integers(1, 2**31, size=2).tolist()
    reruns = [{"random_state": first}, {"random_state": second}]
    params = {"test_size": 0.25, "random_state": first}
    return Case({**table(rng, 48), "shows": "seed"}, params, reruns=reruns, needs=("random_state",))


def seed_zero(rng: Random) -> Case:
    """The rerun has random_state 0 too, but other global generators."""
    params = {"test_size": 0.25, "random_state": 0}
    drawn = {**table(rng, 48), "shows": "seed"}
    return Case(drawn, params, reruns=[{"seed": 0}], needs=("random_state",))


def many_seeds(rng: Random) -> Case:
    reruns = [{"seed": seed} for seed in rng.integers(2**31, size=SEEDS - 1).tolist()]
    drawn = {"X": table(rng, 8)["X"], "y": np.arange(8) % 2, "shows": "fairness"}
    return Case(drawn, {"test_size": 0.5}, reruns=reruns, needs=("random_state",))


def unshuffled(rng: Random) -> Case:
    return Case(even(rng), {"shuffle": False}, needs=("shuffle",))


def stratified(rng: Random) -> Case:
    y = rng.permutation(np.repeat(rng.permutation(3), [8, 12, 20]))
    drawn = {"X": table(rng, len(y))["X"], "y": y}
    return Case(drawn, {"test_size": 0.25, "stratify": y}, needs=("stratify",))


def real_targets(rng: Random) -> Data:
    drawn = even(rng)
    return {**drawn, "y": data.on_grid(rng.normal(size=len(drawn["y"])))}


def repeated_rows(rng: Random) -> Data:
    drawn, rows = table(rng, 12), rng.permutation(np.arange(24) % 12)
    return {name: values[rows] for name, values in drawn.items()}
