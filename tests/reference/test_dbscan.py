"""The mathematics of DBSCAN."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from reference.clustering.dbscan import DBSCAN

clouds = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).normal(size=(30, 2)))


@given(clouds, st.floats(0.2, 1), st.integers(1, 6))
def test_clusters_are_the_components_of_the_core_points_with_their_borders(X, eps, min_samples):
    labels, near = DBSCAN(eps, min_samples).fit(X).labels_, cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    components = connected_components(near[core][:, core])[1]
    assert np.array_equal(labels[core], components)
    for label, neighbours in zip(labels, near & core, strict=True):
        assert label in labels[neighbours] if neighbours.any() else label == -1


@given(clouds, st.floats(0.2, 1), st.integers(1, 6))
def test_a_larger_radius_makes_no_new_noise(X, eps, min_samples):
    narrow, wide = (DBSCAN(one, min_samples).fit(X).labels_ for one in (eps, 1.3 * eps))
    assert (narrow[wide == -1] == -1).all()


@pytest.mark.parametrize(
    ("model", "X", "cause"),
    [
        (DBSCAN(0), [[1]], "eps"),
        (DBSCAN(1, 0), [[1]], "min_samples"),
        (DBSCAN(), [[np.nan]], "NaN"),
    ],
)
def test_bad_input_is_refused(model, X, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(X)
