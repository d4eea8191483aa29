"""Forests that draw, vote and expose themselves otherwise than the reference."""

import random
from collections import Counter

import numpy as np
from sklearn.tree import DecisionTreeClassifier

__all__ = ["FixedSeed", "Subspaces"]


class FixedSeed:
    """Pure Python, predict only, a hard-coded seed, and a leaf where the drawn feature fails."""

    def __init__(self, n_estimators=10):
        self.n_estimators = n_estimators

    def grow(self, rows):
        labels = Counter(label for _, label in rows)
        j = self.random.randrange(len(rows[0][0]))
        cuts = sorted({x[j] for x, _ in rows})[:-1]
        if len(labels) == 1 or not cuts:
            return labels.most_common(1)[0][0]

        def sides(cut):
            return [r for r in rows if r[0][j] <= cut], [r for r in rows if r[0][j] > cut]

        def purity(side):
            return sum(c * c for c in Counter(label for _, label in side).values()) / len(side)

        cut = max(cuts, key=lambda cut: sum(map(purity, sides(cut))))
        return j, cut, *map(self.grow, sides(cut))

    def fit(self, X, y):
        self.random = random.Random(42)
        rows = list(zip(X.tolist(), y.tolist(), strict=True))
        samples = (self.random.choices(rows, k=len(rows)) for _ in range(self.n_estimators))
        self.trees = [self.grow(sample) for sample in samples]

    def predict(self, X):
        def descend(node, x):
            while isinstance(node, tuple):
                node = node[2] if x[node[0]] <= node[1] else node[3]
            return node

        return [Counter(descend(t, x) for t in self.trees).most_common(1)[0][0] for x in X]


class Subspaces:
    """Features drawn once per tree; predict counts votes while predict_proba averages leaves."""

    def __init__(self, n_estimators=10, max_depth=6, max_features=None):
        self.n_estimators, self.max_depth, self.max_features = n_estimators, max_depth, max_features

    def fit(self, X, y):
        n, d = X.shape
        self.classes, codes = np.unique(y, return_inverse=True)
        self.columns, self.estimators_ = [], []
        for _ in range(self.n_estimators):
            self.columns.append(np.random.permutation(d)[: self.max_features or int(d**0.5)])
            copies = np.random.multinomial(n, np.ones(n) / n)
            tree = DecisionTreeClassifier(max_depth=self.max_depth)
            self.estimators_.append(tree.fit(X[:, self.columns[-1]], codes, sample_weight=copies))

    def leaf_shares(self, X):
        trees = zip(self.estimators_, self.columns, strict=True)
        return np.array([tree.predict_proba(X[:, columns]) for tree, columns in trees])

    def predict_proba(self, X):
        return self.leaf_shares(X).mean(axis=0).astype(np.float32)

    def predict(self, X):
        return self.classes[[np.bincount(v).argmax() for v in self.leaf_shares(X).argmax(2).T]]
