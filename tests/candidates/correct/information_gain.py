"""Information gain in other ways than the reference's."""

import math
from collections import Counter

__all__ = ["by_joint_entropy", "left_and_right"]


def _entropy(items):
    return -sum(c / len(items) * math.log(c / len(items), 2) for c in Counter(items).values())


def by_joint_entropy(parent_labels, children):
    pairs = [(branch, label) for branch, child in enumerate(children) for label in child]
    return _entropy(parent_labels) + _entropy([branch for branch, _ in pairs]) - _entropy(pairs)


def left_and_right(parent_labels, children):
    left, right = children
    share = len(left) / len(parent_labels)
    return _entropy(parent_labels) - share * _entropy(left) - (1 - share) * _entropy(right)
