"""What is particular to the specs of the scores and of the split."""

import numpy as np
import pytest

from conformance.catalogue import find_spec
from conformance.engine.bank import is_well_posed
from conformance.kit import Case
from tests.checking import account, edited, failed, from_text, judge, named

SCORES = "reference.evaluation.precision_recall_f1"
CUT = "order[:-n_test], order[-n_test:]"


@pytest.mark.parametrize(
    ("method", "other"),
    [("precision", "recall"), ("recall", "precision"), ("f1", "precision"), ("f1", "recall")],
)
def test_one_score_offered_as_another_is_named(method, other):
    assert named(judge(method, f"{SCORES}:{other}")) == [f"is-{other}"]


@pytest.mark.parametrize(
    ("method", "value", "verdict"),
    [
        ("precision", "1", "conforms"),
        ("precision", "float('nan')", "conforms"),
        ("precision", "None", "conforms"),
        ("precision", "0.5", "deviates"),
        ("f1", "float('nan')", "conforms"),
        ("f1", "1", "deviates"),
    ],
)
def test_zero_over_zero_may_be_any_usual_value(method, value, verdict):
    record = judge(method, edited(method, {"else 0.0": f"else {value}"}))
    assert record.verdict == verdict, account(record)


def test_a_score_of_the_wrong_class_is_named():
    edits = {"    P, R =": "    label = 1\n    P, R ="}
    assert named(judge("f1", edited("f1", edits))) == ["ignores-label"]


def test_clipping_shows_only_under_stress():
    record = judge("log_loss", "sklearn.metrics:log_loss", level="stress")
    assert failed(record) == {"log_loss.extreme-tails"}, account(record)


@pytest.mark.parametrize(
    ("edits", "diagnosis"),
    [
        ({"X[test], y[train]": "y[train], X[test]"}, "returned-by-part"),
        ({CUT: "order[: 1 - n_test or None], order[-n_test:]"}, "parts-overlap"),
        ({CUT: "order[: -n_test - 1], order[-n_test:]"}, "rows-lost"),
        (
            {CUT: "np.setdiff1d(order, drawn := rng.choice(n, n_test)), drawn"},
            "drawn-with-replacement",
        ),
        ({"y[train], y[test]": "y[:-n_test], y[-n_test:]"}, "pairs"),
        ({"default_rng(random_state)": "default_rng()"}, "seed"),
        ({"default_rng(random_state)": "default_rng(42)"}, "seed"),
        ({" if shuffle else np.arange(n)": ""}, "ignores-shuffle"),
        ({"if stratify is not None": "if False"}, "stratified"),
        (
            {"rng.permutation(n)": "np.arange(n)", "if stratify is not None": "if False"},
            "never-shuffled",
        ),
    ],
)
def test_a_splits_mistake_is_named(edits, diagnosis):
    record = judge("train_test_split", edited("train_test_split", edits))
    assert (record.verdict, named(record)) == ("deviates", [diagnosis]), account(record)


@pytest.mark.parametrize(
    ("edits", "requirement"),
    [
        ({"rng.permutation(n)": "np.r_[rng.permutation(n - 1), n - 1]"}, "shuffled"),
        ({"rng.permutation(n)": "np.roll(np.arange(n), rng.integers(n))"}, "shuffled"),
        ({"rng.permutation(n)": "rng.integers(n, size=n)"}, "partition"),
        ({"default_rng(random_state)": "default_rng(random_state or None)"}, "seed-zero"),
    ],
)
def test_an_unfair_split_is_caught(edits, requirement):
    record = judge("train_test_split", edited("train_test_split", edits))
    assert f"train_test_split.{requirement}" in failed(record), account(record)


def test_equal_rows_with_different_targets_are_not_posed():
    spec, X = find_spec("train_test_split"), np.array([[1.0], [1.0], [2.0], [3.0]])
    assert is_well_posed(spec, Case({"X": X, "y": np.array([0, 0, 1, 1])}))
    assert not is_well_posed(spec, Case({"X": X, "y": np.array([0, 1, 1, 1])}))


def test_a_confusion_matrix_indexed_by_negative_labels_is_named():
    text = """
import numpy as np

def confusion_matrix(y_true, y_pred):
    counts = np.zeros((max(y_true.max(), y_pred.max()) + 1,) * 2)
    np.add.at(counts, (y_true, y_pred), 1)
    return counts
"""
    record = judge("confusion_matrix", from_text(text, "confusion_matrix"))
    assert named(record) == ["negative-label-as-index"], account(record)


def test_rounding_either_way_does_not_excuse_a_rejected_rule():
    candidate = edited("train_test_split", {"math.ceil(": "math.floor("})
    assert judge("train_test_split", candidate, reject=["rounded-down"]).verdict == "deviates"
