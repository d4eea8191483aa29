"""Inputs for the networks. The data is standardised, so a network that does that itself agrees."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Case, Random, data
from reference.arrays import Array

ROWS = 8
# So short that the weights after a few steps are, to four digits, quadratic in the step size.
SHORT_STEP = 2.0**-14
LONG_STEP = 0.1
EPOCHS = 2
MORE_EPOCHS = 6
PLAIN_DESCENT = {"solver": "sgd", "momentum": 0.0, "batch_size": ROWS, "alpha": 0.0}


def standardised(values: Array) -> Array:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def steps(rng: Random, classes: int, size: float = SHORT_STEP, needs: Sequence[str] = ()) -> Case:
    """Fit twice with one step size, then with two and three times it. 0 classes is regression.

    The usual batch sizes all divide eight rows evenly, or hold them all.
    """
    features = 3 if classes == 2 else int(rng.choice([2, 4]))
    X = standardised(data.correlated(rng, ROWS, features))
    y = (
        data.unbalanced_labels(rng, ROWS, classes)
        if classes
        else standardised(rng.normal(size=ROWS))
    )
    params = {"learning_rate_init": size, "max_iter": EPOCHS if size == SHORT_STEP else 1}
    reruns = [{"learning_rate_init": times * size} for times in (1, 2, 3)]
    if "momentum" in needs:
        reruns.append({"max_iter": MORE_EPOCHS})
    drawn = {"X": X, "y": y, "X_new": data.queries(rng, X, 12)}
    return Case(drawn, PLAIN_DESCENT | params, reruns=reruns, needs=needs)


def is_steps(case: Case) -> bool:
    return "is_xor" not in case.data


def is_whole(case: Case) -> bool:
    """With a row less the batches are uneven, and exclusive-or needs all of its data."""
    return len(case.X) == ROWS and (is_steps(case) or case.X_new.shape == (2 * ROWS, 2))


def whole_numbers(rng: Random, classes: int) -> Case:
    """Columns with four of each sign are both integers and standardised."""
    case = steps(rng, classes)
    signs = rng.permuted(np.tile([[-1], [1]], (ROWS // 2, case.X.shape[1] + 1)), axis=0)
    return case.with_data(
        X=signs[:, 1:], y=case.y if classes else signs[:, 0], X_new=np.rint(case.X_new).astype(int)
    )


def far_queries(rng: Random, classes: int) -> Case:
    case = steps(rng, classes)
    return case.with_data(X_new=1e5 * case.X_new)


def exclusive_or(rng: Random, classes: int) -> Case:
    """Two rows near each corner of a square. No line does better on them than a constant.

    The first two fits show whether a fit can be repeated. The others are tries at learning.
    """
    corners = np.array([[1, 1], [1, -1]]).repeat(2, axis=0) + rng.uniform(-0.1, 0.1, (4, 2))
    X = standardised(np.vstack([corners, -corners]))
    y = (X.prod(axis=1) < 0).astype(int) if classes else -np.sign(X.prod(axis=1))
    rates = (0.5, 0.05) if classes else (0.1, 0.01)
    tries = [
        {"learning_rate_init": rate, "max_iter": 400, "seed": int(rng.integers(2**30))}
        for rate in rates
    ]
    params = {"learning_rate_init": SHORT_STEP, "max_iter": 1, "hidden_layer_sizes": [12]}
    return Case(
        {"X": X, "y": y, "X_new": np.vstack([X, data.queries(rng, X, ROWS)]), "is_xor": True},
        PLAIN_DESCENT | params,
        reruns=[{}, *tries],
    )
