"""What is particular to the specs of impurities and single trees."""

from unittest.mock import Mock

import numpy as np
import pytest

from conformance.kit import Case
from conformance.specs.trees._greedy import GreedySearch
from conformance.specs.trees._tree_cases import UNPRUNED
from reference.trees import decision_tree
from tests.checking import account, edited, failed, from_text, judge, named

TREE = "decision_tree_classifier"
FIRST_ROW_IF_NO_SPLIT = {"            return []": "            node.y = node.y[:1]; return []"}


def library_tree(kind, **settings):
    return from_text(
        "import sklearn.tree\n"
        "class Model:\n"
        "    def __init__(self, max_depth=None):\n"
        f"        self.tree = sklearn.tree.{kind}(max_depth=max_depth, **{settings})\n"
        "    def fit(self, X, y): self.tree.fit(X, y)\n"
        "    def predict(self, X): return self.tree.predict(X)\n"
    )


@pytest.mark.parametrize(
    ("method", "target"),
    [
        ("entropy", "reference.trees.impurity:gini"),
        ("gini", "reference.trees.impurity:entropy"),
        (TREE, "sklearn.tree:ExtraTreeClassifier"),
        ("decision_tree_regressor", "sklearn.tree:ExtraTreeRegressor"),
    ],
)
def test_a_neighbouring_method_deviates(method, target):
    assert judge(method, target, diagnose=False).verdict == "deviates"


def test_scikit_learn_cannot_split_tiny_steps():
    record = judge(TREE, "sklearn.tree:DecisionTreeClassifier", level="stress", diagnose=False)
    assert f"{TREE}.tiny-steps" in failed(record)
    assert all(one.status == "pass" for one in record.requirements if one.level != "stress")


def test_a_tree_with_no_criterion_is_held_to_the_one_it_uses():
    candidate = library_tree("DecisionTreeClassifier")
    assert judge(TREE, candidate).conventions == ["gini-splits"]
    assert named(judge(TREE, candidate, reject=["gini-splits"])) == ["gini-splits"]


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        ({"depth >= max_depth": "depth > max_depth"}, "max_depth-one-more"),
        ({"IMPURITY[criterion]": "gini_of_shares"}, "ignores-criterion"),
        (
            {"(y == y[0]).all()": "np.unique(y, return_counts=True)[1].max() >= 0.9 * len(y)"},
            "stops-too-soon",
        ),
    ],
)
def test_a_mistake_outside_the_catalogue_is_named(edits, mistake):
    record = judge(TREE, edited(TREE, edits))
    assert named(record) == [mistake], account(record)


@pytest.mark.parametrize("children", ["children", "children[0], children[1]"])
def test_a_gain_for_two_children_is_judged_on_two(children):
    text = (
        "from reference.trees.impurity import entropy as H\n"
        "def gain(parent, children):\n"
        f"    left, right = {children}\n"
        "    after = sum(len(side) * H(side) for side in (left, right) if len(side))\n"
        "    return H(parent) - after / len(parent)\n"
    )
    record = judge("information_gain", from_text(text, "gain"))
    assert (record.verdict, record.declined) == ("conforms", ["multiway"]), account(record)
    assert (
        judge("information_gain", from_text(text, "gain"), require=["multiway"]).verdict
        == "deviates"
    )


@pytest.mark.parametrize("method", ["decision_tree_classifier", "decision_tree_regressor"])
def test_a_depth_that_only_one_child_counts_is_named(method):
    edits = {"depth + 1) for": "depth + (child is node.children[0])) for"}
    record = judge(method, edited(method, edits))
    assert named(record) == ["grows-too-deep"], account(record)


def test_the_logarithm_of_an_absent_class_is_named():
    edits = {
        "np.where(p > 0, p, 1)": "p",
        "counts / counts.sum()": "np.bincount(labels) / len(labels)",
    }
    record = judge("entropy", edited("entropy", edits))
    assert named(record) == ["logarithm-of-zero"], account(record)


