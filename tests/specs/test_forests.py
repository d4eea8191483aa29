"""The odds that the forests' requirements rest on, and mistakes that are known by their signs."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from conformance.catalogue import find_spec
from conformance.specs.trees import _chance as chance
from conformance.specs.trees._forest_cases import LOPSIDED, PLURALITY
from conformance.specs.trees._forest_judges import LEAST_LEAF_MEAN
from tests.checking import account, bank, correct_variants, edited, failed, from_text, judge, named

CLASSIFIER, REGRESSOR = "random_forest_classifier", "random_forest_regressor"


def chance_of_mean_beyond(limit, values, chances, count, side):
    """Chernoff's bound for the mean of `count` draws; side is 1 for above and -1 for below."""
    rates = side * np.linspace(0.1, 40, 100)[:, None]
    return (np.exp(rates * (values - limit)) @ chances).min() ** count


def fixed_depth(depth):
    return {"max_depth: int | None = None": f"max_depth = {depth}"}


def fixed_sizes(split, leaf):
    return {
        "min_samples_split: int = 2": f"min_samples_split = {split}",
        "min_samples_leaf: int = 1": f"min_samples_leaf = {leaf}",
    }


def test_the_count_of_distinct_rows_matches_enumeration():
    counts = np.bincount([len(set(draws)) for draws in product(range(5), repeat=5)])
    assert chance.distinct_rows(5) == pytest.approx(counts / 5**5)


def test_every_sample_is_listed_once():
    listed = sorted(map(tuple, chance.every_sample(4)))
    assert listed == [one for one in product(range(5), repeat=4) if sum(one) == 4]


@pytest.mark.parametrize(("p", "count"), [(0.65, 199), (1 / 8, 41), (2 / 3, 53), (1.0, 7)])
def test_the_bounds_leave_out_no_more_than_the_stated_rate(p, count):
    low, high = chance.plausible_totals(chance.coin(p), count)
    outside = stats.binom.cdf(low - 1, count, p) + stats.binom.sf(high, count, p)
    assert outside <= chance.FALSE_ALARM
    assert high - low < count


def test_the_lopsided_groups_almost_never_mislead_a_correct_forest():
    n = sum(LOPSIDED)
    small, middle = np.indices((45, 65)).reshape(2, -1)
    large = n - small - middle
    chances = stats.multinomial.pmf(np.c_[small, middle, large], n, np.divide(LOPSIDED, n))
    assert chances.sum() == pytest.approx(1, abs=1e-12)
    assert chances[small >= large].sum() < 1e-20
    leaf = small / np.maximum(small + middle, 1)
    assert chance_of_mean_beyond(0.5, leaf, chances, 15, side=1) < 1e-8
    assert stats.binom.sf(7, 15, chances[leaf >= 0.5].sum()) < 1e-8
    assert chance_of_mean_beyond(LEAST_LEAF_MEAN, leaf, chances, 15, side=-1) < 1e-9


def test_a_large_forest_almost_never_outvotes_a_rows_own_class():
    own = chance.in_bag(6)
    rival = (5 / 6) ** 6 - (4 / 6) ** 6
    chances = np.array([own, 1 - own - rival, rival])
    assert 30 * chance_of_mean_beyond(0, np.array([-1, 0, 1]), chances, 199, side=1) < 1e-7


@pytest.mark.parametrize("method", [CLASSIFIER, REGRESSOR])
def test_a_repeated_point_is_almost_never_missed(method):
    missed = 0
    for case in bank(method, 0).cases:
        counts = np.unique(case.X, axis=0, return_counts=True)[1]
        if counts.min() > min(LOPSIDED):
            missed += (
                case.params["n_estimators"] * ((1 - counts / counts.sum()) ** counts.sum()).sum()
            )
    assert 0 < missed < 1e-7


@pytest.mark.parametrize("method", [CLASSIFIER, REGRESSOR])
def test_extremely_randomised_trees_are_no_random_forest(method):
    target = f"sklearn.ensemble:ExtraTrees{method.rpartition('_')[2].title()}"
    assert judge(method, target, diagnose=False).verdict == "deviates"


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        ({"max_depth=self.max_depth": "max_depth=None"}, "ignores-max_depth"),
        ({"count=self.max_features": "count=None"}, "ignores-max_features"),
        (
            {"count=self.max_features": "count=(self.max_features or d) + 1"},
            "max_features-one-more",
        ),
        ({"rng.permutation(X.shape[1])": "np.arange(X.shape[1])[::-1]"}, "features-drawn-once"),
        ({"range(self.n_estimators)": "range(10)"}, "ignores-n_estimators"),
    ],
)
def test_a_setting_that_is_not_obeyed_is_named(edits, mistake):
    record = judge(CLASSIFIER, edited(CLASSIFIER, edits))
    assert named(record) == [mistake], account(record)


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        ({"n_left * left + n_right * right": "n * (left + right)"}, "unweighted-splits"),
        ({"[y.mean()]": "[np.median(y)]"}, "median-leaves"),
    ],
)
def test_a_mistake_inside_the_trees_is_named(edits, mistake):
    def text_of(method, edits):
        return edited(method, edits).files["candidate.py"].decode()

    own_trees = {"from reference.trees.decision_tree import": "# Defined above:"}
    text = text_of("decision_tree_regressor", edits) + text_of(REGRESSOR, own_trees)
    record = judge(REGRESSOR, from_text(text, "RandomForestRegressor"))
    assert named(record) == [mistake], account(record)


