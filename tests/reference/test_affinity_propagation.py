from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.clustering.affinity_propagation import (
    AffinityPropagation,
    availabilities,
    responsibilities,
)

SEEDS, SIZES = st.integers(0, 2**32), st.integers(2, 6)


@given(SEEDS, SIZES)
def test_the_messages_are_the_papers_formulas_even_with_ties(seed, n):
    S, A, R = np.random.default_rng(seed).integers(-3, 4, (3, n, n)).astype(float)
    new_R, new_A = responsibilities(S, A), availabilities(R)
    for i, k in product(range(n), repeat=2):
        assert new_R[i, k] == S[i, k] - max(A[i, j] + S[i, j] for j in range(n) if j != k)
        support = sum(max(0, R[j, k]) for j in range(n) if j not in (i, k))
        assert new_A[i, k] == (support if i == k else min(0, R[k, k] + support))


@given(SEEDS, st.integers(2, 4))
def test_the_exemplars_of_distant_triples_are_their_middles(seed, k):
    rng = np.random.default_rng(seed)
    X = (20 * np.arange(k)[:, None] + [-1, 0, 1] + rng.uniform(-0.2, 0.2, (k, 3))).reshape(-1, 1)
    model = AffinityPropagation(preference=-20, damping=0.7).fit(X)
    assert model.cluster_centers_indices_.tolist() == [*range(1, 3 * k, 3)]


def test_of_two_equally_good_exemplars_the_first_is_taken():
    model = AffinityPropagation(preference=-5).fit([[0], [1], [10], [11]])
    assert model.cluster_centers_indices_.tolist() == [0, 2]


def test_a_fit_that_ends_with_no_exemplar_labels_nothing():
    model = AffinityPropagation(preference=-50, damping=0.9, max_iter=2).fit([[0], [1], [3]])
    assert (model.labels_.tolist(), model.n_iter_) == ([-1, -1, -1], 2)


@pytest.mark.parametrize(
    "params", [{"damping": 1}, {"preference": np.nan}, {"max_iter": 0}, {"convergence_iter": 0}]
)
def test_a_bad_parameter_is_refused(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        AffinityPropagation(**params).fit([[0], [1]])


def test_bad_data_is_refused():
    with pytest.raises(ValueError, match="2 points"):
        AffinityPropagation().fit([[0]])
    with pytest.raises(ValueError, match="not fitted"):
        AffinityPropagation().predict([[0]])
