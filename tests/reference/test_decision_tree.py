import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor, leaves
from reference.trees.impurity import entropy, gini

seeds = st.integers(0, 2**32 - 1)


def drawn(seed, n=25, d=3):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)), rng.integers(3, size=n)


@given(seeds, st.sampled_from([("entropy", entropy), ("gini", gini), ("variance", np.var)]))
def test_the_root_takes_the_best_of_all_splits(seed, named):
    (criterion, impurity), (X, y) = named, drawn(seed, n=15)
    X = X.round()

    def cost(left):
        return sum(side.mean() * impurity(y[side]) for side in (left, ~left))

    kind = DecisionTreeRegressor if criterion == "variance" else DecisionTreeClassifier
    root = kind(1, criterion).fit(X, y).root_
    best = min(cost(x <= value) for x in X.T for value in np.unique(x)[:-1])
    assert cost(X[:, root.feature] <= root.threshold) == pytest.approx(best)


@given(seeds, st.sampled_from([DecisionTreeClassifier, DecisionTreeRegressor]))
def test_a_full_tree_reproduces_distinct_rows(seed, kind):
    X, y = drawn(seed)
    assert (kind().fit(X, y).predict(X) == y).all()


@given(seeds)
def test_the_training_error_never_rises_with_depth(seed):
    X, y = drawn(seed)
    errors = [((DecisionTreeRegressor(k).fit(X, y).predict(X) - y) ** 2).sum() for k in range(5)]
    assert errors[0] == pytest.approx(len(y) * y.var())
    assert (np.diff(errors) <= 1e-9).all()


@given(seeds, st.integers(0, 4), st.integers(1, 6))
def test_the_limits_on_depth_and_leaf_size_hold(seed, depth, least):
    X, y = drawn(seed)
    reached = leaves(DecisionTreeClassifier(depth, min_samples_leaf=least).fit(X, y).root_, X)
    assert len(reached) <= 2**depth
    assert all(len(rows) == len(leaf.y) >= least for leaf, rows in reached)


@given(seeds)
def test_only_the_order_of_a_features_values_matters(seed):
    X, y = drawn(seed)
    plain, warped = (DecisionTreeClassifier(3).fit(Z, y).predict(Z) for Z in (X, np.exp(X)))
    assert (plain == warped).all()


def test_a_tree_overfits_as_its_leaves_shrink():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 6, (1300, 1))
    y = np.sin(X[:, 0]) + 0.5 * rng.normal(size=len(X))
    trees = [DecisionTreeRegressor(min_samples_leaf=m).fit(X[:300], y[:300]) for m in (20, 5, 1)]
    errors = np.array([(tree.predict(X) - y) ** 2 for tree in trees])
    assert (np.diff(errors[:, :300].mean(axis=1)) < 0).all()
    assert (np.diff(errors[:, 300:].mean(axis=1)) > 0).all()
    assert not errors[-1, :300].any()


def test_a_split_of_no_gain_opens_the_way_to_exclusive_or():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier(2).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(
    "x", [np.arange(1, 5) * 1e-8, 1e15 + np.arange(4), 1 + np.arange(4) * np.finfo(float).eps]
)
def test_any_two_different_values_can_be_split(x):
    tree = DecisionTreeClassifier().fit(x[:, None], [0, 0, 1, 1])
    assert tree.predict(x[:, None]).tolist() == [0, 0, 1, 1]


def test_depth_is_not_limited_by_recursion():
    X, y = np.arange(1100)[:, None], np.arange(1100) % 2
    assert (DecisionTreeClassifier().fit(X, y).predict(X) == y).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DecisionTreeClassifier().predict([[0]]), "not fitted"),
        (lambda: DecisionTreeClassifier().fit([[np.nan]], [0]), "NaN"),
        (lambda: DecisionTreeRegressor().fit([[0]], [0, 1]), "2 entries"),
        (lambda: DecisionTreeClassifier(-1).fit([[0]], [0]), "max_depth"),
        (lambda: DecisionTreeClassifier(criterion="variance").fit([[0]], [0]), "criterion"),
        (lambda: DecisionTreeRegressor(criterion="gini").fit([[0]], [0]), "criterion"),
        (lambda: DecisionTreeRegressor().fit([[0]], [0]).predict([[0, 1]]), "2 columns"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
