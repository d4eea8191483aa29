"""Ways to make an ordinary case awkward, for Spec.twist. They work on X, y and X_new."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.interface import ASKED_FIRST
from conformance.kit.case import Case, Data, Random
from conformance.kit.clauses import Twist
from conformance.kit.data import on_grid

FEATURES = ("X", "X_new", "X_from", "X_to", "init")
# Powers of two, so that the twisted data is exactly the ordinary data moved or scaled.
HUGE_OFFSET = 2.0**30
TINY_SCALE = 2.0**-27


def changed(case: Case, names: Sequence[str], change: Callable[[Any], Any]) -> Case:
    """Return the case with the change made to each of these arrays that it has."""

    def apply(values: Data) -> Data:
        return {
            name: change(value) if name in names and isinstance(value, np.ndarray) else value
            for name, value in values.items()
        }

    reruns = [apply(rerun) for rerun in case.reruns]
    return case.replace(data=apply(case.data), params=apply(case.params), reruns=reruns)


def _duplicate_rows(case: Case, rng: Random) -> Case:
    n = len(case.X)
    rows = rng.permutation(np.r_[np.arange(n), rng.integers(n, size=n // 5), [0, 0]])
    return changed(case, ("X", "y"), lambda values: values[rows])


def _constant_feature(case: Case, rng: Random) -> Case:
    column = rng.integers(case.X.shape[1] + 1)
    return changed(case, FEATURES, lambda values: np.insert(values, column, 1.5, axis=1))


def _refit(case: Case, rng: Random) -> Case:
    """Fit first to other rows, moved and scaled, whose targets are in another order."""
    rows = rng.permutation(len(case.X))
    X = on_grid(0.7 * case.X[rows] + case.X.std(axis=0) * rng.uniform(0.5, 1, case.X.shape[1]))
    earlier = {**case.data, "X": X}
    if "y" in case.data:
        values, index = np.unique(case.y, return_inverse=True)
        earlier["y"] = np.roll(values, max(1, len(values) // 3))[index[rows]]
        if values.dtype.kind == "i" and values.tolist() == [0, 1, 2]:
            # A class that the first fit never saw shows a list of classes that is kept.
            earlier["y"] = (earlier["y"] == 1).astype(int)
    return case.replace(earlier=earlier)


def _other_labels(case: Case, rng: Random) -> Case:
    values, index = np.unique(case.y, return_inverse=True)
    labels = rng.integers(2, 5) + np.cumsum(rng.integers(1, 5, len(values)))
    return case.with_data(y=labels[index]).replace(raw_labels=True)


def _far_query(case: Case, rng: Random) -> Case:
    centre = case.X.mean(axis=0)
    directions = rng.normal(size=case.X_new.shape)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return case.with_data(X_new=on_grid(centre + 60 * case.X.std(axis=0) * directions))


DUPLICATE_ROWS = Twist(
    "duplicate-rows", "edge", "It is right when rows are repeated.", _duplicate_rows
)
CONSTANT_FEATURE = Twist(
    "constant-feature", "edge", "It is right when a feature never varies.", _constant_feature
)
ONE_FEATURE = Twist(
    "one-feature",
    "edge",
    "It is right when there is only one feature.",
    lambda case, rng: changed(case, FEATURES, lambda values: values[:, :1]),
)
REFIT = Twist("refit", "edge", "A second fit keeps nothing from the first.", _refit)
OTHER_LABELS = Twist(
    "other-labels",
    "edge",
    "Labels other than 0, 1, … are returned as they were given, or refused.",
    _other_labels,
    may_refuse=True,
)
FAR_QUERY = Twist("far-query", "edge", "It is right on queries far from the data.", _far_query)
ONE_QUERY = Twist(
    "one-query",
    "edge",
    "It is right on a batch of one query, asked after another batch.",
    lambda case, rng: case.with_data(X_new=case.X_new[:1], **{ASKED_FIRST: case.X_new[-3:]}),
)


def integers(names: Sequence[str] = FEATURES, scale: float = 1.0) -> Twist:
    """Multiply these arrays by `scale` and round them to an integer type."""
    return Twist(
        "integer-array",
        "edge",
        "It is right on arrays of an integer type.",
        lambda case, rng: changed(case, names, lambda values: np.rint(scale * values).astype(int)),
    )


def huge_offset(names: Sequence[str] = FEATURES, by: float = HUGE_OFFSET) -> Twist:
    """Add a huge constant to these arrays."""
    return Twist(
        f"huge-offset-{names[0].lower()}".replace("_", "-"),
        "stress",
        f"It is right when {names[0]} is offset by {by:.0e}.",
        lambda case, rng: changed(case, names, lambda values: values + by),
    )


def tiny_scale(names: Sequence[str] = FEATURES, by: float = TINY_SCALE, **powers: float) -> Twist:
    """Scale these arrays down, and each named parameter by that power of the scale."""

    def apply(case: Case, rng: Random) -> Case:
        params = {name: case.params[name] * by**power for name, power in powers.items()}
        return changed(case, names, lambda values: values * by).with_params(**params)

    return Twist(
        f"tiny-scale-{names[0].lower()}".replace("_", "-"),
        "stress",
        f"It is right when {names[0]} is scaled by {by:.0e}.",
        apply,
    )
