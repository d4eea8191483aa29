"""Separable data for the perceptron."""

import numpy as np

from conformance.kit import Case, Data, Random, data
from conformance.specs.linear._boundary import with_segments
from reference.linear.perceptron import Perceptron, fit_perceptron

# A perceptron whose number of passes cannot be set is expected to make 100. Other row orders
# need several times as many passes as ours, so ours must be done in far fewer.
PASSES = 12


def two_sides(rng: Random, through_origin: bool = False) -> Data:
    """Rows on either side of a plane, with a gap. The plane misses the origin unless asked."""
    n, d = data.between(rng, (16, 26)), data.between(rng, (2, 4))
    y, normal = data.unbalanced_labels(rng, n, 2), rng.normal(size=d)
    normal /= np.linalg.norm(normal)
    X = rng.normal(size=(n, d)) * rng.uniform(0.6, 1.5, d)
    depth = (2 * y - 1) * (0.25 + rng.exponential(0.4, n))
    X += np.outer(depth - X @ normal + (0 if through_origin else rng.choice([-0.9, 0.9])), normal)
    X = data.on_grid(X)
    return with_segments(
        rng, {"X": X, "y": y, "X_new": data.queries(rng, X), "through_origin": through_origin}
    )


def about_the_origin(rng: Random) -> Data:
    return two_sides(rng, through_origin=True)


def in_many_orders(rng: Random) -> Case:
    """A rule that stops too soon is often lucky, but seldom six times running."""
    drawn = two_sides(rng)
    orders = [rng.permutation(len(drawn["y"])) for _ in range(5)]
    reruns = [{"X": drawn["X"][rows], "y": drawn["y"][rows]} for rows in orders]
    return Case({name: drawn[name] for name in ("X", "y", "through_origin")}, reruns=reruns)


def lone_row(rng: Random) -> Case:
    """One class has a single row, which comes first and then last. It must not be overlooked."""
    drawn = two_sides(rng)
    X, y = drawn["X"], drawn["y"]
    rows = np.r_[np.flatnonzero(y == 1)[0], np.flatnonzero(y == 0)]
    first, last = ({"X": X[order], "y": y[order]} for order in (rows, rows[::-1]))
    return Case({**first, "through_origin": False}, reruns=[last])


def corners(rng: Random, count: int) -> Data:
    """With four, a model that never predicts one class shows that it is no two-class model."""
    y = data.unbalanced_labels(rng, 24, count)
    angles = rng.uniform(0, 7) + 2 * np.pi / count * y
    noise = rng.uniform(-1, 1, (24, 2)) * 2.4 / count
    X = data.skew(rng, 2 * np.c_[np.cos(angles), np.sin(angles)] + noise, offset=0.6)
    return with_segments(
        rng, {"X": X, "y": y, "X_new": data.queries(rng, X), "through_origin": False}
    )


def wide_class() -> Data:
    """Class 0 stretches past both others, so no sum of a class's own rows can be its weights."""
    X = data.on_grid(np.array([[1.01, -1.76], [-0.26, -1.98], [-1.99, 0.51], [-1.27, 1.26]]))
    return {"X": np.tile(X, (3, 1)), "y": np.tile([0, 1, 2, 0], 3), "through_origin": False}


def exact_tie() -> Data:
    """After one update from zero, at any rate, the other class scores exactly 0."""
    X = np.array([[1.0, 1.0], [-1.0, 0.0]])
    return {"X": np.tile(X, (4, 1)), "y": np.tile([0, 1], 4), "through_origin": False}


def setosa() -> Data:
    iris = data.named("iris", rows=24, standardise=True)
    return with_segments(
        np.random.default_rng(0), iris | {"y": (iris["y"] > 0) * 1, "through_origin": False}
    )


def is_quickly_separated(case: Case) -> bool:
    """Each class is cut off from the rest within a few passes, on raw features too."""
    labels = case.classes
    is_stressed = not 1e-3 < np.abs(case.X).max() < 1e3
    X = (case.X - case.X.mean(axis=0)) / case.X.std() if is_stressed else case.X
    for signs in (np.where(case.y == label, 1, -1) for label in labels[len(labels) == 2 :]):
        w, b = fit_perceptron(X, signs, PASSES)
        if (signs * (X @ w + b)).min() <= 0:
            return False
    return len(labels) > 1 and (Perceptron(3 * PASSES).fit(X, case.y).predict(X) == case.y).all()
