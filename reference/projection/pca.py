"""Principal component analysis.

Along a unit vector v the data has variance vᵀCv, where C = Xcᵀ Xc / (n - 1) is the covariance
of the centred rows Xc. The eigenvectors of C, largest eigenvalue first, are the successive
perpendicular directions of largest variance, and the scores along them are uncorrelated.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require


def principal_axes(Xc: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of C, largest first, and its eigenvectors as rows.

    If Xc = U S Vᵀ then C = V S² Vᵀ / (n - 1), so the SVD gives both with no need to form C,
    which would lose the small variances. Each axis has its largest entry positive. Where
    eigenvalues tie, the axes are any perpendicular ones that span their space.

    >>> variances, axes = principal_axes(np.array([[3.0, 4.0], [0.0, 0.0], [-3.0, -4.0]]))
    >>> variances.round(9).tolist(), axes[0].round(9).tolist()
    ([25.0, 0.0], [0.6, 0.8])
    """
    _, s, Vt = np.linalg.svd(Xc, full_matrices=False)
    largest = Vt[np.arange(len(Vt)), np.abs(Vt).argmax(axis=1)]
    return s**2 / (len(Xc) - 1), Vt * np.sign(largest)[:, None]


class PCA:
    """Projects centred points on the first n_components axes. The scores are not rescaled."""

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_components
        require(1 <= k <= min(X.shape), f"n_components must be from 1 to {min(X.shape)}, not {k}")
        require(np.ptp(X, axis=0).any(), "the rows are all the same, so there is no variance")
        self.mean_ = X.mean(axis=0)
        variances, axes = principal_axes(X - self.mean_)
        self.components_ = axes[:k]
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = variances[:k] / variances.sum()
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = as_queries(self, X)
        centred = X - self.mean_
        return centred @ self.components_.T

    def fit_transform(self, X: ArrayLike) -> Array:
        return self.fit(X).transform(X)

    def inverse_transform(self, scores: ArrayLike) -> Array:
        """Return the points of the fitted subspace that have these scores."""
        require(hasattr(self, "components_"), "this PCA is not fitted: call fit first")
        scores = as_matrix(scores, "scores", columns=len(self.components_))
        return scores @ self.components_ + self.mean_
