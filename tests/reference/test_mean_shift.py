import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.clustering.mean_shift import MeanShift, distances, shift

SEEDS, BANDWIDTHS = st.integers(0, 2**32), st.floats(0.3, 3)


def cloud(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rng.integers(1, 30), rng.integers(1, 4)))


@given(SEEDS, BANDWIDTHS)
def test_a_shift_never_lowers_the_epanechnikov_density(seed, h):
    X = cloud(seed)

    def density(points):
        return np.maximum(0, 1 - (distances(points, X) / h) ** 2).sum(axis=1)

    assert (density(shift(X, X, h)) >= density(X) - 1e-9).all()


@given(SEEDS, BANDWIDTHS)
def test_centres_are_at_rest_and_over_a_bandwidth_apart(seed, h):
    X = cloud(seed)
    centres = MeanShift(h).fit(X).cluster_centers_
    for centre in centres:
        assert np.allclose(X[np.linalg.norm(X - centre, axis=1) <= h].mean(axis=0), centre)
    assert (distances(centres, centres)[np.triu_indices(len(centres), 1)] > h).all()


def test_of_two_close_modes_the_fuller_is_kept():
    # Windows rest at 0.45, with two points, and at 1.35, with four.
    model = MeanShift(1.0, seeds=[[0.0], [1.5]]).fit([[0.0], [0.9], [1.5], [1.5], [1.5]])
    assert model.cluster_centers_.ravel() == pytest.approx([1.35])


def test_points_in_no_window_can_be_left_out():
    model = MeanShift(1.0, seeds=[[0.0]], cluster_all=False).fit([[0.0], [0.5], [7.0]])
    assert model.labels_.tolist() == [0, 0, -1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MeanShift(0).fit([[1.0]]), "bandwidth"),
        (lambda: MeanShift(max_iter=0).fit([[1.0]]), "max_iter"),
        (lambda: MeanShift().fit([[np.nan]]), "NaN"),
        (lambda: MeanShift(seeds=[[9.0]]).fit([[1.0]]), "no seed"),
        (lambda: MeanShift(seeds=[[1.0, 1.0]]).fit([[1.0]]), "columns"),
        (lambda: MeanShift().predict([[1.0]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
