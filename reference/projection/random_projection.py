"""Random projection: x ↦ Rx, where the k × d matrix R does not depend on the data.

With independent entries of mean 0 and variance 1/k, each of the k outputs has the mean square
||x||² / k. So ||Rx||² is ||x||² on average, and its relative error is about √(2/k), whatever d
is: that is the Johnson–Lindenstrauss lemma.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require


def entry_variance(k: int, d: int) -> float:
    """Return the variance of an entry that preserves lengths. It does not depend on d.

    >>> entry_variance(4, 100)
    0.25
    """
    return 1 / k


class RandomProjection:
    """Draws Gaussian entries once, in fit, which reads only the number of features."""

    def __init__(self, n_components: int = 2, random_state: int | None = None) -> None:
        self.n_components, self.random_state = n_components, random_state

    def fit(self, X: ArrayLike) -> Self:
        k, d = self.n_components, as_matrix(X).shape[1]
        require(k >= 1, "n_components must be at least 1")
        rng = np.random.default_rng(self.random_state)
        self.components_ = rng.normal(0, np.sqrt(entry_variance(k, d)), (k, d))
        self.n_features_in_ = d
        return self

    def transform(self, X: ArrayLike) -> Array:
        return as_queries(self, X) @ self.components_.T

    def fit_transform(self, X: ArrayLike) -> Array:
        return self.fit(X).transform(X)
