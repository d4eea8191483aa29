"""EM for a mixture of Gaussians."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.clustering.gaussian_mixture import GaussianMixture, em_step, m_step
from reference.probability.covariance_matrix import covariance_matrix

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
sizes = st.integers(1, 3)


def started(rng, k, d):
    X = rng.normal(size=(60, d)) + 3 * rng.integers(2, size=(60, 1))
    return X, m_step(X, rng.dirichlet(np.ones(k), len(X)))


@given(generators, sizes, sizes)
def test_no_step_lowers_the_likelihood(rng, k, d):
    X, mixture = started(rng, k, d)
    history = []
    for _ in range(10):
        mixture, log_likelihood = em_step(X, mixture)
        history.append(log_likelihood)
    assert np.diff(history).min() > -1e-7


@given(generators, sizes, sizes)
def test_after_any_m_step_the_mixture_has_the_datas_moments(rng, k, d):
    X, (weights, means, covariances) = started(rng, k, d)
    second_moments = covariances + means[:, :, None] * means[:, None]
    assert_allclose(weights @ means, X.mean(axis=0))
    assert_allclose(np.tensordot(weights, second_moments, axes=1), X.T @ X / len(X), atol=1e-4)


def test_separate_groups_are_recovered_and_the_density_has_unit_mass():
    rng = np.random.default_rng(0)
    groups = rng.normal(0, 1, (60, 1)), rng.normal(20, 2, (20, 1))
    model = GaussianMixture(2, random_state=0).fit(np.vstack(groups))
    order, x = np.argsort(model.means_[:, 0]), np.linspace(-10, 40, 500)
    assert_allclose(model.weights_[order], [0.75, 0.25])
    assert_allclose(model.covariances_[order], [*map(covariance_matrix, groups)], rtol=1e-3)
    assert model.predict([[0], [20]]).tolist() == order.tolist()
    assert np.trapezoid(np.exp(model.score_samples(x[:, None])), x) == pytest.approx(1)


def test_a_component_on_one_point_stays_finite():
    X = [[0.0], [0.0], [0.0], [9.0]]
    assert np.isfinite(GaussianMixture(2, random_state=0).fit(X).score_samples(X)).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GaussianMixture(3).fit([[0], [1]]), "distinct points"),
        (lambda: GaussianMixture().fit([[0, 1], [1, 1]]), "never varies"),
        (lambda: GaussianMixture().fit([[0], [np.nan]]), "NaN"),
        (lambda: GaussianMixture(max_iter=0).fit([[0], [1]]), "max_iter"),
        (lambda: GaussianMixture().predict([[0]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
