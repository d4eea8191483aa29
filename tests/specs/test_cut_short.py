"""A descent with too few steps and no budget to set is named so, and no other mistake is."""

import pytest

from conformance.engine.verdict import NO_BUDGET
from tests.checking import account, from_text, judge, named

LOGISTIC = """
import numpy as np
class Model:
    def fit(self, X, y):
        self.classes_, y = np.unique(y, return_inverse=True)
        assert len(self.classes_) == 2
        A = np.c_[X, np.ones(len(X))]
        self.w = np.zeros(A.shape[1])
        for _ in range(300):
            self.w -= 0.1 * A.T @ (1 / (1 + np.exp(-A @ self.w)) - y) / len(y)
    def predict(self, X):
        return self.classes_[(X @ self.w[:-1] + self.w[-1] > 0).astype(int)]
    def predict_proba(self, X):
        p = 1 / (1 + np.exp(-X @ self.w[:-1] - self.w[-1]))
        return np.c_[1 - p, p]
"""
RIDGE = """
import numpy as np
class Model:
    def __init__(self, alpha):
        self.alpha = alpha
    def fit(self, X, y):
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(300):
            errors = X @ self.w + self.b - y
            self.w -= 0.01 * (X.T @ errors + self.alpha * self.w) / len(y)
            self.b -= 0.01 * errors.mean()
    def predict(self, X):
        return X @ self.w + self.b
"""
LASSO = RIDGE.replace(
    " + self.alpha * self.w) / len(y)",
    ") / len(y); self.w -= np.clip(self.w, -0.01 * self.alpha, 0.01 * self.alpha)",
)
BASES = {"logistic_regression": LOGISTIC, "ridge": RIDGE, "lasso": LASSO}


def judged(method, edits):
    text = BASES[method]
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    record = judge(method, from_text(text))
    assert record.verdict == "deviates", account(record)
    return record


@pytest.mark.parametrize(
    ("method", "edits"),
    [
        ("logistic_regression", {}),
        ("logistic_regression", {"predict_proba": "chances", "300": "1000"}),
        ("logistic_regression", {"0.1 *": "0.001 *", " / len(y)": ""}),
        ("logistic_regression", {"np.zeros(A.shape[1])": "np.random.randn(A.shape[1]) / 100"}),
        ("ridge", {}),
        ("lasso", {}),
        ("ridge", {"self.alpha * self.w": "len(y) * self.alpha * self.w", "300": "100"}),
    ],
)
def test_too_few_steps_are_named(method, edits):
    record = judged(method, edits)
    assert named(record) == ["stops-early"], account(record)


@pytest.mark.parametrize(
    ("method", "edits"),
    [
        ("logistic_regression", {"0.1 *": "2 *", "- y)": "- 0.8 * y - 0.1)"}),
        ("logistic_regression", {"0.1 *": "2 *", "/ len(y)": "/ len(y) + np.sign(self.w) / 50"}),
        ("ridge", {"0.01": "0.1", "300": "3000", "errors.mean()": "(errors.mean() + self.b / 3)"}),
        ("ridge", {"0.01": "0.1", "300": "3000", "return X @ self.w": "return 0.9 * X @ self.w"}),
    ],
)
def test_other_ways_of_shrinking_the_weights_are_not(method, edits):
    assert named(judged(method, edits)) != ["stops-early"]


def test_a_descent_that_takes_another_path_is_told_of_budgets():
    start = {"np.zeros(X.shape[1])": "np.full(X.shape[1], 9.0)"}
    record = judged("ridge", start)
    assert not named(record) and NO_BUDGET in record.notes
    assert NO_BUDGET not in judged("ridge", {}).notes
