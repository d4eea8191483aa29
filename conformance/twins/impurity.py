"""scikit-learn's impurities, which it offers only as parts of other things."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier


def entropy(labels: ArrayLike) -> float:
    """Return the entropy at the root of a tree."""
    return _at_the_root(labels, "entropy")


def gini(labels: ArrayLike) -> float:
    """Return the Gini index at the root of a tree."""
    return _at_the_root(labels, "gini")


def information_gain(parent_labels: ArrayLike, children: Sequence[ArrayLike]) -> float:
    """Return the mutual information between branch and class, in bits."""
    branches = np.repeat(np.arange(len(children)), [np.size(child) for child in children])
    return float(mutual_info_score(branches, np.concatenate(children)) / np.log(2))


def _at_the_root(labels: ArrayLike, criterion: str) -> float:
    tree = DecisionTreeClassifier(criterion=criterion).fit(np.zeros((np.size(labels), 1)), labels)
    return float(tree.tree_.impurity[0])
