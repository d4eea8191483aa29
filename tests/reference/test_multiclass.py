import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from conformance.components import LeastSquares
from reference.kernels.svm import SVM
from reference.multiclass.one_vs_one import OneVsOne
from reference.multiclass.one_vs_rest import OneVsRest

seeds = st.integers(0, 2**32 - 1)
both = pytest.mark.parametrize("wrapper", [OneVsRest, OneVsOne])
CORNERS = np.array([[0.0, 2.0], [-2.0, -1.0], [2.0, -1.0]])


def problem(seed, count):
    rng = np.random.default_rng(seed)
    y = np.resize(np.arange(count), 8 * count)
    return (
        rng.normal(size=(count, 2))[y] + rng.normal(size=(len(y), 2)),
        y,
        rng.normal(size=(50, 2)),
    )


@both
@given(seeds, st.integers(2, 5))
def test_renaming_the_classes_renames_the_predictions(wrapper, seed, count):
    X, y, queries = problem(seed, count)
    names = np.random.default_rng(seed).permutation(list("abcde"))
    plain = wrapper(LeastSquares()).fit(X, y).predict(queries)
    assert np.array_equal(wrapper(LeastSquares()).fit(X, names[y]).predict(queries), names[plain])


@both
@given(seeds)
def test_with_two_classes_it_is_the_base_estimator(wrapper, seed):
    X, y, queries = problem(seed, 2)
    model = wrapper(LeastSquares()).fit(X, y)
    assert np.array_equal(model.predict(queries), LeastSquares().fit(X, y).predict(queries))
    assert not model.is_ambiguous(queries).any()


def test_one_vs_rest_has_regions_that_no_class_claims_and_that_two_claim():
    model = OneVsRest(SVM(C=np.inf)).fit(CORNERS, [0, 1, 2])
    queries = [[0.0, -0.1], [0.1, -20.0], [0.0, 3.0]]
    assert (model.decision_function(queries) > 0).sum(axis=1).tolist() == [0, 2, 1]
    assert model.is_ambiguous(queries).tolist() == [True, True, False]
    assert model.predict(queries)[1:].tolist() == [2, 0]


def test_one_vs_one_with_our_svm_is_scikit_learns_svc():
    X, y, queries = problem(0, 4)
    ours = OneVsOne(SVM(2.0, "rbf", 0.5)).fit(X, y)
    theirs = SVC(C=2.0, gamma=0.5, tol=1e-8, break_ties=True).fit(X, y)
    assert len(ours.estimators_) == 6
    assert np.array_equal(ours.predict(queries), theirs.predict(queries))


@both
def test_bad_input_is_refused(wrapper):
    with pytest.raises(ValueError, match="not fitted"):
        wrapper(SVM()).predict(CORNERS)
    with pytest.raises(ValueError, match="two classes"):
        wrapper(SVM()).fit(CORNERS, [1, 1, 1])
    with pytest.raises(ValueError, match="entries"):
        wrapper(SVM()).fit(CORNERS, [0, 1])
