"""BIRCH with the paper's features (N, LS, SS), and other labels than the reference's."""

import itertools

import numpy as np

__all__ = ["MemberLabels", "Shuffled"]


class Feature:
    def __init__(self, X, rows, node=None):
        self.X, self.rows, self.node = X, rows, node
        self.LS, self.SS = X[rows].sum(axis=0), (X[rows] ** 2).sum()
        self.centre = self.LS / len(rows)

    def takes(self, x, threshold):
        N = len(self.rows) + 1
        return (self.SS + x @ x) / N - (((self.LS + x) / N) ** 2).sum() < threshold**2


def apart(a, b):
    return np.linalg.norm(a.centre - b.centre)


def cover(X, node):
    return Feature(X, [row for entry in node for row in entry.rows], node)


def leaves(X, order, threshold, limit):
    root = []
    for i in order:
        new, node, path = Feature(X, [i]), root, []
        while node and (entry := min(node, key=lambda one: apart(one, new))).node:
            path.append((node, entry))
            node = entry.node
        if node and entry.takes(X[i], threshold):
            node.remove(entry)
            new = Feature(X, [*entry.rows, i])
        node.append(new)
        for above, entry in reversed(path):
            above.remove(entry)
            above.extend(halves(X, node) if len(node) > limit else [cover(X, node)])
            node = above
        if len(root) > limit:
            root = halves(X, root)
    while root[0].node:
        root = [entry for parent in root for entry in parent.node]
    return root


def halves(X, node):
    a, b = max(itertools.combinations(node, 2), key=lambda pair: apart(*pair))
    near_a = [entry for entry in node if apart(entry, a) < apart(entry, b)]
    return [cover(X, near_a), cover(X, [entry for entry in node if entry not in near_a])]


class MemberLabels:
    """Exposes labels only. Rows keep their own subcluster, and groups form by single linkage."""

    def __init__(self, threshold, branching_factor=50, n_clusters=None):
        self.threshold, self.limit, self.k = threshold, branching_factor, n_clusters

    def fit(self, X):
        found = leaves(X, range(len(X)), self.threshold, self.limit)
        group = np.arange(len(found))
        pairs = itertools.combinations(range(len(found)), 2)
        for i, j in sorted(pairs, key=lambda pair: apart(found[pair[0]], found[pair[1]])):
            if self.k and len(set(group)) > self.k:
                group[group == group[j]] = group[i]
        self.labels_ = np.empty(len(X), dtype=int)
        for entry, label in zip(found, group, strict=True):
            self.labels_[entry.rows] = label


class Shuffled:
    """Inserts the rows in a random order, in single precision, with no grouping step."""

    def __init__(self, threshold, branching_factor=50):
        self.threshold, self.limit = threshold, branching_factor

    def fit(self, X):
        X = X.astype(np.float32)
        found = leaves(X, np.random.permutation(len(X)), self.threshold, self.limit)
        self.subcluster_centers_ = np.array([entry.centre for entry in found])
        self.labels_ = self.predict(X)

    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.subcluster_centers_, axis=2).argmin(axis=1)
