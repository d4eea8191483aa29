"""Discrete and continuous variables obey the rules of probability."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.probability import continuous, discrete
from reference.probability.gaussian import Gaussian

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
sizes = st.integers(1, 5)
gaussians = st.builds(Gaussian, st.floats(-4, 4), st.floats(0.25, 9))
few = settings(max_examples=4)


def table(rng, *shape):
    return rng.dirichlet(np.ones(math.prod(shape))).reshape(shape)


@given(generators, sizes, sizes)
def test_events_obey_inclusion_and_exclusion(rng, rows, columns):
    joint, (A, B) = table(rng, rows, columns), rng.random((2, rows, columns)) < 0.5
    P = lambda event: discrete.probability(joint, event)  # noqa: E731
    assert P(A | B) == pytest.approx(P(A) + P(B) - P(A & B))
    assert P(~A) == pytest.approx(1 - P(A))


@given(generators, sizes, sizes, sizes)
def test_the_product_rule_rebuilds_the_joint(rng, a, b, c):
    joint = table(rng, a, b, c)
    parts = [
        p * discrete.conditional(joint, 1, y) for y, p in enumerate(discrete.marginal(joint, 1))
    ]
    assert_allclose(np.stack(parts, axis=1), joint)


@given(generators, sizes, sizes)
def test_bayes_rule_turns_one_conditional_into_the_other(rng, rows, columns):
    joint = table(rng, rows, columns)
    likelihood = [discrete.conditional(joint, 1, y) for y in range(columns)]
    posterior = discrete.bayes_rule(likelihood, discrete.marginal(joint, 1), observed=rows - 1)
    assert_allclose(posterior, joint[-1] / joint[-1].sum())


@given(generators, sizes, sizes)
def test_conditional_expectations_average_to_the_expectation(rng, rows, columns):
    joint, x = table(rng, rows, columns), rng.normal(size=rows)
    given_y = [discrete.conditional_expectation(x, joint, 1, y) for y in range(columns)]
    assert discrete.expectation(given_y, discrete.marginal(joint, 1)) == pytest.approx(
        discrete.expectation(x, discrete.marginal(joint, 0))
    )


@given(generators, sizes, sizes)
def test_independent_variables_are_uncorrelated_and_their_variances_add(rng, rows, columns):
    joint = np.outer(table(rng, rows), table(rng, columns))
    x, y = np.meshgrid(rng.normal(size=rows), rng.normal(size=columns), indexing="ij")
    assert discrete.covariance(x, y, joint) == pytest.approx(0, abs=1e-12)
    assert discrete.variance(x + y, joint) == pytest.approx(
        discrete.variance(x, joint) + discrete.variance(y, joint)
    )


@given(generators, sizes, sizes)
def test_a_vectors_covariance_is_its_second_moment_less_the_outer_mean(rng, n, d):
    states, p = rng.normal(2, 1, (n, d)), table(rng, n)
    expected = (p * states.T) @ states - np.outer(p @ states, p @ states)
    assert_allclose(discrete.vector_covariance(states, p), expected, atol=1e-12)


def test_a_variance_survives_a_huge_offset():
    assert discrete.variance([1e9, 1e9 + 4], [0.75, 0.25]) == 3


@few
@given(gaussians)
def test_integration_recovers_a_gaussians_mean_and_variance(gaussian):
    assert continuous.mean(gaussian.pdf) == pytest.approx(gaussian.mean, abs=1e-7)
    assert continuous.variance(gaussian.pdf) == pytest.approx(1 / gaussian.precision)


@few
@given(gaussians, st.floats(-5, 5))
def test_the_cdf_is_the_integral_of_the_density(gaussian, x):
    assert continuous.probability(gaussian.pdf, [(-math.inf, x)]) == pytest.approx(gaussian.cdf(x))


@given(gaussians, st.floats(0.01, 5))
def test_the_mode_is_the_peak_and_the_median_halves_the_mass(gaussian, step):
    beside = max(gaussian.pdf(gaussian.mode + step), gaussian.pdf(gaussian.mode - step))
    assert gaussian.pdf(gaussian.mode) > beside
    assert gaussian.cdf(gaussian.median) == 0.5


@few
@given(st.floats(0.5, 3), st.floats(0, 3))
def test_an_exponential_variable_has_no_memory(rate, waited):
    later = (waited, math.inf)
    density = continuous.conditioned(lambda x: rate * math.exp(-rate * x), [later])
    assert continuous.mean(density, later) == pytest.approx(waited + 1 / rate)
    assert continuous.variance(density, later) == pytest.approx(1 / rate**2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: discrete.expectation([1, 2], [0.5, 0.6]), "sum to 1"),
        (lambda: discrete.expectation([1, 2], [1.5, -0.5]), "negative"),
        (lambda: discrete.expectation([1, 2, 3], [0.5, 0.5]), "values"),
        (lambda: discrete.probability([0.5, 0.5], [0, 1]), "Boolean"),
        (lambda: discrete.marginal([[1.0]], 2), "no axis"),
        (lambda: discrete.conditional([[1.0, 0.0]], 1, 1), "probability 0"),
        (lambda: discrete.conditional([[1.0, 0.0]], 1, 2), "no state"),
        (lambda: continuous.mean(lambda x: 1.0, (0, 2)), "integrates to 2"),
        (lambda: continuous.mean(Gaussian(1000, 1).pdf), "narrow the support"),
        (lambda: continuous.mean(lambda x: 1 / (math.pi * (1 + x * x))), "does not converge"),
        (lambda: continuous.probability(abs, [(0, 2), (1, 3)]), "overlap"),
        (lambda: continuous.probability(abs, [(1, 0)]), "not an interval"),
        (lambda: continuous.conditioned(abs, [(1, 1)]), "probability 0"),
        (lambda: Gaussian(0, 0), "positive"),
        (lambda: Gaussian(math.nan, 1), "finite"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
