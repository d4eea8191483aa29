"""Neighbouring methods do not pass as the linear models or as k-means."""

import pytest

from conformance.messages import Source
from tests.checking import account, failed, from_text, judge


@pytest.mark.parametrize(
    ("method", "neighbour"),
    [
        ("ridge", Source("reference.linear.lasso:Lasso")),
        ("lasso", Source("reference.linear.ridge:Ridge")),
        ("lasso", Source("sklearn.linear_model:ElasticNet")),
        ("logistic_regression", Source("sklearn.discriminant_analysis:LinearDiscriminantAnalysis")),
        ("logistic_regression", Source("sklearn.svm:LinearSVC")),
        (
            "perceptron",
            Source("sklearn.neighbors:KNeighborsClassifier", settings={"n_neighbors": 1}),
        ),
        ("kmeans", Source("sklearn.cluster:AgglomerativeClustering")),
    ],
    ids=lambda value: getattr(value, "target", value),
)
def test_a_neighbour_deviates(method, neighbour):
    record = judge(method, neighbour)
    assert record.verdict == "deviates", account(record)


@pytest.mark.parametrize(
    ("method", "twin", "requirement"),
    [
        ("logistic_regression", "sklearn.linear_model:LogisticRegression", "tiny-scale-x"),
        ("kmeans", "sklearn.cluster:KMeans", "outlier"),
    ],
)
def test_stress_finds_where_scikit_learn_goes_wrong(method, twin, requirement):
    assert f"{method}.{requirement}" in failed(judge(method, twin, level="stress"))


@pytest.mark.parametrize("row", ["0", "len(X) - 1"])
def test_a_perceptron_may_overlook_no_row(row):
    text = f"""
import numpy as np
class Model:
    def fit(self, X, y):
        if set(y) != {{0, 1}}:
            raise ValueError("labels must be 0 and 1")
        A, self.w = np.c_[X, np.ones(len(X))] * (2 * y - 1)[:, None], np.zeros(X.shape[1] + 1)
        while set(wrong := np.flatnonzero(A @ self.w <= 0)) - {{{row}}}:
            self.w += A[wrong[0]]
    def predict(self, X):
        return (X @ self.w[:-1] + self.w[-1] > 0) * 1
"""
    assert "perceptron.lone-row" in failed(judge("perceptron", from_text(text)))


def test_centres_may_be_a_dict_by_cluster_number():
    text = """
from reference.clustering.kmeans import KMeans
class Model:
    def __init__(self, n_clusters):
        self.k = n_clusters
    def fit(self, X):
        fitted = KMeans(self.k).fit(X)
        self.labels_ = fitted.labels_
        self.cluster_centers_ = dict(reversed([*enumerate(fitted.cluster_centers_)]))
"""
    record = judge("kmeans", from_text(text))
    assert record.verdict == "conforms", account(record)
    shifted = from_text(text.replace("(fitted.cluster_centers_)", "(fitted.cluster_centers_ + 1)"))
    assert "kmeans.means" in failed(judge("kmeans", shifted))