def test_a_sample_whose_repeats_are_dropped_is_caught():
    method = "random_forest_classifier"
    edits = {"rng.integers(n, size=n)": "np.unique(rng.integers(n, size=n))"}
    assert failed(judge(method, edited(method, edits))) >= {f"{method}.identical-rows"}


def test_dropped_repeats_are_caught_under_soft_votes_whatever_the_seed():
    [soft] = (one for one in find_spec(CLASSIFIER).conventions if one.id == "soft-votes")
    edits = {**dict(soft.edits), "rng.integers(n, size=n)": "np.unique(rng.integers(n, size=n))"}
    for seed in range(3):
        record = judge(CLASSIFIER, edited(CLASSIFIER, edits), seed=seed, diagnose=False)
        assert f"{CLASSIFIER}.identical-rows" in failed(record)


def test_the_most_common_class_almost_never_loses_the_vote():
    """Every tie is counted against it. The margin covers the error of the simulation."""
    shares = np.divide(PLURALITY, sum(PLURALITY))
    drawn = np.random.default_rng(0).multinomial(sum(PLURALITY), shares, size=100_000)
    wins = np.mean(drawn[:, -1] > drawn[:, :-1].max(axis=1)) - 0.005
    rival = np.mean(drawn[:, 0] == drawn.max(axis=1)) + 0.003
    chances = np.array([wins, 1 - wins - rival, rival])
    assert 20 * chance_of_mean_beyond(0, np.array([-1, 0, 1]), chances, 201, side=1) < 1e-8


def test_a_median_vote_is_caught_from_the_labels_alone():
    edits = {
        "def predict_proba": "def _shares",
        "self.predict_proba(X).argmax(axis=1)": "(self._shares(X).cumsum(1) > 0.5).argmax(1)",
        "self.estimators_:": "self._trees:",
        "in self.estimators_": "in self._trees",
    }
    assert failed(judge(CLASSIFIER, edited(CLASSIFIER, edits))) == {f"{CLASSIFIER}.plurality"}


@pytest.mark.parametrize(
    ("method", "edits", "mistake"),
    [
        (
            REGRESSOR,
            {"(X).mean(axis=0)": "(X)[1:].sum(0) / self.n_estimators"},
            "one-tree-left-out",
        ),
        (
            CLASSIFIER,
            {
                "(votes[..., None] == classes).mean(axis=0)": "(e := np.exp((votes[..., None] == classes).mean(0))) / e.sum(1)[:, None]"
            },
            "softmax-of-shares",
        ),
    ],
)
def test_a_wrong_average_is_named(method, edits, mistake):
    record = judge(method, edited(method, edits))
    assert named(record) == [mistake], account(record)


@pytest.mark.parametrize("method", [CLASSIFIER, REGRESSOR])
@pytest.mark.parametrize(
    ("edits", "convention"),
    [
        (fixed_depth(5), "fixed-depth"),
        (fixed_depth(3), "fixed-depth"),
        (fixed_sizes(split=6, leaf=1), "fixed-leaf-size"),
        (fixed_sizes(split=2, leaf=3) | fixed_depth(10), "fixed-depth"),
    ],
)
def test_a_limit_that_cannot_be_set_is_a_convention(method, edits, convention):
    record = judge(method, edited(method, edits))
    assert record.verdict == "conforms", account(record)
    assert convention in record.conventions


@pytest.mark.parametrize("method", [CLASSIFIER, REGRESSOR])
@pytest.mark.parametrize(
    ("leaf", "draw"), [(1, "rng.integers(n, size=n // 2)"), (3, "rng.permutation(n)")]
)
def test_a_leaf_size_that_cannot_be_set_does_not_excuse_a_wrong_sample(method, leaf, draw):
    edits = {**fixed_sizes(split=2, leaf=leaf), "rng.integers(n, size=n)": draw}
    assert f"{method}.bootstrap" in failed(judge(method, edited(method, edits), diagnose=False))


@pytest.mark.parametrize(
    ("depth", "draw"),
    [(None, "rng.integers(n, size=2 * n // 3)"), (5, "rng.permutation(n)")],
)
def test_a_depth_that_cannot_be_set_does_not_excuse_a_wrong_sample(depth, draw):
    edits = {**fixed_depth(depth), "rng.integers(n, size=n)": draw}
    assert f"{REGRESSOR}.bootstrap" in failed(judge(REGRESSOR, edited(REGRESSOR, edits)))


def test_probabilities_in_the_columns_of_each_trees_own_classes_are_named():
    own_numbers = "[np.unique(t.root_.y).searchsorted(t.predict(X)) for t in self.estimators_]"
    edits = {
        "self.tree_predictions(X), self.classes_": f"np.array({own_numbers}), np.arange(len(self.classes_))",
        "self.predict_proba(X).argmax": "vote_shares(self.tree_predictions(X), self.classes_).argmax",
    }
    record = judge(CLASSIFIER, edited(CLASSIFIER, edits))
    assert named(record) == ["classes-numbered-per-tree"], account(record)


def test_averaged_shares_that_happen_to_be_whole_votes_conform():
    record = judge(CLASSIFIER, correct_variants(CLASSIFIER)[1], seed=6008)
    assert record.verdict == "conforms", account(record)
    assert "soft-votes" in record.conventions