def test_a_criterion_that_only_the_root_gets_is_named():
    own = "node.y, self.criterion if node is self.root_ else 'gini',"
    record = judge(TREE, edited(TREE, {"node.y, self.criterion,": own}))
    assert named(record) == ["criterion-not-passed-down"], account(record)


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        (
            {"(low < high) &": "(low < high) & (np.diff(low, axis=0, prepend=np.inf) != 0) &"},
            "wrong-on-repeated-values",
        ),
        ({"            return []": "            return self._split(node, X)"}, "never-stops"),
        (
            FIRST_ROW_IF_NO_SPLIT | {"min_samples_leaf: int": "min_samples_leaf"},
            "unsplittable-leaf",
        ),
        (FIRST_ROW_IF_NO_SPLIT, "wrong-with-leaf-size"),
        ({"self.criterion)[0]": "self.criterion)[0] or None"}, "zero-is-no-leaf"),
    ],
)
def test_a_mistake_that_only_some_data_brings_out_is_named(edits, mistake):
    record = judge("decision_tree_regressor", edited("decision_tree_regressor", edits))
    assert named(record) == [mistake], account(record)


def before_fit(statement):
    return {"X = as_matrix(X)": f"X = as_matrix(X); {statement}"}


@pytest.mark.parametrize(
    ("method", "edits"),
    [
        (TREE, before_fit("require(len(set(y)) == 2, 'two classes only')")),
        (TREE, before_fit("self.slots = np.ones(2 ** ((self.max_depth or 5) + 1))")),
        ("decision_tree_regressor", {"(y == y[0]).all()": "y.var() < 1e-5"}),
        ("entropy", {"np.where(p > 0, p, 1)": "p + 1e-5"}),
    ],
)
def test_a_harmless_habit_conforms(method, edits):
    record = judge(method, edited(method, edits))
    assert record.verdict == "conforms", account(record)


def test_a_number_of_features_that_outlives_its_fit_is_named():
    edits = {
        **before_fit("vars(self).setdefault('width', X.shape[1])"),
        "else np.arange(X.shape[1])": "else np.arange(self.width)",
    }
    record = judge(TREE, edited(TREE, edits), shrink_calls=40)
    assert named(record) == ["state-kept-across-fits"], account(record)


NO_LEAF_SIZE = {" & (np.minimum(n_left, n_right) >= min_leaf)": ""}


@pytest.mark.parametrize("method", [TREE, "decision_tree_regressor"])
def test_a_leaf_size_that_is_ignored_deviates(method):
    record = judge(method, edited(method, NO_LEAF_SIZE))
    assert named(record) == ["ignores-min_samples_leaf"], account(record)


@pytest.mark.parametrize("method", [TREE, "decision_tree_regressor"])
@pytest.mark.parametrize(
    ("is_leaf", "convention"),
    [
        ("min(len(rows) for _, rows in parts) < least", "leaf-size-checked-afterwards"),
        ("len(node.y) <= least", "leaf-at-leaf-size"),
        ("len(node.y) < least", "leaf-below-leaf-size"),
    ],
)
def test_another_reading_of_the_leaf_size_conforms(method, is_leaf, convention):
    stop = f"least = self.min_samples_leaf\n        if {is_leaf}: return []\n        "
    edits = {"node.children = tuple": stop + "node.children = tuple"}
    record = judge(method, edited(method, NO_LEAF_SIZE | edits))
    assert record.verdict == "conforms", account(record)
    assert convention in record.conventions


@pytest.mark.parametrize(
    ("method", "edits", "mistake"),
    [
        (
            TREE,
            {
                "IMPURITY[criterion]": "(lambda p: 1 - p.max(axis=-1)) if criterion == 'gini' else IMPURITY[criterion]"
            },
            "gini-formula",
        ),
        (
            "decision_tree_regressor",
            {"(n_left * left + n_right * right) / n": "np.maximum(left, right)"},
            "splits-not-best",
        ),
    ],
)
def test_a_wrong_score_is_located(method, edits, mistake):
    record = judge(method, edited(method, edits))
    assert named(record) == [mistake], account(record)


def test_the_search_visits_a_node_once_however_many_tied_splits_reach_it(monkeypatch):
    X, y = np.tile(np.arange(9.0)[:, None], 4), 3.0 ** np.arange(9)
    case = Case({"X": X, "y": y, "X_new": X}, {"max_depth": None, **UNPRUNED})
    visits = Mock(wraps=decision_tree.must_stop)
    monkeypatch.setattr(decision_tree, "must_stop", visits)
    assert not GreedySearch(case, np.r_[0, y[1:]], "variance", decision_tree).explains()
    assert visits.call_count <= 2 * len(y)
