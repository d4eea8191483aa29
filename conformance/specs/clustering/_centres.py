"""Cases and judges shared by the clusterers whose parameters set a length scale."""

import numpy as np

from conformance.kit import Case, Finding, Random, Twist, data, picks_the_best, rounding, twists
from reference.arrays import Array
from reference.clustering import kmeans

MAGNIFIED = 16.0


def patch(rng: Random, rows: data.Span, features: data.Span = (2, 3)) -> Array:
    """Draw points evenly from an off-centre box with unequal sides: no clusters, no outliers."""
    shape = data.between(rng, rows), data.between(rng, features)
    return data.skew(rng, rng.uniform(size=shape), stretch=1.25, offset=3)


def whole_numbers(**powers: float) -> Twist:
    """Magnify the data and round it to integers. Each parameter scales by that power."""
    plain = twists.integers(scale=MAGNIFIED)

    def apply(case: Case, rng: Random) -> Case:
        params = {name: case.params[name] * MAGNIFIED**power for name, power in powers.items()}
        return plain.apply(case, rng).with_params(**params)

    return Twist(plain.name, plain.level, plain.text, apply)


def picks_the_nearest(labels: Array, distances: Array, names: Array, message: str) -> Finding:
    """Judge that each label is the name of a nearest centre. Centres may share a name."""
    distinct = np.unique(names)
    nearest = np.array([distances[:, names == name].min(axis=1) for name in distinct]).T
    return picks_the_best(labels, -nearest, distinct, rounding(np.abs(distances).max()), message)


def distances_to_means(points: Array, labels: Array) -> Array:
    """Return the squared distance from each point to each cluster's mean, in the labels' order."""
    means = np.array([points[labels == name].mean(axis=0) for name in np.unique(labels)])
    return kmeans.squared_distances(points, means)


def is_settled(points: Array, labels: Array) -> bool:
    """Say whether the labels are a fixed point of k-means."""
    nearest = np.unique(labels)[distances_to_means(points, labels).argmin(axis=1)]
    return bool((nearest == labels).all())
