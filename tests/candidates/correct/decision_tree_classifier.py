"""Classification trees with other tie rules and thresholds than the reference's."""

from collections import Counter

import numpy as np

__all__ = ["GiniOnly", "RandomTies"]


class GiniOnly:
    """No criterion, no max_depth=None, thresholds on the lower value, stops at zero gain."""

    def __init__(self, max_depth=100, min_samples_split=10):
        self.max_depth, self.min_samples_split = max_depth, min_samples_split

    def impurity(self, y):
        return 1 - sum((count / len(y)) ** 2 for count in Counter(y.tolist()).values())

    def threshold(self, low, high):
        return low

    def order(self, splits):
        return reversed(splits)

    def grow(self, X, y, depth):
        best, least = None, self.impurity(y) - 1e-7
        if depth < self.max_depth and len(y) >= self.min_samples_split:
            values = [np.unique(column) for column in X.T]
            splits = [(j, *v[i : i + 2]) for j, v in enumerate(values) for i in range(len(v) - 1)]
            for j, low, high in self.order(splits):
                left = X[:, j] <= low
                cost = sum(side.mean() * self.impurity(y[side]) for side in (left, ~left))
                if cost < least:
                    best, least = (j, self.threshold(low, high), left), cost
        if best is None:
            return Counter(y.tolist()).most_common(1)[0][0]
        j, threshold, left = best
        return j, threshold, *(self.grow(X[side], y[side], depth + 1) for side in (left, ~left))

    def fit(self, X, y):
        self.tree = self.grow(X, y, 0)

    def predict(self, X):
        predictions = []
        for row in X:
            node = self.tree
            while isinstance(node, tuple):
                node = node[2] if row[node[0]] <= node[1] else node[3]
            predictions.append(node)
        return predictions


class RandomTies(GiniOnly):
    """Entropy only, in nats and single precision, with thresholds anywhere in the gap."""

    def __init__(self, max_depth=None, criterion="entropy"):
        if criterion != "entropy":
            raise NotImplementedError(criterion)
        super().__init__(max_depth or np.inf, 2)

    def impurity(self, y):
        p = (np.bincount(y) / len(y)).astype(np.float32)
        return float(-(p * np.log(p + 1e-9)).sum())

    def threshold(self, low, high):
        return np.random.uniform(low, high)

    def order(self, splits):
        return [splits[i] for i in np.random.permutation(len(splits))]
