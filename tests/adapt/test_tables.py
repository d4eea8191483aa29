"""A measure of impurity that takes a data set and its columns is judged on its mathematics."""

import pytest

from tests.checking import account, from_text, judge, named

PRELUDE = """
import numpy as np

def H(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(p * np.log2(p)).sum()

def drop(y, parts):
    return H(y) - sum(H(part) * {} for part in parts if len(part))

def by_value(x, y):
    x, y = np.array(x), np.array(y)
    return drop(y, [y[x == value] for value in set(x)])
"""
WEIGHTED, AVERAGED = "len(part) / len(y)", "1 / len(parts)"
MULTIWAY = {
    "columns": "def gain(feature, y): return by_value(feature, y)",
    "matrix": "def gain(X, y, feature_index): return by_value(X[:, feature_index], y)",
    "frame": "def gain(df, attribute, target='play'): return by_value(df[attribute], df[target])",
    "rows": "def gain(data, column): return by_value(*zip(*[(r[column], r[-1]) for r in data]))",
    "records": """
def gain(examples, attribute, target):
    return by_value([one[attribute] for one in examples], [one[target] for one in examples])
""",
}
BINARY = {
    "threshold": "def gain(y, X_column, threshold): return by_value(X_column <= threshold, y)",
    "mask": "def gain(y, mask): return drop(y, [y[mask], y[~mask]])",
    "indices": "def gain(y, left_idxs, right_idxs): return drop(y, [y[left_idxs], y[right_idxs]])",
}
GAINS = MULTIWAY | BINARY


def check(form, weight):
    return judge("information_gain", from_text(PRELUDE.format(weight) + GAINS[form], "gain"))


@pytest.mark.parametrize("form", GAINS)
def test_a_right_gain_conforms(form):
    record = check(form, WEIGHTED)
    assert record.verdict == "conforms", account(record) + record.adapter_source
    assert ("multiway" in record.declined) == (form in BINARY)


@pytest.mark.parametrize("form", GAINS)
def test_a_wrong_gain_is_named(form):
    record = check(form, AVERAGED)
    assert named(record) == ["children-averaged"], account(record) + record.adapter_source


def test_the_entropy_of_a_named_column_conforms():
    text = PRELUDE.format(WEIGHTED) + "def entropy(df, target): return H(df[target])"
    record = judge("entropy", from_text(text, "entropy"))
    assert record.verdict == "conforms", account(record) + record.adapter_source


def test_an_index_of_one_group_of_rows_conforms():
    text = """
def gini(groups):
    total = sum(len(group) for group in groups)
    labels = [[row[-1] for row in group] for group in groups]
    return sum((1 - sum(one.count(c) ** 2 for c in set(one)) / len(one) ** 2) * len(one) / total for one in labels)
"""
    record = judge("gini", from_text(text, "gini"))
    assert record.verdict == "conforms", account(record) + record.adapter_source
