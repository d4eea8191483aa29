"""The inputs that DBSCAN is judged on."""

from typing import Any

import numpy as np

from conformance.kit import Case, Random, data
from reference.arrays import Array

# No distance is this close to eps, relatively, so neither rounding nor < in place of ≤ matters.
MARGIN = 5e-4


def distances(X: Array) -> Array:
    return np.linalg.norm(X[:, None] - X, axis=2)


def is_well_posed(case: Case) -> bool:
    return bool(np.abs(distances(case.X) / case.params["eps"] - 1).min() > MARGIN)


def at_density(X: Array, min_samples: int, core_share: float) -> Case:
    """Choose eps between two distances, so that about this share of the points are core."""
    D = distances(X)
    target = np.quantile(np.sort(D, axis=1)[:, max(min_samples, 2) - 1], core_share)
    levels = np.unique(D)
    middles = ((levels[1:] + levels[:-1]) / 2)[np.diff(levels) > 4 * MARGIN * levels[1:]]
    eps = float(f"{middles[np.abs(middles - target).argmin()]:.5g}")
    return Case({"X": X}, {"eps": eps, "min_samples": min_samples})


def patchy(rng: Random, min_samples: int | None = None, features: data.Span = (2, 4)) -> Case:
    """Draw overlapping heaps, at a scale that puts eps on either side of 1."""
    X = data.classes(rng, 3, rows=(30, 45), features=features, separation=3, offset=3)["X"]
    scale = rng.choice([0.5, 1, 4, 8])
    return at_density(X * scale, min_samples or data.between(rng, (3, 6)), rng.uniform(0.35, 0.6))


def chain(rng: Random) -> Case:
    """Two long arcs in shuffled order: a cluster is found only by following it to both ends."""
    angles = np.linspace(0, 3, 22)
    arc = np.c_[np.cos(angles), np.sin(angles)]
    X = np.vstack([arc, [1, 0.4] - arc, [[3, 3]]]) + rng.normal(0, 0.01, (45, 2))
    return Case({"X": data.on_grid(rng.permutation(X))}, {"eps": 0.21, "min_samples": 3})


def shared_border(rng: Random) -> Case:
    """Two clusters of exactly min_samples points, if each counts the one between them."""
    along = np.array([0, -0.9, -1.5, -1.7, 0.9, 1.5, 1.7, 5])
    X = np.c_[along, rng.uniform(-0.1, 0.1, 8)] + rng.uniform(1, 3, 2)
    return Case({"X": data.on_grid(rng.permutation(X) * 2)}, {"eps": 2.0, "min_samples": 4})


def shared_outpost(rng: Random) -> Case:
    """Each cluster grows through a point that is core only if it counts the one between them."""
    half = np.array([[1.8, 0], [2.4, 0.3], [2.4, -0.3], [0.9, 0], [0.9, 0.9]])
    # The rows stay in this order, so that neither cluster starts from that point.
    X = np.vstack([half, -half, [[0, 0], [0, 4]]]) + rng.uniform(-0.02, 0.02, (12, 2))
    return Case({"X": data.on_grid(2 * X + 3)}, {"eps": 2.0, "min_samples": 4})


def named(name: str, min_samples: int, **size: Any) -> Case:
    return at_density(data.named(name, **size)["X"], min_samples, 0.5)


def stacks(rng: Random) -> Case:
    """Stacks of identical rows, of which only those of three or more are clusters."""
    places = data.on_grid(rng.uniform(0, 1, (5, 2)) + 3 * np.arange(5)[:, None])
    X = rng.permutation(np.repeat(places, [4, 1, 3, 2, 5], axis=0))
    return Case({"X": X}, {"eps": 0.5, "min_samples": 3})


def lattice(rng: Random) -> Case:
    X = np.c_[np.divmod(rng.choice(81, 32, replace=False), 9)]
    return Case({"X": X}, {"eps": 1.7, "min_samples": 4})
