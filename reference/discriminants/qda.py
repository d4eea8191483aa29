"""Quadratic discriminant analysis: Gaussian classes, each with a covariance of its own.

    δₖ(x) = -½ (x - μₖ)ᵀ Σₖ⁻¹ (x - μₖ) - ½ ln |Σₖ| + ln πₖ

All estimates are by maximum likelihood, so Σₖ is divided by nₖ, not nₖ - 1.
"""

import numpy as np

from reference.arrays import Array
from reference.discriminants.gaussian_classifier import GaussianClassifier
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.multivariate_gaussian_pdf import (
    as_covariance,
    log_determinant,
    squared_mahalanobis,
)


def quadratic_discriminant(X: Array, prior: float, mean: Array, covariance: Array) -> Array:
    """Return one class's δ(x) for each row."""
    distances = squared_mahalanobis(X, mean, covariance)
    return -0.5 * distances - 0.5 * log_determinant(covariance) + np.log(prior)


class QDA(GaussianClassifier):
    """With equal means, the narrow class wins in the middle and the wide one on both sides.

    At the mean the densities are as 1/σ, here 3 to 1:

    >>> model = QDA().fit([[-1], [1], [-3], [3]], [0, 0, 1, 1])
    >>> model.predict([[-5], [0], [5]]).tolist(), model.predict_proba([[0]]).round(2).tolist()
    ([1, 0, 1], [[0.75, 0.25]])
    """

    def estimate(self, members: list[Array]) -> None:
        ridge = self.ridge * np.eye(members[0].shape[1])
        covariances = [covariance_matrix(rows) for rows in members]
        name = "a class's covariance"
        self.covariances_ = np.array([as_covariance(one + ridge, name) for one in covariances])
        counts = np.array([len(rows) for rows in members])
        self.priors_ = counts / counts.sum()
        self.means_ = np.array([rows.mean(axis=0) for rows in members])

    def discriminants(self, X: Array) -> Array:
        classes = zip(self.priors_, self.means_, self.covariances_, strict=True)
        return np.column_stack([quadratic_discriminant(X, *one) for one in classes])
