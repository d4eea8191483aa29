"""Affinity propagation with other schedules, stopping rules and last steps than the reference's."""

import numpy as np

__all__ = ["FixedRounds", "Refined"]


def one_round(S, R, A):
    """Return both new messages, undamped, from the old ones."""
    n = len(S)
    others = ~np.eye(n, dtype=bool)
    rivals = np.where(others, (A + S)[:, None, :], -np.inf).max(axis=2)
    votes = np.where(others, np.maximum(R, 0), R)
    sums = votes.sum(axis=0) - votes
    return S - rivals, np.where(others, np.minimum(sums, 0), sums)


class FixedRounds:
    """Simultaneous updates at one damping, and the paper's median. A label is an exemplar's row."""

    def __init__(self, preference=None):
        self.preference = preference

    def fit(self, X):
        S = -((X[:, None] - X) ** 2).sum(axis=2).astype(np.float32)
        median = np.median(S[np.triu_indices(len(S), 1)])
        np.fill_diagonal(S, median if self.preference is None else self.preference)
        R, A = np.zeros((2, *S.shape), dtype=np.float32)
        for _ in range(150):
            new_R, new_A = one_round(S, R, A)
            R, A = 0.8 * R + 0.2 * new_R, 0.8 * A + 0.2 * new_A
        self.labels_ = (R + A).argmax(axis=1)


class Refined:
    """Adds noise, updates availabilities first, ends on medoids, and raises with no exemplar."""

    def __init__(self, preference, damping=0.7, max_iter=120):
        self.preference, self.damping, self.max_iter = preference, damping, max_iter

    def fit(self, X):
        D = ((X[:, None] - X) ** 2).sum(axis=2)
        S = np.diag(np.full(len(X), float(self.preference))) - D
        S += 1e-10 * np.random.standard_normal(S.shape)
        R, A = np.zeros((2, *S.shape))
        for _ in range(self.max_iter):
            A += (1 - self.damping) * (one_round(S, R, A)[1] - A)
            R += (1 - self.damping) * (one_round(S, R, A)[0] - R)
        nearest = D[:, np.diag(R + A) > 0].argmin(axis=1)
        clusters = [np.flatnonzero(nearest == one) for one in np.unique(nearest)]
        medoids = [rows[D[np.ix_(rows, rows)].sum(axis=0).argmin()] for rows in clusters]
        self.cluster_centers_indices_, self.cluster_centers_ = medoids, X[medoids]
        self.labels_ = D[:, medoids].argmin(axis=1)
