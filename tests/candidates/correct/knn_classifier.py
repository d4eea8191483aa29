"""Nearest-neighbour classifiers with other tie rules than the reference's."""

import math
from collections import Counter

import numpy as np

__all__ = ["AllTiedRows", "ShrinkingVote"]


class ShrinkingVote:
    """Later rows win tied distances, and the furthest neighbour is dropped until a class leads."""

    def __init__(self, n_neighbors=3):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.rows = list(zip(X.tolist(), y.tolist(), strict=True))[::-1]

    def vote(self, labels):
        (winner, most), *others = Counter(labels).most_common()
        return self.vote(labels[:-1]) if others and others[0][1] == most else winner

    def predict(self, X):
        ranked = (sorted(self.rows, key=lambda row: math.dist(row[0], x)) for x in X)
        return [self.vote([label for _, label in rows[: self.n_neighbors]]) for rows in ranked]


class AllTiedRows:
    """Single precision; every row as near as the k-th votes; tied votes are drawn at random."""

    def __init__(self, n_neighbors=3):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.X, self.y = X.astype(np.float32), y

    def predict(self, X):
        squared = ((X.astype(np.float32)[:, None] - self.X) ** 2).sum(axis=2)
        near = squared <= np.sort(squared, axis=1)[:, [self.n_neighbors - 1]]
        classes = np.unique(self.y)
        votes = near @ np.equal.outer(self.y, classes).astype(float)
        return classes[(votes + np.random.uniform(0, 0.5, votes.shape)).argmax(axis=1)]
