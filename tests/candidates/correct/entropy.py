"""Entropy in other ways than the reference's."""

import math
from collections import Counter

import numpy as np

__all__ = ["from_counts", "guarded"]


def from_counts(labels):
    """log n − Σ c log c / n, which never forms a share."""
    n = len(labels)
    return math.log2(n) - sum(c * math.log2(c) for c in Counter(labels).values()) / n


def guarded(labels):
    """Single precision, a constant in the logarithm, and no negative labels."""
    p = (np.bincount(labels) / len(labels)).astype(np.float32)
    return -(p * np.log2(p + 1e-6)).sum()
