"""The mathematics of FastICA."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.projection.ica import FastICA


@st.composite
def mixtures(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    S = np.c_[rng.laplace(size=2000), rng.uniform(size=2000), rng.choice([-1, 1], 2000)]
    return S, S @ rng.normal(size=(3, draw(st.integers(3, 5)))) + 4


@given(mixtures())
def test_it_recovers_the_planted_sources(mixture):
    S, X = mixture
    found = FastICA(3, random_state=0).fit(X).transform(X)
    assert np.abs(np.corrcoef(S.T, found.T)[:3, 3:]).max(axis=1).min() > 0.98


@given(mixtures())
def test_the_sources_are_white_and_mix_back_into_the_data(mixture):
    _, X = mixture
    model = FastICA(3, random_state=0).fit(X)
    found = model.transform(X)
    assert_allclose(found.T @ found / len(X), np.eye(3), atol=1e-8)
    assert_allclose(model.inverse_transform(found), X, atol=1e-8)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: FastICA(4).fit(np.eye(3)), "n_components"),
        (lambda: FastICA(2).fit([[1, 1], [2, 2], [4, 4]]), "fewer than 2 dimensions"),
        (lambda: FastICA(1, max_iter=0).fit(np.eye(3)), "max_iter"),
        (lambda: FastICA(1).fit([[np.nan]]), "NaN"),
        (lambda: FastICA(1).transform([[1]]), "not fitted"),
        (lambda: FastICA(1).inverse_transform([[1]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
