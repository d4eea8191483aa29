import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.clustering.spectral_clustering import SpectralClustering, affinities, embed

SEEDS = st.integers(0, 2**32)


@given(SEEDS, st.integers(1, 4))
def test_the_embedding_solves_the_generalised_eigenproblem(seed, k):
    W = affinities(np.random.default_rng(seed).normal(size=(12, 2)), gamma=0.5)
    D = np.diag(W.sum(axis=1))
    values, U = embed(W, k)
    assert np.allclose((D - W) @ U, D @ U * values[:k])
    assert np.allclose(U.T @ D @ U, np.eye(k))


@given(SEEDS)
def test_the_eigenvalues_bound_every_normalised_cut(seed):
    rng = np.random.default_rng(seed)
    W, labels = affinities(rng.normal(size=(12, 2)), 0.5), rng.permutation(np.arange(12) % 3)
    cut = sum(W[labels == j][:, labels != j].sum() / W[labels == j].sum() for j in range(3))
    assert embed(W, 3)[0][:3].sum() <= cut + 1e-9


@given(SEEDS, st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_components_are_the_clusters_even_of_one_point(seed, sizes):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(range(len(sizes)), sizes))
    X = 100 * truth[:, None] + rng.uniform(size=(len(truth), 2))
    labels = SpectralClustering(len(sizes), random_state=seed).fit(X).labels_
    assert ((labels[:, None] == labels) == (truth[:, None] == truth)).all()


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (SpectralClustering(3), [[0.0], [1.0]], "3 clusters"),
        (SpectralClustering(1, gamma=0), [[0.0], [1.0]], "gamma"),
        (SpectralClustering(1), [[0.0], [np.inf]], "infinity"),
    ],
)
def test_bad_input_is_refused(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X)
