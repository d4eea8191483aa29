"""Habits of tutorial code neither fail it when it is right nor hide a mistake in it."""

import pytest

from tests.checking import account, from_text, judge

PRELUDE = """
import numpy as np
from reference.clustering.agglomerative import LINKAGES, AgglomerativeClustering
from reference.clustering.dbscan import DBSCAN
from reference.linear.ridge import Ridge
"""
# As (method, source with a gap, what is right in the gap, what is wrong).
HABITS = {
    "queries-end-in-a-label": (
        "knn_classifier",
        """
def Model(train, test_row, num_neighbors):
    def distance(row):
        return sum((test_row[i] - row[i]) ** 2 for i in range({}, len(test_row) - 1))
    labels = [row[-1] for row in sorted(train, key=distance)[:num_neighbors]]
    return max(set(labels), key=labels.count)
""",
        "0",
        "1",
    ),
    "noise-is-none": (
        "dbscan",
        """
def Model(X, eps, min_points):
    return [None if one < 0 else int(one) for one in DBSCAN({}, min_points).fit(X).labels_]
""",
        "eps",
        "eps * 1.2",
    ),
    "alpha-beside-lambda": (
        "ridge",
        """
class Model:
    def __init__(self, alpha=0.01, lambda_=1.0):
        self.step, self.inner = alpha, Ridge({})
    def fit(self, X, y):
        self.inner.fit(X, y)
    def predict(self, X):
        return self.inner.predict(X)
""",
        "lambda_",
        "lambda_**2",
    ),
    "weights-loss-and-bias": (
        "ridge",
        """
def Model(X, y, alpha):
    model = Ridge(alpha).fit(X, y)
    return model.coef_, np.mean((model.predict(X) - y) ** 2), {}
""",
        "model.intercept_",
        "y.mean()",
    ),
    "linkage-never-named": (
        "agglomerative",
        """
def Model(X, k):
    return AgglomerativeClustering(k, LINKAGES[3]).fit({}).labels_
""",
        "X",
        "X / X.std(axis=0)",
    ),
    "shares-of-every-axis": (
        "pca",
        """
class Model:
    def fit(self, X):
        self.mean = X.mean(axis=0)
        _, s, self.axes = np.linalg.svd(X - self.mean)
        self.explained_variance_ratio_ = {0} / sum({0})
    def transform(self, X):
        return (X - self.mean) @ self.axes.T
""",
        "s**2",
        "s",
    ),
}


def check(method, text):
    return judge(method, from_text(PRELUDE + text), level="core", diagnose=False)


@pytest.mark.parametrize("name", HABITS)
def test_right_code_conforms(name):
    method, text, right, _ = HABITS[name]
    record = check(method, text.format(right))
    assert record.verdict == "conforms", account(record) + record.adapter_source


@pytest.mark.parametrize("name", HABITS)
def test_wrong_code_deviates(name):
    method, text, _, wrong = HABITS[name]
    record = check(method, text.format(wrong))
    assert record.verdict == "deviates", account(record) + record.adapter_source
