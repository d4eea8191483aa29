"""A regression forest with weights in place of copies, and thresholds on the upper value."""

import numpy as np

__all__ = ["Weighted"]


class Weighted:
    """Each tree is a function. A node is a leaf if the features that it draws cannot split it."""

    def __init__(self, n_estimators=10, max_depth=12, max_features=None, random_state=0):
        self.n_estimators, self.max_depth = n_estimators, max_depth
        self.max_features, self.random_state = max_features, random_state

    def grow(self, X, y, w, depth, rng):
        count = self.max_features or max(1, X.shape[1] // 3)
        splits = [
            (sum((w * y)[side].sum() ** 2 / w[side].sum() for side in (x < cut, x >= cut)), j, cut)
            for j in rng.choice(X.shape[1], count, replace=False)
            for x in [X[:, j]]
            for cut in np.unique(x)[1:]
        ]
        if not splits or depth == self.max_depth or np.ptp(y) == 0:
            return lambda row: w @ y / w.sum()
        _, j, cut = max(splits)
        below = X[:, j] < cut
        left, right = (self.grow(X[s], y[s], w[s], depth + 1, rng) for s in (below, ~below))
        return lambda row: left(row) if row[j] < cut else right(row)

    def fit(self, X, y):
        self.estimators_ = []
        for number in range(self.n_estimators):
            rng = np.random.default_rng(self.random_state + number)
            w = rng.multinomial(len(y), np.ones(len(y)) / len(y))
            self.estimators_.append(self.grow(X[w > 0], y[w > 0], w[w > 0], 0, rng))
        return self

    def predict(self, X):
        return np.float32([np.mean([tree(row) for tree in self.estimators_]) for row in X])
