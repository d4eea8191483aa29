"""The mathematics of Lloyd's algorithm."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.clustering.kmeans import KMeans, assign, inertia, update


@given(st.integers(0, 2**32), st.integers(1, 6))
def test_neither_step_raises_the_inertia(seed, k):
    rng = np.random.default_rng(seed)
    X, centres, labels = rng.normal(size=(30, 2)), rng.normal(size=(k, 2)), rng.integers(k, size=30)
    history = [inertia(X, labels, centres)]
    for _ in range(8):
        labels = assign(X, centres)
        history.append(inertia(X, labels, centres))
        centres = update(X, labels, centres)
        history.append(inertia(X, labels, centres))
    assert (np.diff(history) <= 1e-12).all()


@given(st.integers(0, 2**32), st.integers(1, 6))
def test_it_ends_at_a_fixed_point(seed, k):
    X = np.random.default_rng(seed).normal(size=(30, 2))
    model = KMeans(k, random_state=seed).fit(X)
    assert (model.predict(X) == model.labels_).all()
    assert update(X, model.labels_, model.cluster_centers_) == pytest.approx(model.cluster_centers_)


def test_a_far_outlier_does_not_end_the_fit_early():
    model = KMeans(3, init=[[0], [1], [1000]]).fit(np.c_[[0, 1, 2, 3, 4, 5, 1000]])
    assert model.cluster_centers_.ravel().tolist() == [1, 4, 1000]


@pytest.mark.parametrize(
    ("model", "X", "cause"),
    [
        (KMeans(3), [[0], [1], [1]], "2 distinct points"),
        (KMeans(1), [[np.nan]], "NaN"),
        (KMeans(2, init=[[0]]), [[0], [1]], "init has 1 rows"),
    ],
)
def test_bad_input_gets_a_message(model, X, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(X)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)
