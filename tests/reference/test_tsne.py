"""The mathematics of t-SNE."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import entropy

from reference.projection import tsne

generators = st.integers(0, 2**32).map(np.random.default_rng)


@given(generators, st.floats(1.5, 13), st.sampled_from([1e-9, 1.0, 1e9]))
def test_every_row_has_the_perplexity_at_any_scale(rng, perplexity, scale):
    rows = tsne.conditional_affinities(scale * rng.normal(size=(15, 4)), perplexity)
    assert_allclose(rows.sum(axis=1), 1)
    assert_allclose(np.exp(entropy(rows, axis=1)), perplexity, rtol=1e-6)
    assert not rows.diagonal().any()


def test_a_far_outlier_spoils_no_row():
    X = np.r_[np.random.default_rng(0).normal(size=(14, 2)), [[1e6, 0]]]
    assert_allclose(np.exp(entropy(tsne.conditional_affinities(X, 4), axis=1)), 4, rtol=1e-6)


@given(generators, st.integers(1, 3))
def test_the_forces_are_the_gradient_of_the_divergence(rng, k):
    P = tsne.affinities(rng.normal(size=(10, 4)), 4)
    Y, direction = rng.normal(size=(2, 10, k))
    ahead, behind = (tsne.kl_divergence(P, Y + h * direction) for h in (1e-6, -1e-6))
    attraction, repulsion = tsne.forces(P, Y)
    slope = ((attraction - repulsion) * direction).sum()
    assert (ahead - behind) / 2e-6 == pytest.approx(slope, abs=1e-7)


@given(generators)
def test_the_divergence_is_positive_and_unchanged_by_rigid_motions(rng):
    P, Y = tsne.affinities(rng.normal(size=(10, 4)), 4), rng.normal(size=(10, 2))
    moved = Y @ np.linalg.qr(rng.normal(size=(2, 2)))[0] + 3
    assert 0 < tsne.kl_divergence(P, Y) == pytest.approx(tsne.kl_divergence(P, moved))


def test_separate_groups_stay_separate():
    groups = np.arange(45) % 3
    X = np.random.default_rng(0).normal(size=(45, 10)) + 8 * np.eye(10)[groups]
    W, _ = tsne.kernel(tsne.TSNE(2, 8, random_state=0).fit_transform(X))
    assert np.array_equal(groups[W.argmax(axis=1)], groups)


def test_identical_rows_give_a_finite_embedding():
    assert np.isfinite(tsne.TSNE(2, 2, random_state=0).fit_transform(np.ones((5, 3)))).all()


@pytest.mark.parametrize(
    ("model", "X", "cause"),
    [
        (tsne.TSNE(2, 5), np.eye(5), "perplexity"),
        (tsne.TSNE(2, 0.5), np.eye(5), "perplexity"),
        (tsne.TSNE(0, 2), np.eye(5), "n_components"),
        (tsne.TSNE(2, 2, max_iter=0), np.eye(5), "max_iter"),
        (tsne.TSNE(2, 2), np.full((5, 2), np.nan), "NaN"),
    ],
)
def test_bad_input_is_refused(model, X, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit_transform(X)
