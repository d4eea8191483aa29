"""Finding a classifier's decision boundary with nothing but predict."""

import numpy as np

from conformance.kit import Data, Observation, Outputs, Random, data
from reference.arrays import Array

# The axes of the data that `with_segments` adds: s counts the segments.
SEGMENT_AXES = {"X_from": "sd", "X_to": "sd"}
SEGMENTS = 10


def boundary(unless: str | None = None) -> Observation:
    """Observe where the prediction changes along each segment."""
    return Observation("boundary", "predict", ("X_from", "X_to"), "sd", finite=False, unless=unless)


def crossings(got: Outputs) -> Array:
    """Return the points found on the decision boundary."""
    return got.boundary[~np.isnan(got.boundary).any(axis=1)]


def with_segments(rng: Random, drawn: Data) -> Data:
    """Add segments that run from well inside one class's side to well inside the next one's."""
    X, y = drawn["X"], drawn["y"]
    means = np.array([X[y == label].mean(axis=0) for label in np.unique(y)])
    first = np.arange(SEGMENTS) % len(means)
    start, end = means[first], means[(first + 1) % len(means)]
    aside = rng.normal(size=start.shape) * X.std(axis=0)
    ends = {"X_from": start + 3 * (start - end) + aside, "X_to": end + 3 * (end - start) + aside}
    return drawn | {name: data.on_grid(points) for name, points in ends.items()}
