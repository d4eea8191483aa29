"""The mathematics of principal component analysis."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.projection.pca import PCA


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d = draw(st.integers(8, 20)), draw(st.integers(2, 6))
    return rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + 5, draw(st.integers(1, d)), rng


@given(problems())
def test_the_axes_are_orthonormal_eigenvectors_of_the_covariance(problem):
    X, k, _ = problem
    model = PCA(k).fit(X)
    V = model.components_
    assert_allclose(V @ V.T, np.eye(k), atol=1e-12)
    assert_allclose(np.cov(X.T) @ V.T, V.T * model.explained_variance_, atol=1e-10)


@given(problems())
def test_the_scores_are_uncorrelated_and_in_falling_order_of_variance(problem):
    X, k, _ = problem
    model = PCA(k)
    assert_allclose(
        np.cov(model.fit_transform(X).T), np.diag(model.explained_variance_), atol=1e-10
    )
    assert (np.diff(model.explained_variance_) <= 0).all()


@given(problems())
def test_no_other_axes_keep_more_variance(problem):
    X, k, rng = problem
    others = np.linalg.qr(rng.normal(size=(X.shape[1], k)))[0]
    assert (X @ others).var(axis=0, ddof=1).sum() <= PCA(k).fit(X).explained_variance_.sum() + 1e-9


@given(problems())
def test_the_reconstruction_loses_exactly_the_dropped_variance(problem):
    X, k, _ = problem
    model = PCA(k).fit(X)
    lost = ((X - model.inverse_transform(model.transform(X))) ** 2).mean(axis=0).sum()
    assert lost / X.var(axis=0).sum() == pytest.approx(
        1 - model.explained_variance_ratio_.sum(), abs=1e-10
    )


def test_a_huge_offset_does_not_hide_the_variance():
    model = PCA(1).fit(1e9 + np.arange(10.0)[:, None])
    assert model.explained_variance_ == pytest.approx([55 / 6])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: PCA(3).fit(np.eye(2)), "n_components"),
        (lambda: PCA(0).fit(np.eye(2)), "n_components"),
        (lambda: PCA(1).fit([[1, np.nan], [0, 1]]), "NaN"),
        (lambda: PCA(1).fit([[1, 2], [1, 2]]), "no variance"),
        (lambda: PCA(1).transform([[1]]), "not fitted"),
        (lambda: PCA(1).inverse_transform([[1]]), "not fitted"),
        (lambda: PCA(1).fit(np.eye(2)).transform([[1]]), "columns"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
