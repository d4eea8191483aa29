"""Where the lectures' statements on trees, forests and Apriori need correcting."""

import numpy as np
import pytest

from reference.sequences.apriori import apriori
from reference.trees.impurity import entropy
from reference.trees.random_forest import RandomForestClassifier, RandomForestRegressor


def test_the_entropy_of_14_against_6_rounds_to_0_881_bits():
    bits = entropy([0] * 14 + [1] * 6)
    assert round(bits, 3) == 0.881
    assert bits * np.log(2) == pytest.approx(0.6108643021)


def test_without_drawing_features_every_tree_starts_with_the_same_one():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = y[:, None] + rng.normal(size=(60, 3)) * [0.1, 1, 1]

    def first_features(max_features):
        forest = RandomForestClassifier(20, 1, max_features, random_state=0).fit(X, y)
        return {tree.root_.feature for tree in forest.estimators_}

    assert first_features(None) == {0}
    assert first_features(1) == {0, 1, 2}


def test_the_trees_can_all_agree_on_a_prediction_that_is_far_out():
    x = np.linspace(0, 1, 40)
    forest = RandomForestRegressor(20, random_state=0).fit(x[:, None], x)
    error, spread = 100 - forest.predict([[100]]), np.sqrt(forest.predict_variance([[100]]))
    assert error > 1000 * spread


def test_frequent_itemsets_overlap_and_need_not_cover_the_items_as_clusters_would():
    found = apriori(["ab", "ab", "bc", "bc", "d"], min_support=0.4)
    assert {frozenset("ab"), frozenset("bc")} <= found.keys()
    assert not any("d" in itemset for itemset in found)
