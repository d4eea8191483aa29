import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.clustering.birch import Birch, radius, subclusters, summarise

TREES = st.integers(0, 2**32), st.floats(0.05, 1), st.integers(2, 5)


def cloud(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rng.integers(1, 50), rng.integers(1, 4)))


def height(node, capacity):
    """Return the node's height, having checked it and everything below it."""
    assert 1 <= len(node) <= capacity
    for entry in filter(lambda one: one.children, node):
        below = summarise(subclusters(entry.children))
        assert np.allclose(
            [entry.n, entry.scatter, *entry.centre], [below.n, below.scatter, *below.centre]
        )
    [shared] = {height(one.children, capacity) if one.children else 0 for one in node}
    return shared + 1


@given(*TREES)
def test_the_tree_is_balanced_and_each_entry_sums_up_its_children(seed, threshold, capacity):
    root = Birch(threshold, capacity).fit(cloud(seed)).root_
    assert capacity ** height(root, capacity) >= len(subclusters(root))


@given(*TREES)
def test_the_subclusters_are_tight_and_account_for_every_row(seed, threshold, capacity):
    X = cloud(seed)
    leaves = subclusters(Birch(threshold, capacity).fit(X).root_)
    assert max(map(radius, leaves)) <= threshold
    assert sum(one.n for one in leaves) == len(X)
    assert np.allclose(sum(one.n * one.centre for one in leaves), X.sum(axis=0))
    assert np.isclose(
        sum(one.scatter + one.n * one.centre @ one.centre for one in leaves), (X**2).sum()
    )


def test_with_too_few_subclusters_each_is_a_cluster():
    assert Birch(1, n_clusters=3).fit([[0], [1], [9]]).labels_.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Birch(0).fit([[1.0]]), "threshold"),
        (lambda: Birch(branching_factor=1).fit([[1.0]]), "branching_factor"),
        (lambda: Birch(leaf_capacity=0).fit([[1.0]]), "leaf_capacity"),
        (lambda: Birch(n_clusters=0).fit([[1.0]]), "0 clusters"),
        (lambda: Birch().fit([[np.nan]]), "NaN"),
        (lambda: Birch().predict([[1.0]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_leaves_may_have_a_capacity_of_their_own():
    X = [[0], [10], [20], [30]]
    assert len(Birch(1, branching_factor=2, leaf_capacity=4).fit(X).root_) == 4
    assert len(Birch(1, branching_factor=4, leaf_capacity=3).fit(X).root_) == 2
