"""Candidates that no single edit in the catalogue stands for, or that show only their labels."""

import pytest

from tests.checking import account, edited, failed, from_text, judge, named

PREDICT_ONLY = {"    def estimate(": "    predict_proba = None\n\n    def estimate("}

KEEPS_OLD_CLASSES = """
from reference.discriminants.qda import QDA

class Model:
    def __init__(self):
        self.columns = {}

    def fit(self, X, y):
        fitted = QDA().fit(X, y)
        self.columns.update({label: (fitted, j) for j, label in enumerate(fitted.classes_)})

    def predict(self, X):
        scores = {c: one.discriminants(X)[:, j] for c, (one, j) in self.columns.items()}
        return [max(scores, key=lambda c: scores[c][i]) for i in range(len(X))]
"""

TWO_CLASS_LDA = """
import numpy as np

class Model:
    def fit(self, X, y):
        A, B = (X[y == label] for label in np.unique(y))
        self.classes, Z = np.unique(y), np.r_[A - A.mean(0), B - B.mean(0)]
        self.w = np.linalg.solve(Z.T @ Z / len(Z), B.mean(0) - A.mean(0))
        self.b = np.log(len(A) / len(B)) - self.w @ (A.mean(0) + B.mean(0)) / 2

    def predict(self, X):
        return self.classes[(X @ self.w + self.b > 0) * 1]
"""

LABELS_OF_LAST_RUN = """
from reference.clustering.kmeans import KMeans

class Model:
    def __init__(self, n_clusters):
        self.k = n_clusters

    def fit(self, X):
        runs = [KMeans(self.k, random_state=seed).fit(X) for seed in range(3)]
        self.cluster_centers_ = min(runs, key=lambda run: run.inertia_).cluster_centers_
        self.labels_ = runs[-1].labels_
"""

RAW_ONE_VS_REST = """
import numpy as np
from reference.linear.logistic import LogisticRegression

class Model:
    def fit(self, X, y):
        self.classes = np.unique(y)
        self.models = [LogisticRegression().fit(X, (y == c) * 1) for c in self.classes]

    def predict_proba(self, X):
        return np.column_stack([one.predict_proba(X)[:, 1] for one in self.models])

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]
"""

SCORE_PER_CLASS = """
import numpy as np
from reference.linear.perceptron import Perceptron

class Model:
    def fit(self, X, y):
        self.classes = np.unique(y)
        fits = [Perceptron().fit(X, (y == c) * 1) for c in self.classes]
        self.coef_ = np.vstack([one.coef_ for one in fits])
        self.intercept_ = np.hstack([one.intercept_ for one in fits])

    def predict(self, X):
        return self.classes[(X @ self.coef_.T + self.intercept_).argmax(axis=1)]
"""

TWO_CLASS_ACCURACY = """
def Model(y_true, y_pred):
    tp, tn, fp, fn = (
        ((y_true == t) & (y_pred == p)).sum() for t, p in [(1, 1), (0, 0), (0, 1), (1, 0)]
    )
    return (tp + tn) / (tp + tn + fp + fn)
"""


@pytest.mark.parametrize(
    ("method", "text", "diagnosis"),
    [
        ("qda", KEEPS_OLD_CLASSES, "state-kept-across-fits"),
        ("lda", TWO_CLASS_LDA, "prior-subtracted"),
        ("kmeans", LABELS_OF_LAST_RUN, "labels-of-another-run"),
        ("logistic_regression", RAW_ONE_VS_REST, "rows-not-normalised"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_mistake_in_other_code_is_named(method, text, diagnosis):
    record = judge(method, from_text(text))
    assert (record.verdict, named(record)) == ("deviates", [diagnosis]), account(record)


def test_two_mistakes_with_the_same_lda_labels_have_one_name():
    record = judge("lda", edited("lda", {"np.log(priors)": "np.log(priors) / 2"} | PREDICT_ONLY))
    assert named(record) == ["distance-not-halved"], account(record)


def test_a_seed_of_zero_that_is_dropped_is_named():
    edits = {"rng(random_state)": "rng(random_state or None)"}
    assert named(judge("train_test_split", edited("train_test_split", edits))) == [
        "zero-is-no-seed"
    ]


def test_a_perceptron_with_a_score_per_class_is_held_to_its_attributes():
    assert judge("perceptron", from_text(SCORE_PER_CLASS)).verdict == "conforms"
    record = judge("perceptron", from_text(SCORE_PER_CLASS.replace(" + self.intercept_", "")))
    assert "perceptron.attributes" in failed(record), account(record)
    assert "no-intercept" not in named(record)


def test_accuracy_from_the_four_counts_is_narrow_but_right():
    record = judge("accuracy", from_text(TWO_CLASS_ACCURACY), level="core")
    assert (record.verdict, len(record.declined)) == ("conforms", 1), account(record)


@pytest.mark.parametrize(
    ("method", "text", "replacement", "diagnosis"),
    [
        (
            "logistic_regression",
            "return np.exp(log_probabilities(scores))",
            "return np.exp(log_probabilities(1 / (1 + np.exp(-scores)) if scores.shape[1] > 2 else scores))",
            "softmax-of-sigmoids",
        ),
        (
            "gaussian_mixture",
            "self.covariances_ = mixture",
            "self.covariances_ = *mixture[:2], mixture[2][::-1]",
            "covariances-out-of-order",
        ),
        (
            "pca",
            "= axes[:k]",
            "= axes[:k] * (variances[:k, None] ** 0.5 if X.shape[1] > len(X) else 1)",
            "wide-axes-not-unit",
        ),
    ],
)
def test_a_mistake_is_named_by_its_symptom(method, text, replacement, diagnosis):
    record = judge(method, edited(method, {text: replacement}))
    assert named(record) == [diagnosis], account(record)
