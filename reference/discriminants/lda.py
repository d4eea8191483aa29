"""Linear discriminant analysis: Gaussian classes that share one covariance.

The term xᵀΣ⁻¹x is then the same for every class, and what is left is linear in x:

    δₖ(x) = xᵀ Σ⁻¹ μₖ - ½ μₖᵀ Σ⁻¹ μₖ + ln πₖ

All estimates are by maximum likelihood, so the pooled covariance is divided by n, not n - K.
"""

import numpy as np

from reference.arrays import Array
from reference.discriminants.gaussian_classifier import GaussianClassifier
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.multivariate_gaussian_pdf import as_covariance


def pooled_covariance(members: list[Array]) -> Array:
    """Return the classes' covariances, averaged with each weighted by its size."""
    sizes = np.array([len(rows) for rows in members])
    covariances = [covariance_matrix(rows) for rows in members]
    return np.average(covariances, axis=0, weights=sizes)


def linear_discriminants(X: Array, priors: Array, means: Array, covariance: Array) -> Array:
    """Return δₖ(x), with a row per point and a column per class."""
    # Every origin gives the same posteriors, and one among the data keeps the terms small.
    origin = means[0]
    X, means = X - origin, means - origin
    W = np.linalg.solve(covariance, means.T)
    b = -0.5 * (means * W.T).sum(axis=1) + np.log(priors)
    return X @ W + b


class LDA(GaussianClassifier):
    """Two classes of equal size meet half-way between their means:

    >>> model = LDA().fit([[0], [2], [4], [6]], [0, 0, 1, 1])
    >>> model.means_.tolist(), model.covariance_.tolist()
    ([[1.0], [5.0]], [[1.0]])
    >>> model.predict_proba([[3]]).round(6).tolist()
    [[0.5, 0.5]]
    """

    def estimate(self, members: list[Array]) -> None:
        pooled = pooled_covariance(members)
        ridge = self.ridge * np.eye(len(pooled))
        self.covariance_ = as_covariance(pooled + ridge, "the pooled covariance")
        counts = np.array([len(rows) for rows in members])
        self.priors_ = counts / counts.sum()
        self.means_ = np.array([rows.mean(axis=0) for rows in members])

    def discriminants(self, X: Array) -> Array:
        return linear_discriminants(X, self.priors_, self.means_, self.covariance_)
