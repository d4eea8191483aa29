import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.trees.decision_tree import DecisionTreeRegressor
from reference.trees.random_forest import (
    RandomForestClassifier,
    RandomForestRegressor,
    bootstrap,
    draw_features,
)

seeds = st.integers(0, 2**32 - 1)


def drawn(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(12, 3)), rng.choice([2, 5, 9], 12), rng.normal(size=(8, 3))


def test_a_bootstrap_sample_holds_about_63_percent_of_the_rows():
    rows = bootstrap(100_000, np.random.default_rng(0))
    assert len(rows) == 100_000
    assert len(np.unique(rows)) / len(rows) == pytest.approx(1 - 1 / np.e, abs=0.005)


@given(seeds, st.integers(1, 5))
def test_the_features_drawn_are_distinct_and_can_be_split(seed, count):
    X = np.array([[0, 7, 0, 0, 7], [1, 7, 1, 1, 7]])
    features = draw_features(X, count, np.random.default_rng(seed))
    assert len({0, 2, 3}.intersection(features)) == len(features) == min(count, 3)


@given(seeds, st.integers(1, 6))
def test_the_forest_predicts_the_majority_of_its_trees(seed, count):
    X, y, queries = drawn(seed)
    forest = RandomForestClassifier(count, max_depth=2, random_state=seed).fit(X, y)
    votes = np.array([tree.predict(queries) for tree in forest.estimators_]).T.tolist()
    assert forest.predict(queries).tolist() == [max(sorted(row), key=row.count) for row in votes]
    assert forest.predict_proba(queries).sum(axis=1) == pytest.approx(1)


@given(seeds)
def test_the_forest_beats_its_average_tree_by_the_variance_between_trees(seed):
    X, y, _ = drawn(seed)
    forest = RandomForestRegressor(5, max_features=2, random_state=seed).fit(X, y)
    average_tree = ((forest.tree_predictions(X) - y) ** 2).mean(axis=0)
    assert (forest.predict(X) - y) ** 2 == pytest.approx(average_tree - forest.predict_variance(X))


def test_a_forest_overfits_less_than_a_full_tree():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 6, (600, 2))
    y = np.sin(X).sum(axis=1) + 0.5 * rng.normal(size=len(X))
    tree, forest = (
        ((model.fit(X[:80], y[:80]).predict(X[80:]) - y[80:]) ** 2).mean()
        for model in (DecisionTreeRegressor(), RandomForestRegressor(20, random_state=0))
    )
    assert forest < 0.85 * tree


def test_a_seed_repeats_the_forest():
    X, y, queries = drawn(0)
    first, again, other = (
        RandomForestRegressor(3, random_state=seed).fit(X, y).predict(queries) for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("kind", [RandomForestClassifier, RandomForestRegressor])
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kind: kind().predict([[0]]), "not fitted"),
        (lambda kind: kind(0).fit([[0]], [0]), "n_estimators"),
        (lambda kind: kind(max_features=2).fit([[0]], [0]), "max_features"),
        (lambda kind: kind(max_features="sqrt").fit([[0]], [0]), "max_features"),
        (lambda kind: kind().fit([[0]], [0, 1]), "2 entries"),
        (lambda kind: kind().fit([[0]], [np.nan]), "NaN"),
    ],
)
def test_bad_input_is_refused(kind, call, message):
    with pytest.raises(ValueError, match=message):
        call(kind)
