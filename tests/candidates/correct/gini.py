"""The Gini index in other ways than the reference's."""

import numpy as np

__all__ = ["by_pairs", "two_classes"]


def by_pairs(labels):
    return np.not_equal.outer(labels, labels).mean(dtype=np.float32)


def two_classes(labels):
    if len(set(labels)) > 2:
        raise ValueError("two classes only")
    p = np.mean(labels == labels[0])
    return 2 * p * (1 - p)
