"""Where the lectures' statements on logistic regression and k-means need correcting."""

import conformance_fixtures
import numpy as np
import pytest

from reference.clustering.kmeans import KMeans, assign, update
from reference.linear.logistic import LogisticRegression, LogLoss

HOURS, PASSED = conformance_fixtures.load("pass_fail")


def test_minus_the_cross_entropy_has_no_minimum():
    loss = LogLoss(HOURS, np.eye(2)[PASSED], np.zeros((1, 1)))
    values = [-loss.value(np.array([[w]])) for w in (1e1, 1e3, 1e5)]
    assert values[2] < 50 * values[1] < 2500 * values[0] < 0


def test_on_separable_data_the_weight_grows_without_end():
    slopes = [
        LogisticRegression(C).fit(HOURS, HOURS[:, 0] > 3).coef_.item() for C in (1e2, 1e4, 1e6)
    ]
    assert (np.diff(slopes) > 3).all()


def test_overlapping_classes_are_just_where_the_optimum_exists():
    model = LogisticRegression().fit(HOURS, PASSED)
    assert (model.predict(HOURS) == PASSED).mean() == 0.7
    assert model.coef_.item() == pytest.approx(1.0285031647)


def test_kmeans_can_end_at_a_poor_optimum():
    corners = [[0, 0], [4, 0], [0, 1], [4, 1]]
    assert KMeans(2, init=[[2, 0], [2, 1]]).fit(corners).inertia_ == 16
    assert KMeans(2, init=[[0, 0], [4, 0]]).fit(corners).inertia_ == 1


def test_kmeans_needs_a_rule_for_ties_and_for_empty_clusters():
    X, centres = np.array([[0.0]]), np.array([[-1.0], [1.0]])
    assert assign(X, centres).tolist() == [0]
    assert update(X, np.array([0]), centres).tolist() == [[0], [1]]


def test_the_posterior_can_be_fitted_without_any_density():
    # x takes two values only, so it has no density, and the shares that pass are 1/2 and 3/4.
    model = LogisticRegression().fit(np.c_[[0, 0, 1, 1, 1, 1]], [0, 1, 0, 1, 1, 1])
    assert model.predict_proba([[0], [1]])[:, 1] == pytest.approx([1 / 2, 3 / 4])
