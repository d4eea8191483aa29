"""The mathematics of agglomerative clustering."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from reference.clustering.agglomerative import AgglomerativeClustering

clouds = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).normal(size=(8, 3)))


def scatter(A):
    return ((A - A.mean(axis=0)) ** 2).sum()


DEFINITIONS = {
    "single": lambda A, B: cdist(A, B).min(),
    "complete": lambda A, B: cdist(A, B).max(),
    "average": lambda A, B: cdist(A, B).mean(),
    "ward": lambda A, B: np.sqrt(2 * (scatter(np.vstack([A, B])) - scatter(A) - scatter(B))),
}


@given(clouds, st.sampled_from(list(DEFINITIONS)))
def test_each_merge_is_the_cheapest_by_the_definition(X, linkage):
    model, cost = AgglomerativeClustering(1, linkage).fit(X), DEFINITIONS[linkage]
    nodes = dict(enumerate(X[:, None]))
    for step, (a, b) in enumerate(model.children_):
        least = min(itertools.starmap(cost, itertools.combinations(nodes.values(), 2)))
        assert cost(nodes[a], nodes[b]) == pytest.approx(least) == model.distances_[step]
        nodes[len(X) + step] = np.vstack([nodes.pop(a), nodes.pop(b)])


@given(clouds, st.integers(1, 8))
def test_wards_costs_add_up_to_the_scatter_within_the_clusters(X, k):
    model = AgglomerativeClustering(k).fit(X)
    within = sum(scatter(X[model.labels_ == label]) for label in range(k))
    assert (model.distances_[: len(X) - k] ** 2 / 2).sum() == pytest.approx(within)


def test_one_point_is_one_cluster():
    assert AgglomerativeClustering(1).fit([[3.0]]).labels_.tolist() == [0]


@pytest.mark.parametrize(
    ("model", "X", "cause"),
    [
        (AgglomerativeClustering(3), np.eye(2), "3 clusters"),
        (AgglomerativeClustering(0), np.eye(2), "0 clusters"),
        (AgglomerativeClustering(1, "median"), np.eye(2), "linkage"),
        (AgglomerativeClustering(1), [[np.inf]], "infinity"),
    ],
)
def test_bad_input_is_refused(model, X, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(X)
