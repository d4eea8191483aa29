"""Bayes' rule for classes: P(c | x) = p(x | c) P(c) / Σₖ p(x | k) P(k)."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_vector, require
from reference.probability.discrete import as_distribution


def bayes_posterior(likelihoods: ArrayLike, priors: ArrayLike) -> Array:
    """Return P(c | x) from p(x | c), with a row per point and a column per class.

    The first class is three times as likely to give this point, but a third as common:

    >>> bayes_posterior([[0.75, 0.25]], [0.25, 0.75]).tolist()
    [[0.5, 0.5]]
    """
    priors = as_distribution(as_vector(priors, "priors"), "priors")
    likelihoods = as_matrix(likelihoods, "likelihoods", columns=len(priors))
    require((likelihoods >= 0).all(), "likelihoods must not be negative")
    joint = likelihoods * priors
    require(joint.any(axis=1).all(), "a point is impossible under every class")
    evidence = joint.sum(axis=1, keepdims=True)
    return joint / evidence


def posterior_from_logs(log_joint: Array) -> Array:
    """Return P(c | x) from ln p(x, c), which stays finite where the densities underflow.

    A constant per row cancels, so each row's largest entry is taken out first.

    >>> posterior_from_logs(np.array([[-5000.0, -5000.0]])).tolist()
    [[0.5, 0.5]]
    """
    scaled = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return scaled / scaled.sum(axis=1, keepdims=True)
