"""The scores agree with one another, and a split is a partition."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.evaluation.accuracy import accuracy
from reference.evaluation.confusion_matrix import confusion_matrix, count_outcomes
from reference.evaluation.log_loss import log_loss
from reference.evaluation.precision_recall_f1 import f1, precision, recall
from reference.evaluation.train_test_split import count_test_rows, train_test_split

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
labels = st.sampled_from([-1, 0, 3, 10])
pairs = st.lists(st.tuples(labels, labels), min_size=1, max_size=30).map(np.transpose)


@given(pairs)
def test_the_confusion_matrix_holds_the_accuracy_and_every_classs_outcomes(pair):
    C, n = confusion_matrix(*pair), pair.shape[1]
    assert C.sum() == n
    assert accuracy(*pair) == np.trace(C) / n
    for i, label in enumerate(np.unique(pair)):
        tp, tn, fp, fn = count_outcomes(*pair, label)
        assert (tp, tp + fn, tp + fp) == (C[i, i], C[i].sum(), C[:, i].sum())
        assert tp + tn + fp + fn == n


@given(pairs, labels)
def test_swapping_truth_and_prediction_swaps_precision_and_recall(pair, label):
    assert precision(*pair, label) == recall(*pair[::-1], label)


@given(pairs)
def test_recalls_weighted_by_class_size_give_the_accuracy(pair):
    assert np.mean([recall(*pair, label) for label in pair[0]]) == pytest.approx(accuracy(*pair))


@given(pairs, labels)
def test_f1_is_twice_the_overlap_over_the_two_sizes(pair, label):
    actual, flagged = pair == label
    sizes = max(actual.sum() + flagged.sum(), 1)
    assert f1(*pair, label) == pytest.approx(2 * (actual & flagged).sum() / sizes)


def test_labels_may_be_text():
    assert precision(["cat", "dog"], ["cat", "cat"], "cat") == 0.5


@given(generators, st.integers(1, 20))
def test_the_log_loss_is_the_negative_log_likelihood_per_point(rng, n):
    y, p = rng.integers(2, size=n), rng.uniform(0.01, 0.99, n)
    assert math.exp(-n * log_loss(y, p)) == pytest.approx(np.prod(p**y * (1 - p) ** (1 - y)))


@given(generators, st.floats(0, 1))
def test_the_best_constant_forecast_is_the_share_of_positives(rng, other):
    y = rng.integers(2, size=12)
    assert log_loss(y, np.full(12, y.mean())) <= log_loss(y, np.full(12, other)) + 1e-12


def test_certainty_costs_nothing_or_everything():
    assert log_loss([0, 1], [0, 1]) == 0
    assert log_loss([0, 1], [1, 1]) == math.inf


@given(generators, st.integers(5, 40), st.floats(0.05, 0.75), st.booleans())
def test_a_split_is_a_partition_that_keeps_targets_and_shares(rng, n, share, stratifies):
    y = rng.integers(3, size=n)
    X_train, X_test, y_train, y_test = train_test_split(
        np.arange(n)[:, None], y, share, random_state=n, stratify=y if stratifies else None
    )
    rows = np.r_[X_train, X_test].ravel().astype(int)
    assert sorted(rows) == list(range(n))
    assert (y[rows] == np.r_[y_train, y_test]).all()
    assert -1e-6 < len(X_test) - share * n < 1
    if stratifies:
        due = np.bincount(y, minlength=3) * len(y_test) / n
        assert (np.abs(np.bincount(y_test, minlength=3) - due) < 1).all()


def test_rounding_in_the_share_adds_no_row():
    assert count_test_rows(100, 0.07) == 7


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (accuracy, ([0, 1], [0]), "entries"),
        (accuracy, ([], []), "non-empty"),
        (accuracy, ([0, 1], ["0", "1"]), "mix text"),
        (confusion_matrix, ([0, np.nan], [0, 1]), "NaN"),
        (recall, ([0, 1], [0, 1], "1"), "one class"),
        (log_loss, ([-1, 1], [0.5, 0.5]), "only 0 and 1"),
        (log_loss, ([0, 1], [0.5, 1.5]), "between"),
        (train_test_split, ([[1], [2]], [0]), "entries"),
        (train_test_split, ([[1], [2]], [0, 1], 1.5), "share"),
        (train_test_split, ([[1], [2]], [0, 1], 2), "empty"),
        (train_test_split, ([[1], [2]], [0, 1], 1, 0, False, [0, 1]), "shuffled"),
    ],
)
def test_bad_input_is_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
