"""scikit-learn's Gaussian density and Bayes' rule, which it has only inside estimators."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.mixture import GaussianMixture
from sklearn.utils.extmath import softmax

from reference.arrays import Array


def multivariate_gaussian_pdf(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Array:
    """Return the density of a mixture whose one component is given."""
    mixture = GaussianMixture()
    mixture.weights_, mixture.means_ = np.ones(1), np.array([mean], dtype=float)
    factor = np.linalg.cholesky(np.array(covariance, dtype=float))
    mixture.precisions_cholesky_ = np.linalg.inv(factor).T[None]
    return np.exp(mixture.score_samples(np.array(X, dtype=float)))


def gaussian_pdf(x: ArrayLike, mean: float, variance: float) -> Array:
    """Return that density in one dimension."""
    density = multivariate_gaussian_pdf(np.reshape(x, (-1, 1)), [mean], [[variance]])
    return density.reshape(np.shape(x))


def bayes_posterior(likelihoods: ArrayLike, priors: ArrayLike) -> Array:
    """Return the softmax of the log joint, as its LDA does."""
    with np.errstate(divide="ignore"):
        return softmax(np.log(np.asarray(likelihoods)) + np.log(np.asarray(priors)))
