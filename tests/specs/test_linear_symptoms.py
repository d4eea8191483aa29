"""Mistakes in the linear models, the discriminants and the kernels that no one edit stands for."""

import pytest

from tests.checking import account, edited, failed, from_text, judge, named

MEAN_LOSS = {"alpha * np.eye": "len(X) * alpha * np.eye"}
UNBIASED = {"_matrix(rows) for": "_matrix(rows) * len(rows) / (len(rows) - 1) for"}
MIRRORED = "K = A @ B.T\n    return np.triu(K) + np.triu(K, 1).T if len(A) == len(B) else K"


@pytest.mark.parametrize(
    ("method", "edits", "diagnosis"),
    [
        ("ridge", {**MEAN_LOSS, "x_mean @ w": "x_mean @ w / 2"}, "intercept-misplaced"),
        ("ridge", {"alpha * np.eye": "alpha * X.shape[1] ** 2 * np.eye"}, "penalty-strength"),
        ("lasso", {"x_mean @ w": "x_mean @ w / 2"}, "intercept-misplaced"),
        ("lasso", {"(rho, alpha) / G": "(rho, alpha**2) / G"}, "penalty-strength"),
        ("lasso", {"for j in varying:": "for j in varying[::2]:"}, "stuck-at-zero"),
        ("logistic_regression", {"W[:-1], W[-1]": "W[:-1], W[-1] / 2"}, "constant-term"),
        ("lda", {**UNBIASED, "np.log(priors)": "np.log10(priors)"}, "constant-term"),
        (
            "qda",
            {**UNBIASED, "log_determinant(covariance)": "np.trace(covariance)"},
            "constant-term",
        ),
        ("svm", {"return beta, b": "return beta, b / 2"}, "intercept-misplaced"),
        ("linear_kernel", {"return A @ B.T": MIRRORED}, "assumes-symmetry"),
        ("one_vs_rest", {"scores.argmax(axis=1)": "scores.argsort(axis=1)[:, -2]"}, "winner"),
    ],
)
def test_a_symptom_is_named(method, edits, diagnosis):
    record = judge(method, edited(method, edits))
    assert (record.verdict, named(record)) == ("deviates", [diagnosis]), account(record)


def test_columns_in_the_order_of_first_appearance_are_named():
    text = """
import numpy as np
from reference.discriminants.lda import LDA
class Model(LDA):
    def fit(self, X, y):
        self.order = np.unique(y, return_index=True)[1].argsort()
        super().fit(X, y)
    def predict_proba(self, X): return super().predict_proba(X)[:, self.order]
"""
    assert named(judge("lda", from_text(text))) == ["columns-out-of-order"]


def test_wrong_targets_are_not_blamed_on_the_choice_of_winner():
    edits = {
        "index == k": "index >= max(k, 1)",
        "def decision_function": "def _f",
        "self.decision_function(X)\n": "self._f(X)\n",
        "def predict_proba": "def _p",
    }
    record = judge("one_vs_rest", edited("one_vs_rest", edits))
    assert (record.verdict, named(record)) == ("deviates", []), account(record)


@pytest.mark.parametrize(
    ("method", "edits"),
    [
        ("perceptron", {"scores.argmax(axis=1)": "scores[:, :-1].argmax(axis=1)"}),
        (
            "logistic_regression",
            {
                "def predict_proba": "def _p",
                "self.predict_proba(X).argmax": "self._p(X)[:, : max(2, len(self.coef_) - 1)].argmax",
            },
        ),
    ],
)
def test_a_model_that_loses_its_last_class_is_no_two_class_model(method, edits):
    record = judge(method, edited(method, edits), diagnose=False)
    assert record.verdict == "deviates", account(record)


def test_ignoring_the_features_is_not_a_strong_penalty():
    text = """
import numpy as np
class Model:
    def fit(self, X, y):
        self.classes, counts = np.unique(y, return_counts=True)
        self.shares = counts / len(y)
    def predict_proba(self, X): return np.tile(self.shares, (len(X), 1))
    def predict(self, X): return self.classes[self.predict_proba(X).argmax(axis=1)]
"""
    assert judge("logistic_regression", from_text(text), diagnose=False).verdict == "deviates"


def test_a_strong_fixed_penalty_conforms():
    edits = {"C: float = np.inf, solver": "solver", "= C, solver": "= 0.01, solver"}
    record = judge("logistic_regression", edited("logistic_regression", edits))
    assert (record.verdict, record.conventions) == ("conforms", ["fixed-penalty"]), account(record)


def test_a_perceptron_must_lower_the_class_that_it_wrongly_chose():
    text = """
import numpy as np
class Model:
    def fit(self, X, y):
        self.classes, index = np.unique(y, return_inverse=True)
        A = np.c_[X, np.ones(len(X))]
        self.W = np.zeros((len(self.classes), A.shape[1]))
        for _ in range(200):
            for row, k in zip(A, index):
                if (self.W @ row).argmax() != k:
                    self.W[k] += row
    def predict(self, X): return self.classes[(X @ self.W[:, :-1].T + self.W[:, -1]).argmax(axis=1)]
"""
    assert "perceptron.wide-class" in failed(judge("perceptron", from_text(text), diagnose=False))


def test_a_perceptron_is_tried_in_several_row_orders():
    edits = {"if mistakes == 0": "if mistakes <= 2"}
    record = judge("perceptron", edited("perceptron", edits), diagnose=False)
    [orders] = (one for one in record.requirements if one.id == "perceptron.row-order")
    assert orders.candidate_vs_reference.agreeing == 0, account(record)


def test_fishers_eigenvectors_have_to_be_ranked():
    edits = {"@ self.axes_": "@ self.axes_[:, ::-1]"}
    record = judge("fisher_discriminant", edited("fisher_discriminant", edits))
    assert "fisher_discriminant.axes" in failed(record), account(record)


def test_a_repeated_axis_is_no_basis():
    edits = {"@ self.axes_": "@ self.axes_ @ np.ones((len(self.ratios_),) * 2)"}
    record = judge("fisher_discriminant", edited("fisher_discriminant", edits))
    assert "fisher_discriminant.axes" in failed(record), account(record)


THRESHOLD_UNIT = """
import numpy as np
class Model:
    def fit(self, X, y):
        self.low, self.high = np.unique(y)
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for _ in range(100):
            for x, label in zip(X, y):
                step = 0.1 * (int(label == self.high) - int(x @ self.w + self.b >= 0))
                self.w, self.b = self.w + step * x, self.b + step
    def predict(self, X): return np.where(X @ self.w + self.b {} 0, self.high, self.low)
"""


def test_a_perceptron_may_give_a_tie_to_either_class_but_not_to_both():
    assert judge("perceptron", from_text(THRESHOLD_UNIT.format(">="))).verdict == "conforms"
    assert named(judge("perceptron", from_text(THRESHOLD_UNIT.format(">")))) == ["tie-rules-differ"]
