"""Correct agglomerative clustering that works otherwise than the reference."""

import itertools

import numpy as np

__all__ = ["FromTheDefinition", "WardByChain"]


class FromTheDefinition:
    """Works out each cost from the points, takes the last of tied pairs, and has no Ward."""

    def __init__(self, n_clusters, linkage="single"):
        self.k = n_clusters
        self.summary = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]

    def fit(self, X):
        D = np.linalg.norm(X[:, None] - X, axis=2)
        groups, costs = [(i,) for i in range(len(X))], {}
        while len(groups) > self.k:
            pairs = list(itertools.combinations(groups, 2))
            costs |= {p: self.summary(D[np.ix_(*p)]) for p in pairs if p not in costs}
            a, b = min(reversed(pairs), key=costs.get)
            groups = [group for group in groups if group not in (a, b)] + [a + b]
        self.labels_ = [next(10 + g[0] for g in groups if i in g) for i in range(len(X))]


class WardByChain:
    """Follows nearest neighbours to a mutual pair, so its merges come in no order of cost."""

    def __init__(self, n_clusters):
        self.k = n_clusters

    def fit(self, X):
        n = len(X)
        alive = {i: ([i], row) for i, row in enumerate(X.astype(float))}
        self.children_, self.distances_, unions, chain = [], [], [], []

        def rise(a, b):
            (A, p), (B, q) = alive[a], alive[b]
            return len(A) * len(B) / len(A + B) * ((p - q) ** 2).sum()

        while len(alive) > 1:
            chain = chain or [max(alive)]
            a = chain[-1]
            b = min([*chain[-2:-1], *(alive.keys() - {a})], key=lambda other: rise(a, other))
            if chain[-2:-1] != [b]:
                chain.append(b)
                continue
            del chain[-2:]
            self.children_.append((a, b))
            self.distances_.append(rise(a, b))
            unions.append(alive.pop(a)[0] + alive.pop(b)[0])
            alive[n + len(unions) - 1] = unions[-1], X[unions[-1]].mean(0)
        self.labels_ = np.arange(n)
        for step in np.argsort(self.distances_, kind="stable")[: n - self.k]:
            self.labels_[unions[step]] = n + step
