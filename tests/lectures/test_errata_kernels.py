"""Statements about the SVM that need correcting."""

import numpy as np
import pytest
from sklearn.svm import SVC

from reference.kernels.svm import SVM
from reference.multiclass.one_vs_one import OneVsOne
from reference.multiclass.one_vs_rest import OneVsRest


@pytest.fixture
def four_classes():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 4
    X = 1.5 * rng.normal(size=(4, 2))[y] + rng.normal(size=(60, 2))
    return X, y, rng.uniform(X.min(axis=0), X.max(axis=0), (2000, 2))


def test_decision_function_shape_does_not_choose_the_strategy(four_classes):
    X, y, queries = four_classes
    ovo, ovr = (SVC(kernel="linear", decision_function_shape=one) for one in ("ovo", "ovr"))
    assert np.array_equal(ovo.fit(X, y).dual_coef_, ovr.fit(X, y).dual_coef_)
    assert np.array_equal(ovo.predict(queries), ovr.predict(queries))
    assert np.mean(OneVsRest(SVM()).fit(X, y).predict(queries) != ovr.predict(queries)) > 0.05


def test_one_vs_one_has_ambiguous_regions_too():
    bars = [[0, 0], [4, 0], [5, 1], [3, 4], [2, 4], [0, 1]]
    model = OneVsOne(SVM(C=np.inf)).fit(bars, [0, 0, 1, 1, 2, 2])
    queries = np.random.default_rng(0).uniform(0, 5, (2000, 2))
    tied = queries[model.is_ambiguous(queries)]
    votes = np.sort(model.tally(tied)[0], axis=1)
    assert len(tied) > 0
    assert np.array_equal(votes[:, -1], votes[:, -2])


def test_the_dual_form_keeps_the_intercept():
    X = np.array([[1.0], [3.0]])
    model = SVM(C=np.inf).fit(X, [0, 1])
    without = model.kernel(X, model.support_vectors_) @ model.dual_coef_
    assert model.intercept_ == pytest.approx(-2)
    assert (without > 0).all()


def test_the_soft_margin_acts_in_training_and_not_in_prediction(four_classes):
    X, y, queries = four_classes
    model = SVM(C=0.01).fit(X, y < 2)
    before = model.decision_function(queries)
    model.C = 100.0
    assert np.array_equal(model.decision_function(queries), before)
    assert not np.allclose(model.fit(X, y < 2).decision_function(queries), before, atol=0.1)


def test_nearly_every_point_can_be_a_support_vector():
    rng = np.random.default_rng(0)
    model = SVM(kernel="rbf").fit(rng.normal(size=(100, 5)), rng.integers(2, size=100))
    assert len(model.support_) > 90
