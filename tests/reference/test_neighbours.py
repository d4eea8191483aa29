import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.neighbours.knn import KNeighborsClassifier, KNeighborsRegressor
from reference.neighbours.local_outlier_factor import LocalOutlierFactor

seeds = st.integers(0, 2**32 - 1)
both = st.sampled_from([KNeighborsClassifier, KNeighborsRegressor])


def drawn(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(16, 3)), rng.integers(3, size=16), rng.normal(size=(6, 3))


def moved(seed, X):
    """Rotate, scale and shift."""
    return 7 * X @ np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0] + 100


@given(seeds, both)
def test_one_neighbour_reproduces_the_training_targets(seed, kind):
    X, y, _ = drawn(seed)
    assert (kind(1).fit(X, y).predict(X) == y).all()


@given(seeds)
def test_all_neighbours_give_the_overall_majority_or_mean(seed):
    X, y, queries = drawn(seed)
    assert (KNeighborsClassifier(16).fit(X, y).predict(queries) == np.bincount(y).argmax()).all()
    assert KNeighborsRegressor(16).fit(X, y).predict(queries) == pytest.approx(y.mean())


@given(seeds, both, st.integers(1, 9))
def test_neighbours_do_not_depend_on_the_frame(seed, kind, k):
    X, y, queries = drawn(seed)
    elsewhere = kind(k).fit(moved(seed, X), y).predict(moved(seed, queries))
    assert kind(k).fit(X, y).predict(queries) == pytest.approx(elsewhere)


@given(seeds, st.integers(1, 9))
def test_outlier_factors_do_not_depend_on_the_frame(seed, k):
    X = drawn(seed)[0]
    here, there = (LocalOutlierFactor(k).fit(Z) for Z in (X, moved(seed, X)))
    assert here.negative_outlier_factor_ == pytest.approx(there.negative_outlier_factor_)


@given(st.integers(5, 30), st.integers(1, 4))
def test_evenly_spaced_points_on_a_circle_have_factor_one(n, k):
    angles = 2 * np.pi * np.arange(n) / n
    model = LocalOutlierFactor(k).fit(np.c_[np.cos(angles), np.sin(angles)])
    assert model.negative_outlier_factor_ == pytest.approx(-1)


def test_an_outlier_is_judged_against_its_own_surroundings():
    """The point 1 from the tight cluster is flagged, while gaps of 10 in the loose one are not."""
    x = np.r_[np.arange(6) / 100, 1, 100 + 10 * np.arange(6)]
    assert x[LocalOutlierFactor(3).fit_predict(x[:, None]) == -1].tolist() == [1]


@given(seeds, st.integers(1, 8))
def test_contamination_sets_the_number_of_outliers(seed, count):
    model = LocalOutlierFactor(4, contamination=count / 16)
    flags = model.fit_predict(drawn(seed)[0])
    scores = np.sort(model.negative_outlier_factor_)
    assert (flags == -1).sum() == count or scores[count - 1] == pytest.approx(scores[count])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KNeighborsClassifier().predict([[0]]), "not fitted"),
        (lambda: KNeighborsClassifier(2).fit([[0]], [0]), "2 neighbours"),
        (lambda: KNeighborsRegressor(0).fit([[0]], [0]), "0 neighbours"),
        (lambda: KNeighborsRegressor(1).fit([[0]], [np.nan]), "NaN"),
        (lambda: KNeighborsRegressor(1).fit([[0]], [0, 1]), "2 entries"),
        (lambda: LocalOutlierFactor(2).fit([[0], [1]]), "2 neighbours"),
        (lambda: LocalOutlierFactor(1).fit([[0], [0], [1]]), "copies"),
        (lambda: LocalOutlierFactor(1, 0.9).fit([[0], [1]]), "contamination"),
        (lambda: LocalOutlierFactor(1).fit([[0], [1]]).score_samples([[0]]), "novelty"),
        (lambda: LocalOutlierFactor(novelty=True).score_samples([[0]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
