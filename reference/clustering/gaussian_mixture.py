"""A mixture of Gaussians, p(x) = Σₖ πₖ N(x | μₖ, Σₖ), fitted by expectation-maximisation.

    E-step   rᵢₖ = πₖ N(xᵢ | μₖ, Σₖ) / p(xᵢ)                      Nₖ = Σᵢ rᵢₖ
    M-step   πₖ = Nₖ / n      μₖ = Σᵢ rᵢₖ xᵢ / Nₖ      Σₖ = Σᵢ rᵢₖ (xᵢ - μₖ)(xᵢ - μₖ)ᵀ / Nₖ

No step lowers the likelihood, so the fit ends at a local optimum that depends on the start.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.clustering.kmeans import KMeans
from reference.probability.bayes_posterior import posterior_from_logs
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.multivariate_gaussian_pdf import log_density

# A component that shrinks onto one point has infinite likelihood. To prevent that, this share
# of each feature's variance is added to every covariance.
RIDGE = 1e-6


class Mixture(NamedTuple):
    """π, μ and Σ, with an entry per component."""

    weights: Array
    means: Array
    covariances: Array


def log_joint(X: Array, mixture: Mixture) -> Array:
    """Return ln πₖ + ln N(xᵢ | μₖ, Σₖ), with a row per point and a column per component."""
    components = zip(mixture.means, mixture.covariances, strict=True)
    log_densities = np.column_stack([log_density(X, mean, cov) for mean, cov in components])
    return np.log(mixture.weights) + log_densities


def e_step(X: Array, mixture: Mixture) -> tuple[Array, Array]:
    """Return the responsibilities rᵢₖ, and ln p(xᵢ)."""
    logs = log_joint(X, mixture)
    return posterior_from_logs(logs), np.logaddexp.reduce(logs, axis=1)


def m_step(X: Array, R: Array) -> Mixture:
    """Return the mixture of largest expected log-likelihood under the responsibilities R.

    The point at 4 is shared equally, so each component has one and a half points:

    >>> mixture = m_step(np.array([[1.0], [4.0], [7.0]]), np.array([[1, 0], [0.5, 0.5], [0, 1]]))
    >>> [part.round(4).ravel().tolist() for part in mixture]
    [[0.5, 0.5], [2.0, 6.0], [2.0, 2.0]]
    """
    # A component with no points at all would otherwise have 0/0 as its mean.
    counts = R.sum(axis=0) + np.finfo(float).tiny
    weights = counts / len(X)
    means = R.T @ X / counts[:, None]
    covariances = []
    for r, count, mean in zip(R.T, counts, means, strict=True):
        deviations = X - mean
        covariances.append((r * deviations.T) @ deviations / count)
    return Mixture(weights, means, np.array(covariances) + _ridge(X))


def em_step(X: Array, mixture: Mixture) -> tuple[Mixture, float]:
    """Return the next mixture, and the mean log-likelihood of this one."""
    R, log_likelihoods = e_step(X, mixture)
    return m_step(X, R), float(log_likelihoods.mean())


def _ridge(X: Array) -> Array:
    return RIDGE * np.diag(X.var(axis=0))


class GaussianMixture:
    """Starts at the k-means centres, with equal weights and the covariance of all the data.

    It stops when a step changes the mean log-likelihood by less than `tol`. A tie between
    components goes to the first.
    """

    def __init__(
        self,
        n_components: int = 1,
        max_iter: int = 300,
        tol: float = 1e-5,
        random_state: int | None = None,
    ) -> None:
        self.n_components, self.random_state = n_components, random_state
        self.max_iter, self.tol = max_iter, tol

    def fit(self, X: ArrayLike) -> Self:
        X = as_matrix(X)
        require(self.max_iter >= 1, "max_iter must be at least 1")
        require(np.ptp(X, axis=0).all(), "a feature never varies, so X has no density")
        mixture, previous = self._start(X), -np.inf
        for _ in range(self.max_iter):
            mixture, log_likelihood = em_step(X, mixture)
            if abs(log_likelihood - previous) < self.tol:
                break
            previous = log_likelihood
        self.weights_, self.means_, self.covariances_ = mixture
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._e_step(X)[0]

    def score_samples(self, X: ArrayLike) -> Array:
        """Return ln p(x) for each row."""
        return self._e_step(X)[1]

    def _e_step(self, X: ArrayLike) -> tuple[Array, Array]:
        return e_step(as_queries(self, X), Mixture(self.weights_, self.means_, self.covariances_))

    def _start(self, X: Array) -> Mixture:
        k = self.n_components
        centres = KMeans(k, random_state=self.random_state).fit(X).cluster_centers_
        return Mixture(np.full(k, 1 / k), centres, np.array([covariance_matrix(X) + _ridge(X)] * k))
