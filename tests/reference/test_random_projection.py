"""The mathematics of random projection."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import chi2

from reference.projection.random_projection import RandomProjection


@given(st.integers(0, 2**32), st.integers(50, 300))
def test_every_squared_distance_is_kept_to_within_the_chi_squared_bounds(seed, k):
    """Each ratio is χ²(k) / k. Over 28 pairs and 25 examples, chance fails it under 1e-6."""
    X = np.random.default_rng(seed + 1).exponential(size=(8, 400))
    ratios = (pdist(RandomProjection(k, seed).fit_transform(X)) / pdist(X)) ** 2
    low, high = chi2.interval(1 - 1e-9, k)
    assert low / k < ratios.min() <= ratios.max() < high / k


@given(st.integers(0, 2**32))
def test_the_matrix_depends_on_the_seed_alone(seed):
    first, second = (RandomProjection(2, seed).fit(X) for X in (np.eye(3), np.ones((1, 3))))
    assert np.array_equal(first.components_, second.components_)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: RandomProjection(0).fit(np.eye(2)), "n_components"),
        (lambda: RandomProjection(1).fit([[np.nan]]), "NaN"),
        (lambda: RandomProjection(1).transform([[1]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
