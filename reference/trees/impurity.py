"""How mixed a set of labels is, and how much a split unmixes it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, require


def class_shares(labels: ArrayLike) -> Array:
    """Return pₖ, the share of the labels that belong to each class that occurs."""
    counts = np.unique(as_labels(labels, "labels"), return_counts=True)[1]
    return counts / counts.sum()


def entropy_of_shares(p: Array) -> Array:
    """Return Σₖ pₖ log₂(1 / pₖ) along the last axis. A share of 0 adds nothing."""
    surprise = np.log2(1 / np.where(p > 0, p, 1))
    return (p * surprise).sum(axis=-1)


def gini_of_shares(p: Array) -> Array:
    """Return 1 - Σₖ pₖ² along the last axis."""
    return 1 - (p**2).sum(axis=-1)


def entropy(labels: ArrayLike) -> float:
    """Return the entropy in bits.

    >>> entropy(["a", "a", "b", "c"])  # ½·1 + ¼·2 + ¼·2
    1.5
    """
    return float(entropy_of_shares(class_shares(labels)))


def gini(labels: ArrayLike) -> float:
    """Return the chance that two labels, drawn with replacement, differ.

    >>> gini([0, 0, 0, 1])  # 1 - 9/16 - 1/16
    0.375
    """
    return float(gini_of_shares(class_shares(labels)))


def split_entropy(children: Sequence[ArrayLike]) -> float:
    """Return Σⱼ (nⱼ / n) H(childⱼ). An empty child has no weight."""
    occupied = [child for child in children if np.size(child)]
    require(occupied, "the children hold no labels")
    sizes = np.array([np.size(child) for child in occupied])
    weights = sizes / sizes.sum()
    return float(weights @ [entropy(child) for child in occupied])


def information_gain(parent_labels: ArrayLike, children: Sequence[ArrayLike]) -> float:
    """Return the entropy before a split, less the weighted entropy after it.

    >>> information_gain([0, 0, 1, 1], [[0], [0, 1], [1]])  # 1 - (¼·0 + ½·1 + ¼·0)
    0.5
    """
    before, after = entropy(parent_labels), split_entropy(children)
    shared_out = np.sort(np.concatenate([child for child in children if np.size(child)]))
    is_partition = np.array_equal(shared_out, np.sort(parent_labels))
    require(is_partition, "the children must hold exactly the parent's labels")
    return before - after
