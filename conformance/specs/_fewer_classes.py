"""A twist for classifiers that keep something per class."""

import numpy as np

from conformance.kit import Case, Random, Twist, data


def _after_another_class(case: Case, rng: Random) -> Case:
    """Fit first with one more class, in the middle of the others, where it would be noticed."""
    middle = data.on_grid((case.X[::2] + case.X.mean(axis=0)) / 2)
    X, y = np.vstack([case.X, middle]), np.r_[case.y, [case.y.max() + 1] * len(middle)]
    return case.replace(earlier={**case.data, "X": X, "y": y})


# For cases of three classes or more, so that a two-class candidate is not asked for a third.
FEWER_CLASSES = Twist(
    "refit-fewer-classes",
    "edge",
    "A second fit forgets a class that only the first one had.",
    _after_another_class,
)
