"""Fisher's linear discriminant: the directions that best separate the classes.

An axis w maximises the ratio of the variance between the classes to that within them:

    J(w) = wᵀ S_b w / wᵀ S_w w

The axes solve S_b w = λ S_w w, largest λ first. K classes have at most K - 1 of them, and for
two classes the one axis is parallel to S_w⁻¹(μ₁ - μ₀).
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.discriminants.gaussian_classifier import split_by_class
from reference.discriminants.lda import pooled_covariance
from reference.probability.multivariate_gaussian_pdf import as_covariance


def scatter_matrices(members: list[Array]) -> tuple[Array, Array]:
    """Return S_w and S_b. Both weight each class by its size, and they add up to cov(X)."""
    sizes = np.array([len(rows) for rows in members])
    shares = sizes / sizes.sum()
    means = np.array([rows.mean(axis=0) for rows in members])
    offsets = means - shares @ means
    within = pooled_covariance(members)
    between = (shares * offsets.T) @ offsets
    return within, between


def fisher_axes(within: Array, between: Array) -> tuple[Array, Array]:
    """Return each J(w), largest first, and the axes w as columns, scaled to wᵀ S_w w = 1.

    With S_w = LLᵀ and v = Lᵀw, this is an ordinary symmetric eigenproblem for v.
    """
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    ratios, V = np.linalg.eigh(whiten @ between @ whiten.T)
    axes = whiten.T @ V
    return ratios[::-1], axes[:, ::-1]


class FisherDiscriminant:
    """Projects centred points on the axes, each turned so that its largest weight is positive.

    The means differ by (2, 2), but the second feature has four times the variance:

    >>> cross = np.array([[1, 0], [-1, 0], [0, 2], [0, -2]])
    >>> model = FisherDiscriminant().fit(np.vstack([cross, cross + 2]), [0] * 4 + [1] * 4)
    >>> (model.axes_ / model.axes_[1]).round(6).tolist()
    [[4.0], [1.0]]
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = as_matrix(X)
        classes, members = split_by_class(X, y)
        most = min(len(classes) - 1, X.shape[1])
        k = most if self.n_components is None else self.n_components
        require(1 <= k <= most, f"n_components must be between 1 and {most}, not {k}")
        within, between = scatter_matrices(members)
        require(between.any(), "the classes have equal means, so no direction separates them")
        ratios, axes = fisher_axes(as_covariance(within, "the within-class scatter"), between)
        largest = axes[np.abs(axes).argmax(axis=0), range(len(axes))]
        self.ratios_, self.axes_ = ratios[:k], (axes * np.sign(largest))[:, :k]
        self.mean_, self.n_features_in_ = X.mean(axis=0), X.shape[1]
        return self

    def transform(self, X: ArrayLike) -> Array:
        return (as_queries(self, X) - self.mean_) @ self.axes_
