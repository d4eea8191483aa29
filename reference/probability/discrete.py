"""Discrete random variables.

A mass function is an array of probabilities, one per state. A joint distribution is a table
with an axis per variable, so that joint[i, j] = P(X = xᵢ, Y = yⱼ).
"""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_finite, as_matrix, as_vector, require


def as_distribution(values: ArrayLike, name: str = "p") -> Array:
    """Return probabilities that are not negative and sum to 1."""
    p = as_finite(values, name)
    require((p >= 0).all(), f"{name} must not be negative")
    require(abs(p.sum() - 1) < 1e-6, f"{name} must sum to 1, not {p.sum():g}")
    return p


def probability(p: ArrayLike, event: ArrayLike) -> float:
    """Return P(A) = Σ p(x) over the states x in A. The event marks each state True or False.

    >>> probability([0.5, 0.25, 0.25], [True, False, True])
    0.75
    """
    p, event = as_distribution(p), np.asarray(event)
    require(event.dtype == bool and event.shape == p.shape, "the event needs a Boolean per state")
    return float(p[event].sum())


def marginal(joint: ArrayLike, axis: int) -> Array:
    """Return the distribution of the variable on this axis, by the sum rule p(x) = Σᵧ p(x, y).

    >>> marginal([[0.5, 0.25], [0.0, 0.25]], axis=0).tolist()
    [0.75, 0.25]
    """
    joint = as_distribution(joint, "joint")
    require(0 <= axis < joint.ndim, f"the table has no axis {axis}")
    return joint.sum(axis=tuple(other for other in range(joint.ndim) if other != axis))


def conditional(joint: ArrayLike, axis: int, state: int) -> Array:
    """Return the other variables' distribution given this state: p(x | y) = p(x, y) / p(y).

    >>> conditional([[0.5, 0.25], [0.0, 0.25]], axis=1, state=1).tolist()
    [0.5, 0.5]
    """
    given = marginal(joint, axis)
    require(0 <= state < len(given), f"axis {axis} has no state {state}")
    require(given[state] > 0, "nothing can be conditioned on a state of probability 0")
    return np.take(joint, state, axis=axis) / given[state]


def bayes_rule(likelihood: ArrayLike, prior: ArrayLike, observed: int) -> Array:
    """Return p(y | x) = p(x | y) p(y) / p(x), where likelihood[j] is the distribution p(x | yⱼ).

    One coin is fair and one always shows heads (state 0). After heads, the odds are 1 to 2:

    >>> bayes_rule([[0.5, 0.5], [1.0, 0.0]], [0.5, 0.5], observed=0).round(3).tolist()
    [0.333, 0.667]
    """
    rows = np.array([as_distribution(row, "p(x | y)") for row in as_matrix(likelihood)])
    prior = as_distribution(as_vector(prior, "prior", length=len(rows)), "prior")
    return conditional(rows * prior[:, None], axis=1, state=observed)


def expectation(values: ArrayLike, p: ArrayLike) -> float:
    """Return E[f] = Σ f(x) p(x), where `values` holds f at each state.

    >>> expectation([0, 4], [0.75, 0.25])
    1.0
    """
    values, p = as_finite(values, "values"), as_distribution(p)
    require(values.shape == p.shape, f"there are {values.shape} values for {p.shape} states")
    return float((values * p).sum())


def conditional_expectation(values: ArrayLike, joint: ArrayLike, axis: int, state: int) -> float:
    """Return E[f | y] = Σ f(x) p(x | y)."""
    return expectation(values, conditional(joint, axis, state))


def covariance(f: ArrayLike, g: ArrayLike, p: ArrayLike) -> float:
    """Return E[(f - E[f])(g - E[g])], for two functions that are given at each state.

    For cov(X, Y), p is the joint table, and f and g hold each cell's x and y:

    >>> x, y = np.meshgrid([0, 2], [0, 6], indexing="ij")
    >>> covariance(x, y, [[0.5, 0.0], [0.0, 0.5]])
    3.0
    """
    return expectation((np.asarray(f) - expectation(f, p)) * (np.asarray(g) - expectation(g, p)), p)


def variance(values: ArrayLike, p: ArrayLike) -> float:
    """Return E[(f - E[f])²].

    >>> variance([0, 4], [0.75, 0.25])
    3.0
    """
    return covariance(values, values, p)


def vector_covariance(states: ArrayLike, p: ArrayLike) -> Array:
    """Return the covariance matrix of a random vector that is row i with probability p[i]."""
    entries = as_matrix(states, "states").T
    return np.array([[covariance(f, g, p) for g in entries] for f in entries])
