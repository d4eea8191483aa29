"""Decision trees, grown greedily: each node takes the split that leaves the least impurity,

    cost = (n_left · impurity(left) + n_right · impurity(right)) / n,

which is the split of largest gain. The impurity is the entropy or Gini index of the classes, or
the variance of a numeric target. The root has depth 0, so max_depth=1 allows one split.

A threshold lies midway between two neighbouring values. Ties go to the lowest threshold, the
first feature and the smallest class. A split of no gain is still made, as the next may gain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, as_queries, as_vector, require
from reference.trees.impurity import entropy_of_shares, gini_of_shares


def variance_of_moments(moments: Array) -> Array:
    """Return E[y²] - E[y]², given (E[y], E[y²]) along the last axis."""
    return moments[..., 1] - moments[..., 0] ** 2


IMPURITY = {"entropy": entropy_of_shares, "gini": gini_of_shares, "variance": variance_of_moments}


def summands(y: Array, criterion: str) -> Array:
    """Return a row per target, whose mean over any group gives that group's impurity."""
    if criterion == "variance":
        centred = y - y.mean()  # Otherwise E[y²] - E[y]² would lose its digits.
        return np.column_stack([centred, centred**2])
    return y[:, None] == np.unique(y)


def split_costs(X: Array, y: Array, criterion: str, min_leaf: int) -> tuple[Array, Array, Array]:
    """Return (cost, low, high), where [i, j] is the split after the i-th value of feature j.

    low and high are the values on its two sides. A split that cannot be made costs infinity.

    >>> split_costs(np.array([[1], [2], [3], [4]]), np.array([0, 0, 3, 3]), "variance", 1)[0].T
    array([[1.5, 0. , 1.5]])
    """
    impurity, n = IMPURITY[criterion], len(y)
    ordered = np.sort(X, axis=0)
    low, high = ordered[:-1], ordered[1:]
    running = summands(y, criterion)[X.argsort(axis=0)].cumsum(axis=0)
    n_left = np.arange(1, n)[:, None]
    n_right = n - n_left
    left = impurity(running[:-1] / n_left[..., None])
    right = impurity((running[-1] - running[:-1]) / n_right[..., None])
    cost = (n_left * left + n_right * right) / n
    allowed = (low < high) & (np.minimum(n_left, n_right) >= min_leaf)
    return np.where(allowed, cost, np.inf), low, high


def threshold_between(low: float, high: float) -> float:
    """Return the midpoint, or low where no floating-point number lies between the two."""
    middle = low + (high - low) / 2
    return middle if middle < high else low


def children(X: Array, y: Array, feature: int, low: float) -> list[tuple[Array, Array]]:
    """Return the training data of the left child and of the right."""
    is_left = X[:, feature] <= low
    return [(X[side], y[side]) for side in (is_left, ~is_left)]


def goes_left(values: Array, threshold: float) -> Array:
    """Say which side of a split new points take."""
    return values <= threshold


def must_stop(y: Array, depth: int, max_depth: int | None, min_split: int) -> bool:
    """Say whether a node is too deep, too small or too pure to be split."""
    is_pure = (y == y[0]).all()
    return bool(is_pure or len(y) < min_split or (max_depth is not None and depth >= max_depth))


def best_answers(y: Array, criterion: str) -> Array:
    """Return what a leaf may predict: the mean, or each class that is most common."""
    if criterion == "variance":
        return np.array([y.mean()])
    classes, counts = np.unique(y, return_counts=True)
    return classes[counts == counts.max()]


@dataclass
class Node:
    """The targets that reached a node and, unless it is a leaf, its split."""

    y: Array
    feature: int | None = None
    threshold: float = np.nan
    children: tuple[Node, ...] = ()


def leaves(root: Node, X: Array) -> list[tuple[Node, Array]]:
    """Return each leaf that a row of X reaches, with the numbers of those rows."""
    reached, waiting = [], [(root, np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        if node.children:
            left = goes_left(X[rows, node.feature], node.threshold)
            waiting += zip(node.children, (rows[left], rows[~left]), strict=True)
        elif rows.size:
            reached.append((node, rows))
    return reached


@dataclass(eq=False)
class DecisionTreeClassifier:
    """Predicts the most common class in a leaf.

    `choose_features(X)` limits the columns that a node may split on, as a forest needs.

    >>> DecisionTreeClassifier().fit([[1], [2], [4]], [5, 5, 7]).predict([[2.9], [3.1]])
    array([5, 7])
    """

    max_depth: int | None = None
    criterion: str = "entropy"
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    choose_features: Callable[[Array], Array] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        require(self.max_depth is None or self.max_depth >= 0, "max_depth must not be negative")
        self.root_ = Node(self.as_targets(y, len(X)))
        waiting = [(self.root_, X, 0)]
        while waiting:
            node, rows, depth = waiting.pop()
            if not must_stop(node.y, depth, self.max_depth, self.min_samples_split):
                waiting += [(child, part, depth + 1) for child, part in self._split(node, rows)]
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = as_queries(self, X)
        predictions = np.empty(len(X), self.root_.y.dtype)
        for leaf, rows in leaves(self.root_, X):
            predictions[rows] = best_answers(leaf.y, self.criterion)[0]
        return predictions

    def as_targets(self, y: ArrayLike, length: int) -> Array:
        require(self.criterion in ("entropy", "gini"), 'criterion must be "entropy" or "gini"')
        return as_labels(y, length=length)

    def _split(self, node: Node, X: Array) -> list[tuple[Node, Array]]:
        features = self.choose_features(X) if self.choose_features else np.arange(X.shape[1])
        cost, low, high = split_costs(X[:, features], node.y, self.criterion, self.min_samples_leaf)
        if np.isinf(cost).all():
            return []
        best = np.unravel_index(cost.argmin(), cost.shape)
        node.feature = feature = int(features[best[1]])
        node.threshold = threshold_between(low[best], high[best])
        parts = [(Node(y), rows) for rows, y in children(X, node.y, feature, low[best])]
        node.children = tuple(child for child, _ in parts)
        return parts


@dataclass(eq=False)
class DecisionTreeRegressor(DecisionTreeClassifier):
    """The same tree for a numeric target. It predicts the mean in a leaf.

    >>> DecisionTreeRegressor(max_depth=1).fit([[1], [2], [3]], [0, 1, 8]).predict([[0], [9]])
    array([0.5, 8. ])
    """

    criterion: str = "variance"

    def as_targets(self, y: ArrayLike, length: int) -> Array:
        require(self.criterion == "variance", 'criterion must be "variance"')
        return as_vector(y, length=length)
