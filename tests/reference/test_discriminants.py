"""LDA, QDA and Fisher's discriminant, and the logistic form of two Gaussians."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.discriminants.fisher_discriminant import FisherDiscriminant, scatter_matrices
from reference.discriminants.lda import LDA
from reference.discriminants.qda import QDA
from reference.discriminants.two_gaussians import logistic_parameters
from reference.probability.bayes_posterior import bayes_posterior
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.multivariate_gaussian_pdf import multivariate_gaussian_pdf

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
counts, dimensions = st.integers(2, 4), st.integers(1, 4)
models = pytest.mark.parametrize("model", [LDA, QDA])


def classes(rng, count, d):
    y = np.repeat(np.arange(count), rng.integers(d + 8, 25, count))
    spreads, means = rng.uniform(0.5, 1.5, (count, d)), rng.normal(2, 1, (count, d))
    return means[y] + spreads[y] * rng.normal(size=(len(y), d)), y


@models
@given(generators, counts, dimensions)
def test_the_probabilities_are_bayes_rule_on_gaussian_densities(model, rng, count, d):
    X, y = classes(rng, count, d)
    means = np.array([X[y == c].mean(axis=0) for c in range(count)])
    residuals = X - means[y]
    own = [residuals if model is LDA else residuals[y == c] for c in range(count)]
    densities = [
        multivariate_gaussian_pdf(X, mean, rows.T @ rows / len(rows))
        for mean, rows in zip(means, own, strict=True)
    ]
    posterior = bayes_posterior(np.transpose(densities), np.bincount(y) / len(y))
    fitted = model().fit(X, 3 * y - 2)
    assert_allclose(fitted.predict_proba(X), posterior, atol=1e-10)
    assert (fitted.predict(X) == 3 * posterior.argmax(axis=1) - 2).all()


@models
@given(generators, counts, dimensions)
def test_the_probabilities_do_not_depend_on_the_coordinates(model, rng, count, d):
    X, y = classes(rng, count, d)
    moved = (X @ np.linalg.qr(rng.normal(size=(d, d)))[0] + 100) * 10.0 ** rng.integers(-3, 4, d)
    assert_allclose(
        model().fit(moved, y).predict_proba(moved), model().fit(X, y).predict_proba(X), atol=1e-7
    )


@given(generators, dimensions)
def test_two_gaussians_with_one_covariance_have_a_logistic_posterior(rng, d):
    X, y = classes(rng, 2, d)
    lda = LDA().fit(X, y)
    w, b = logistic_parameters(*lda.means_, lda.covariance_, lda.priors_[1])
    assert_allclose(1 / (1 + np.exp(-X @ w - b)), lda.predict_proba(X)[:, 1], atol=1e-10)
    axis = FisherDiscriminant().fit(X, y).axes_[:, 0]
    assert abs(axis @ w) == pytest.approx(np.linalg.norm(axis) * np.linalg.norm(w))


@given(generators, counts, dimensions)
def test_no_direction_separates_better_than_fishers_first(rng, count, d):
    X, y = classes(rng, count, d)
    within, between = scatter_matrices([X[y == c] for c in range(count)])
    assert_allclose(within + between, covariance_matrix(X))
    best = FisherDiscriminant().fit(X, y).ratios_[0]
    assert all(w @ between @ w <= best * (w @ within @ w) + 1e-9 for w in rng.normal(size=(20, d)))


@given(generators, counts, dimensions)
def test_fishers_scores_are_white_within_classes_and_uncorrelated_between(rng, count, d):
    X, y = classes(rng, count, d)
    fisher = FisherDiscriminant().fit(X, y)
    within, between = scatter_matrices([fisher.transform(X[y == c]) for c in range(count)])
    assert_allclose(within, np.eye(min(count - 1, d)), atol=1e-9)
    assert_allclose(between, np.diag(np.sort(fisher.ratios_)[::-1]), atol=1e-9)


def test_small_variances_are_not_taken_as_singular():
    X, y = [[0], [0.002], [0.004], [0.006]], [0, 0, 1, 1]
    assert QDA().fit(X, y).predict(X).tolist() == y


@models
def test_a_ridge_makes_a_constant_feature_usable(model):
    X, y = [[0, 1], [1, 1], [4, 1], [5, 1]], [0, 0, 1, 1]
    assert model(ridge=0.1).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("model", [LDA, QDA, FisherDiscriminant])
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [1], [2], [3]], [1, 1, 1, 1], "two classes"),
        ([[0], [1], [2], [3]], [0, 0, 1], "entries"),
        ([[0], [1], [2], [np.nan]], [0, 0, 1, 1], "NaN"),
        ([[0, 0.1], [1, 0.1], [2, 0.1], [4, 0.1]], [0, 0, 1, 1], "singular"),
        ([[0, 0], [1, 3], [2, 6], [4, 12]], [0, 0, 1, 1], "singular"),
    ],
)
def test_bad_data_is_refused(model, X, y, message):
    with pytest.raises(ValueError, match=message):
        model().fit(X, y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LDA().predict([[0]]), "not fitted"),
        (lambda: QDA(ridge=-1).fit([[0], [1]], [0, 1]), "ridge"),
        (lambda: FisherDiscriminant(2).fit([[0], [1], [2], [4]], [0, 0, 1, 1]), "between 1 and 1"),
        (lambda: FisherDiscriminant().fit([[-1], [1], [-2], [2]], [0, 0, 1, 1]), "equal means"),
        (lambda: logistic_parameters([0], [1], [[1]], prior_1=1), "prior_1"),
    ],
)
def test_a_bad_call_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
