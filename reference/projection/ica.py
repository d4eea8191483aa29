"""Independent component analysis by FastICA.

The rows are taken to be x = As + mean, where the sources s are independent. Whitening leaves
only a rotation unknown. A mixture is more Gaussian than its sources, so each row w of that
rotation is an extremum of E[G(w·z)], with G = ln cosh. Newton's method for it is

    w ← E[z g(w·z)] - E[g'(w·z)] w        with g = G' = tanh

after which the rows are made orthonormal again. The sources come out with variance 1 (over n);
their order and signs depend on the start.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require


def whitening(Xc: Array, k: int) -> Array:
    """Return the k × d matrix K for which Xc Kᵀ has the identity as its covariance.

    Its rows are the principal axes, each divided by the standard deviation along it:

    >>> abs(whitening(np.array([[4.0, 1], [4, -1], [-4, 1], [-4, -1]]), 2)).round(9).tolist()
    [[0.25, 0.0], [0.0, 1.0]]
    """
    _, s, axes = np.linalg.svd(Xc, full_matrices=False)
    require(s[k - 1] > 1e-12 * s[0], f"the data spans fewer than {k} dimensions")
    deviations = s[:, None] / np.sqrt(len(Xc))
    return axes[:k] / deviations[:k]


def orthonormalised(W: Array) -> Array:
    """Return the nearest orthogonal matrix, (W Wᵀ)^(-1/2) W, which favours no row."""
    U, _, Vt = np.linalg.svd(W)
    return U @ Vt


def newton_step(W: Array, Z: Array) -> Array:
    """Return the update of every row of W, on the whitened rows Z."""
    g = np.tanh(Z @ W.T)
    slopes = (1 - g**2).mean(axis=0)
    return g.T @ Z / len(Z) - slopes[:, None] * W


def unmixing_rotation(Z: Array, W: Array, max_iter: int) -> Array:
    """Iterate until no row turns any more. A row may flip its sign at every step."""
    for _ in range(max_iter):
        previous, W = W, orthonormalised(newton_step(W, Z))
        if np.abs((W * previous).sum(axis=1)).min() > 1 - 1e-12:
            break
    return W


class FastICA:
    """Finds n_components sources, or one per feature, in the subspace of largest variance."""

    def __init__(
        self, n_components: int | None = None, max_iter: int = 200, random_state: int | None = None
    ) -> None:
        self.n_components, self.max_iter, self.random_state = n_components, max_iter, random_state

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        k = X.shape[1] if self.n_components is None else self.n_components
        require(1 <= k <= min(X.shape), f"n_components must be from 1 to {min(X.shape)}, not {k}")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        self.mean_ = X.mean(axis=0)
        Xc = X - self.mean_
        K = whitening(Xc, k)
        start = orthonormalised(np.random.default_rng(self.random_state).normal(size=(k, k)))
        self.components_ = unmixing_rotation(Xc @ K.T, start, self.max_iter) @ K
        self.mixing_ = np.linalg.pinv(self.components_)
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: ArrayLike) -> Array:
        return (as_queries(self, X) - self.mean_) @ self.components_.T

    def inverse_transform(self, sources: ArrayLike) -> Array:
        require(hasattr(self, "mixing_"), "this FastICA is not fitted: call fit first")
        sources = as_matrix(sources, "sources", columns=len(self.components_))
        return sources @ self.mixing_.T + self.mean_
