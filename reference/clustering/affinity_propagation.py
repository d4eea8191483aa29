"""Affinity propagation (Frey and Dueck, 2007): the points agree on exemplars by passing messages.

The similarity s(i, k) is -||xᵢ - xₖ||², and s(k, k) is the preference: the higher it is, the more
exemplars. From zero, each round updates the responsibilities and then the availabilities:

    r(i, k) = s(i, k) - max{a(i, j) + s(i, j) : j ≠ k}
    a(i, k) = min(0, r(k, k) + Σ{max(0, r(j, k)) : j ≠ i, k})
    a(k, k) = Σ{max(0, r(j, k)) : j ≠ k}

Each message keeps the share `damping` of its old value. Point k is an exemplar when
r(k, k) + a(k, k) > 0, and every other point joins its most similar exemplar.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.clustering.kmeans import squared_distances

UNDECIDED = -1


def similarities(points: Array, others: Array) -> Array:
    """Return s(i, k) for every pair."""
    return -squared_distances(points, others)


def with_preference(S: Array, preference: float | None) -> Array:
    """Put the preference on the diagonal; by default, the median of all the similarities.

    Equally good exemplars would wait for each other for ever, so a tilt favours earlier rows.
    """
    S = S.copy()
    np.fill_diagonal(S, np.median(S) if preference is None else preference)
    return S - 1e-9 * np.abs(S) * np.linspace(0, 1, len(S))


def responsibilities(S: Array, A: Array) -> Array:
    """Return r. The best rival of k is the row's best offer, or the next if k made that one."""
    offers = A + S
    ranked = np.sort(offers, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    return S - np.where(offers == best, second, best)


def availabilities(R: Array) -> Array:
    """Return a.

    >>> availabilities(np.array([[-5.0, 1, -1], [2, -3, -2], [1, 4, -4]])).tolist()
    [[3.0, 0.0, -4.0], [-4.0, 5.0, -4.0], [-3.0, -2.0, 0.0]]
    """
    support = np.maximum(R, 0)
    np.fill_diagonal(support, 0)
    total = support.sum(axis=0)
    A = np.minimum(0, R.diagonal() + total - support)
    np.fill_diagonal(A, total)
    return A


def rounds(S: Array, damping: float) -> Iterator[tuple[Array, Array]]:
    """Yield (R, A) after each round, without end."""

    def damped(old: Array, new: Array) -> Array:
        return damping * old + (1 - damping) * new

    R = A = np.zeros_like(S)
    while True:
        proposed = responsibilities(S, A)
        R = damped(R, proposed)
        A = damped(A, availabilities(R))
        yield R, A


def exemplars(R: Array, A: Array) -> Array:
    """Return the rows that are exemplars by these messages."""
    return np.flatnonzero(R.diagonal() + A.diagonal() > 0)


class AffinityPropagation:
    """Stops once the same exemplars have stood for convergence_iter rounds, or at max_iter.

    If there are none by then, every label is -1. Others break ties with noise, and so take a
    random_state; here it changes nothing.

    >>> model = AffinityPropagation(preference=-20).fit([[0], [1], [3], [10], [12], [13]])
    >>> model.cluster_centers_indices_.tolist(), model.labels_.tolist()
    ([1, 4], [0, 0, 0, 1, 1, 1])
    """

    def __init__(
        self,
        preference: float | None = None,
        damping: float = 0.5,
        max_iter: int = 200,
        convergence_iter: int = 15,
        random_state: int | None = None,
    ) -> None:
        self.preference, self.damping = preference, damping
        self.random_state = random_state
        self.max_iter, self.convergence_iter = max_iter, convergence_iter

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        require(len(X) >= 2, "messages need at least 2 points")
        require(0 <= self.damping < 1, "damping must be at least 0 and below 1")
        require(self.preference is None or np.isfinite(self.preference), "preference is not finite")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        require(self.convergence_iter >= 1, "convergence_iter must be at least 1")
        self.affinity_matrix_ = similarities(X, X)
        chosen = self._pass_messages(with_preference(self.affinity_matrix_, self.preference))
        self.cluster_centers_indices_, self.cluster_centers_ = chosen, X[chosen]
        self.n_features_in_ = X.shape[1]
        self.labels_ = self.predict(X)
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = as_queries(self, X)
        if not len(self.cluster_centers_):
            return np.full(len(X), UNDECIDED)
        return similarities(X, self.cluster_centers_).argmax(axis=1)

    def _pass_messages(self, S: Array) -> Array:
        chosen, stood, self.n_iter_ = np.arange(0), 0, 0
        for R, A in islice(rounds(S, self.damping), self.max_iter):
            self.responsibilities_, self.availabilities_ = R, A
            self.n_iter_ += 1
            previous, chosen = chosen, exemplars(R, A)
            stood = stood + 1 if np.array_equal(chosen, previous) else 1
            if len(chosen) and stood >= self.convergence_iter:
                break
        return chosen
