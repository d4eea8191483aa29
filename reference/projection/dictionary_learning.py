"""Dictionary learning: write each row as a sparse combination of a few learnt atoms.

    minimise  ½ ||X - U D||² + alpha Σ |U|    with every atom, a row of D, of length at most 1

Without that bound, longer atoms and smaller codes U would escape the penalty. The problem is
convex in U and in D, but not in both, so alternating between them ends at a local optimum.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require

TOLERANCE = 1e-7
MAX_SWEEPS = 2000
# While the atoms still move, exact codes are wasted: each round refines the last round's.
SWEEPS_PER_ROUND = 4


def soft_threshold(values: Array, by: float) -> Array:
    """Move each value towards 0 by this much, and stop at 0."""
    return np.sign(values) * np.maximum(np.abs(values) - by, 0.0)


def sparse_codes(
    X: Array, D: Array, alpha: float, start: Array | None = None, sweeps: int = MAX_SWEEPS
) -> Array:
    """Return the best U for these atoms: a lasso per row, by coordinate descent.

    Under perpendicular atoms, the codes are the coordinates moved towards 0 by alpha:

    >>> sparse_codes(np.array([[3.0, 0.5]]), np.eye(2), alpha=1.0).tolist()
    [[2.0, 0.0]]
    """
    U = np.zeros((len(X), len(D))) if start is None else start.copy()
    gram, likeness = D @ D.T, X @ D.T
    for _ in range(sweeps):
        previous = U.copy()
        for j in np.flatnonzero(gram.diagonal()):
            unexplained = likeness[:, j] - U @ gram[j] + U[:, j] * gram[j, j]
            U[:, j] = soft_threshold(unexplained, alpha) / gram[j, j]
        if np.abs(U - previous).max() <= TOLERANCE * np.abs(U).max():
            break
    return U


def updated_atoms(X: Array, U: Array, D: Array) -> Array:
    """Fit each atom in turn to what the others leave, within the unit ball. Unused ones stay."""
    D = D.copy()
    for j in np.flatnonzero(U.any(axis=0)):
        unexplained = X - U @ D + np.outer(U[:, j], D[j])
        atom = U[:, j] @ unexplained / (U[:, j] @ U[:, j])
        D[j] = atom / max(np.linalg.norm(atom), 1.0)
    return D


def objective(X: Array, U: Array, D: Array, alpha: float) -> float:
    """Return the quantity that is minimised."""
    return float(((X - U @ D) ** 2).sum() / 2 + alpha * np.abs(U).sum())


class DictionaryLearning:
    """Starts from random directions in the span of the rows. The data is not centred."""

    def __init__(
        self,
        n_components: int = 2,
        alpha: float = 1.0,
        max_iter: int = 1000,
        random_state: int | None = None,
    ) -> None:
        self.n_components, self.alpha = n_components, alpha
        self.max_iter, self.random_state = max_iter, random_state

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        require(self.n_components >= 1, "n_components must be at least 1")
        require(0 <= self.alpha < np.inf, "alpha must be finite and not negative")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        require(X.any(), "X is all zeros, so there is nothing to learn")
        D = np.random.default_rng(self.random_state).normal(size=(self.n_components, len(X))) @ X
        D, U = D / np.linalg.norm(D, axis=1, keepdims=True), None
        for _ in range(self.max_iter):
            U = sparse_codes(X, D, self.alpha, start=U, sweeps=SWEEPS_PER_ROUND)
            previous, D = D, updated_atoms(X, U, D)
            if np.abs(D - previous).max() ** 2 < TOLERANCE:
                break
        self.components_, self.n_features_in_ = D, X.shape[1]
        return self

    def transform(self, X: ArrayLike) -> Array:
        return sparse_codes(as_queries(self, X), self.components_, self.alpha)
