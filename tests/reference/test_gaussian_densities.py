"""Gaussian densities, the covariance matrix and Bayes' rule for classes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.probability.bayes_posterior import bayes_posterior, posterior_from_logs
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.discrete import vector_covariance
from reference.probability.gaussian_pdf import gaussian_pdf
from reference.probability.multivariate_gaussian_pdf import multivariate_gaussian_pdf

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
sizes = st.integers(1, 5)


@given(st.floats(-100, 100), st.floats(1e-3, 1e3))
def test_the_density_has_unit_mass_and_the_stated_variance(mean, variance):
    x = mean + np.sqrt(variance) * np.linspace(-10, 10, 201)
    p = gaussian_pdf(x, mean, variance)
    assert np.trapezoid(p, x) == pytest.approx(1)
    assert np.trapezoid((x - mean) ** 2 * p, x) == pytest.approx(variance)


@given(generators, sizes)
def test_a_linear_map_of_independent_gaussians_divides_the_density_by_its_determinant(rng, d):
    Z, mean = rng.normal(size=(6, d)), rng.normal(size=d)
    A = np.linalg.qr(rng.normal(size=(d, d)))[0] * rng.uniform(0.3, 3, d)
    expected = gaussian_pdf(Z, 0, 1).prod(axis=1) / abs(np.linalg.det(A))
    assert_allclose(multivariate_gaussian_pdf(mean + Z @ A.T, mean, A @ A.T), expected)


def test_features_in_very_different_units_are_not_taken_as_singular():
    density = multivariate_gaussian_pdf([[0, 0]], [0, 0], np.diag([1e-20, 1e20]))
    assert density == pytest.approx(1 / (2 * np.pi))


@given(generators, sizes, sizes)
def test_the_covariance_is_that_of_equally_likely_rows(rng, n, d):
    X = rng.normal(3, 2, (n, d))
    assert_allclose(covariance_matrix(X), vector_covariance(X, np.full(n, 1 / n)), atol=1e-12)


@given(generators, sizes)
def test_the_covariance_follows_a_linear_map_and_ignores_a_shift(rng, d):
    X, A = rng.normal(size=(9, d)), rng.normal(size=(d, 3))
    assert_allclose(covariance_matrix(X @ A + 7), A.T @ covariance_matrix(X) @ A, atol=1e-10)


def test_the_covariance_is_exact_far_from_the_origin_and_for_a_constant():
    X = np.c_[1e9 + np.arange(10), np.full(10, 0.1)]
    assert covariance_matrix(X).tolist() == [[8.25, 0], [0, 0]]


@given(generators, sizes)
def test_two_observations_update_the_prior_alike_in_turn_or_together(rng, classes):
    priors, (first, second) = rng.dirichlet(np.ones(classes)), rng.uniform(0.1, 3, (2, 1, classes))
    in_turn = bayes_posterior(second, bayes_posterior(first, priors)[0])
    assert_allclose(in_turn, bayes_posterior(first * second, priors))
    assert_allclose(in_turn, posterior_from_logs(np.log(first * second * priors) - 5000))
    assert in_turn.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (gaussian_pdf, (0, 0, -1), "positive"),
        (gaussian_pdf, (np.nan, 0, 1), "NaN"),
        (multivariate_gaussian_pdf, ([[0, 0]], [0, 0], [[1, 1], [1, 1]]), "singular"),
        (multivariate_gaussian_pdf, ([[0, 0]], [0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (multivariate_gaussian_pdf, ([[0, 0]], [0, 0], [[1, 0]]), "square"),
        (multivariate_gaussian_pdf, ([[0, 0]], [0], np.eye(2)), "entries"),
        (multivariate_gaussian_pdf, ([[0]], [0, 0], np.eye(2)), "columns"),
        (covariance_matrix, ([1, 2],), "matrix"),
        (bayes_posterior, ([[1, 1]], [0.5, 0.6]), "sum to 1"),
        (bayes_posterior, ([[1, -1]], [0.5, 0.5]), "negative"),
        (bayes_posterior, ([[0, 1]], [1, 0]), "impossible"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
