"""Each form that real code takes gets the verdict that its mathematics deserves."""

import numpy as np
import pytest

from conformance.catalogue import find_spec
from conformance.child.adapt import bind
from conformance.messages import Source
from tests.checking import account, failed, from_text, judge

PRELUDE = """
from collections import Counter
import numpy as np
from reference.clustering.kmeans import KMeans
from reference.evaluation.confusion_matrix import confusion_matrix
from reference.linear.ridge import Ridge
from reference.trees.decision_tree import DecisionTreeClassifier
from reference.trees.random_forest import RandomForestRegressor
"""
SPECTRUM = """
class Model:
    def __init__(self, n_components):
        self.k = n_components
    def fit(self, X):
        self.mean = X.mean(axis=0)
        values, vectors = np.linalg.eigh(np.cov(X.T))
        self.all, self.axes = values[::-1], vectors[:, ::-1][:, : self.k]
        self.kept = self.all[: self.k]
        {}
    def transform(self, X):
        return (X - self.mean) @ self.axes
    {}
"""
FOREST = """
class Model:
    def __init__(self, n_estimators, max_depth=None, max_features="sqrt"):
        self.n, self.depth, self.share = n_estimators, max_depth, max_features
    def fit(self, X, y):
        d = X.shape[1]
        self.forest = RandomForestRegressor(self.n, max_depth=self.depth, max_features={},
                                            random_state=np.random.randint(1000))
        self.forest.fit(X, y)
    def predict(self, X):
        return self.forest.predict(X)
"""
NEIGHBOURS = """
def manhattan(a, b):
    return abs(a - b).sum()
class Model:
    def __init__(self, {0}, distance=manhattan):
        self.k, self.distance = {1}, distance
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        order = np.argsort([[self.distance(a, b) for b in self.X] for a in X])
        return [np.bincount(self.y[row[: self.k]]).argmax() for row in order]
"""
HAS_THE_ROWS = """
class Model:
    def __init__(self, k, {}):
        self.k, self.rows = k, np.array({})
    def run(self, {}):
        assert {}
        self.closest = KMeans(self.k).fit(self.rows).labels_
"""
NAMED_COLUMNS = """
def Model(table, max_depth):
    features = [name for name in table.columns[:-1] if name.strip()]
    tree = DecisionTreeClassifier(max_depth)
    return features, tree.fit(table[features].values, table.values[:, -1].astype(int))
def predict(table, tree):
    return tree[1].predict(table[tree[0]].values)
"""
ROW_BY_NAME = """
def Model(table, max_depth):
    features = table.drop(columns="label")
    return features.columns, DecisionTreeClassifier(max_depth).fit(features.values, table.label.values)
def classify(example, tree):
    return tree[1].predict([[float(example[name]) for name in tree[0]]])[0]
"""
ASSIGNS = """
class Model:
    def __init__(self, k, n_dimensions):
        self.k, self.shape = k, (k, n_dimensions)
    def fit(self, X):
        self.centroids = KMeans(self.k).fit(X).cluster_centers_.reshape(self.shape)
        self.labels = np.linalg.norm(X[:, None] - self.centroids, axis=2).argmin(axis=1)
    def predict(self, point):
        distances = np.linalg.norm(point.reshape(1, self.shape[1]) - self.centroids, {}, axis=1)
        return distances.argmin(), distances
"""
NEVER_RUN = """
class Model:
    def __init__(self, X, k):
        self.pi, self.mu = np.full(k, 1 / k), X[:k]
        self.sigma = np.stack([np.eye(X.shape[1])] * k)
    def run(self, schedule):
        raise KeyError(schedule)
"""
CENTRES_IN_PLACE = """
def Model(data, dims):
    data -= data.mean(axis=0)
    axes = np.linalg.svd(data, full_matrices=False)[2][:dims].T
    return data @ axes, axes
"""
TAKES_A_FUNCTION = """
def shift_func(y):
    return {}
def Model(X, y, alpha, shift_fn):
    return Ridge(alpha).fit(X, y + shift_fn(y)).predict
"""
COUNTS = """
def Model(y_true, y_pred, {0}):
    return [[np.sum((y_true == i) & (y_pred == j)) for j in {1}] for i in {1}]
"""

MEANS_BY_COLUMN = """
class Model:
    def __init__(self, n_components):
        self.k = n_components
    def fit(self, X{}):
        self.mean = X.mean()
        self.axes = np.linalg.svd(X - self.mean)[2][: self.k].T
    def transform(self, X):
        return (X - self.mean) @ self.axes
"""
SCATTER = """
def Model({0}):
    centred = {0} - {0}.mean()
    return centred.T @ centred / (len(centred) - {1})
"""
BY_COLUMN_NAME = """
def Model(table):
    return [[table[a].cov(table[b]) for b in table.columns] for a in table.columns]
"""
REPORTS_ITS_ERROR = """
class Model:
    def __init__(self, alpha):
        self.ridge = Ridge(alpha)
    def fit(self, X, y):
        self.ridge.fit(X, y)
    def predict(self, X, y):
        predicted = self.ridge.predict(X)
        self.error = np.mean((predicted - y) ** 2)
        return {}
"""
UNNAMED_QUERY = """
def Model(item, X, y, n_neighbors):
    return y[np.argsort(np.linalg.norm(X - item, axis=1))[{}]].mean()
"""
NO_QUERY = """
def Model(X, y, n_neighbors, scale):
    return np.max(scale * 0) + y[:n_neighbors].mean()
"""

OWN_BIAS = """
class Model:
    def __init__(self, epochs=100):
        self.epochs = epochs
    def train(self, X, y):
        self.w = np.zeros(1 + X.shape[1])
        for _ in range(self.epochs):
            for x, label in zip(X, y):
                error = label - self.predict(x)
                self.w[1:] += error * x
                self.w[0] += {}
    def predict(self, X):
        return np.where(X @ self.w[1:] + self.w[0] >= 0, 1, 0)
"""
SMALL_PENALTY = """
from reference.linear.logistic import LogisticRegression
class Model:
    def __init__(self, lambda_=1e-6, regularization="l2"):
        self.penalty = lambda_
    def fit(self, X, y):
        self.fitted = LogisticRegression(C=1 / {}).fit(X, y)
    def predict_proba(self, X):
        return self.fitted.predict_proba(X)
    def predict(self, X):
        return self.fitted.predict(X)
"""

SUBCLUSTERS = """
from reference.clustering.birch import Birch
class Model(Birch):
    def __init__(self, radius, B=50, k=None):
        super().__init__({}, B, k)
"""


def returning(result):
    return f"def Model(a, b):\n    return {result}"


def check(method, text):
    return judge(method, from_text(PRELUDE + text), level="core")


CORRECT = {
    "another distance by default": ("knn_classifier", NEIGHBOURS.format("k", "k")),
    "rows centred in place": ("pca", CENTRES_IN_PLACE),
    "columns that must have names": ("decision_tree_classifier", NAMED_COLUMNS),
    "one row at a time, by name": ("decision_tree_classifier", ROW_BY_NAME),
    "one point's cluster, and more": ("kmeans", ASSIGNS.format(2)),
    "rows that fit need not be given": ("kmeans", HAS_THE_ROWS.format("X", "X", "X=None", "not X")),
    "a flag where rows might go": ("kmeans", HAS_THE_ROWS.format("X", "X", "plot", "not plot")),
    "rows that default to none": ("kmeans", HAS_THE_ROWS.format("pts=()", "pts", "", "self.k")),
    "other words are all features": (
        "random_forest_regressor",
        FOREST.format('int(d**0.5) if self.share == "sqrt" else d'),
    ),
    "other words are refused": (
        "random_forest_regressor",
        FOREST.format('{"sqrt": int(d**0.5), "all": d}[self.share]'),
    ),
    "a function from its module": ("ridge", TAKES_A_FUNCTION.format("0")),
    "counts by pair": ("confusion_matrix", returning("Counter(zip(a, b))")),
    "counts by row": ("confusion_matrix", returning("{i: Counter(b[a == i]) for i in {*a}}")),
    "counts and classes": ("confusion_matrix", returning("np.unique(a), confusion_matrix(a, b)")),
    "a number of classes": ("confusion_matrix", COUNTS.format("n_classes", "range(n_classes)")),
    "a list of classes": ("confusion_matrix", COUNTS.format("labels", "labels")),
    "a share among other things": (
        "accuracy",
        returning("{'hits': a == b, 'share': np.mean(a == b)}"),
    ),
    "annotated as a DataFrame": ("pca", MEANS_BY_COLUMN.format(": 'pd.DataFrame'")),
    "named for a DataFrame": ("covariance_matrix", SCATTER.format("df", 1)),
    "a function that needs columns": ("covariance_matrix", BY_COLUMN_NAME),
    "the queries' targets, for a score": ("ridge", REPORTS_ITS_ERROR.format("predicted")),
    "a query under any name": ("knn_regressor", UNNAMED_QUERY.format(":n_neighbors")),
    "a first weight for its own bias": ("perceptron", OWN_BIAS.format("error")),
    "a penalty with a tiny default": ("logistic_regression", SMALL_PENALTY.format("self.penalty")),
    "a radius for the threshold": ("birch", SUBCLUSTERS.format("radius")),
}
FAULTY = {
    "a radius that is cut to a quarter": ("birch", SUBCLUSTERS.format("radius / 4")),
    "a bias that is never updated": ("perceptron", OWN_BIAS.format("0")),
    "a tiny penalty, squared": ("logistic_regression", SMALL_PENALTY.format("self.penalty**2")),
    "one mean for a whole array": ("covariance_matrix", SCATTER.format("X", 1)),
    "one mean, where arrays are allowed": (
        "pca",
        MEANS_BY_COLUMN.format(": 'np.ndarray | pd.DataFrame'"),
    ),
    "a wrong divisor for a DataFrame": ("covariance_matrix", SCATTER.format("df", 2)),
    "the targets that it is asked for": ("ridge", REPORTS_ITS_ERROR.format("y")),
    "a query's wrong neighbours": ("knn_regressor", UNNAMED_QUERY.format("1 : n_neighbors + 1")),
    "a respelt count that is ignored": ("knn_classifier", NEIGHBOURS.format("num_neighbours", 1)),
    "features that are never drawn": ("random_forest_regressor", FOREST.format("d")),
    "one point's wrong cluster": ("kmeans", ASSIGNS.format(-1)),
    "wrong counts by pair": ("confusion_matrix", returning("Counter(zip(a, a))")),
}
IN_DOUBT = {
    "an argument that takes no queries": ("knn_regressor", NO_QUERY),
    "a vague count that is ignored": ("knn_classifier", NEIGHBOURS.format("k", 1)),
    "a function that may be another": ("ridge", TAKES_A_FUNCTION.format("1")),
    "starting values": ("gaussian_mixture", NEVER_RUN),
    "one of two numbers": ("accuracy", returning("np.sum(a == b), np.mean(a == b)")),
    "four cells": ("confusion_matrix", returning("tuple(np.ravel(confusion_matrix(a, b))[:4])")),
}


@pytest.mark.parametrize(
    ("method", "text", "verdict"),
    [
        pytest.param(*one, verdict, id=name)
        for verdict, forms in (
            ("conforms", CORRECT),
            ("deviates", FAULTY),
            ("inconclusive", IN_DOUBT),
        )
        for name, one in forms.items()
    ],
)
def test_the_verdict(method, text, verdict):
    record = check(method, text)
    assert record.verdict == verdict, account(record) + record.adapter_source


def test_arrays_are_kept_where_a_dataframe_changes_nothing():
    text = MEANS_BY_COLUMN.format(": 'pd.DataFrame'").replace("X.mean()", "X.mean(axis=0)")
    record = check("pca", text)
    assert (record.verdict, record.guesses) == ("conforms", []), account(record)


@pytest.mark.parametrize(
    ("stored", "member", "requirement"),
    [
        ("self.variance_share = self.kept / {}.sum()", "", "pca.ratios"),
        ("self.explained_variance = 100 * self.kept / {}.sum()", "", "pca.ratios"),
        ("", "def explained_variance_ratio_(self): return self.kept / {}.sum()", "pca.ratios"),
        ("", "evr = property(lambda self: self.kept / {}.sum())", "pca.ratios"),
        ("self.explained_variance = self.kept * {}.sum() / self.all.sum()", "", "pca.variances"),
    ],
)
def test_variances_and_their_shares_are_read_under_other_names(stored, member, requirement):
    right, wrong = (
        check("pca", SPECTRUM.format(stored.format(total), member.format(total)))
        for total in ("self.all", "self.kept")
    )
    assert right.verdict == "conforms", account(right)
    assert failed(wrong) == {requirement}, account(wrong)


@pytest.mark.parametrize(
    "stored",
    [
        "self.variance_explained = np.cumsum(self.kept) / self.all.sum()",
        "self.variance_ratio = np.round(self.kept / self.all.sum(), 2)",
        "self.variance_lost = 1 - np.cumsum(self.kept) / self.all.sum()",
        "self.feature_variances = np.var(X, axis=0) / self.all.sum()",
        "self.explained_variance = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1]",
    ],
)
def test_other_figures_about_variance_are_left_alone(stored):
    record = check("pca", SPECTRUM.format(stored, ""))
    assert (record.verdict, record.guesses) == ("conforms", []), account(record)


UNWRITTEN = """
def given(X):
    seen.add(type(X))
    raise NotImplementedError
def function(labels):
    given(labels)
class InFit:
    def __init__(self, n_neighbors): ...
    def fit(self, X, y):
        given(X)
class InPredict(InFit):
    def fit(self, X, y): ...
    def predict(self, X):
        given(X)
"""
ONLY_FRAMES = """
import pandas as pd
class Model(Ridge):
    def fit(self, X, y):
        if not isinstance(X, pd.DataFrame):
            raise NotImplementedError
        super().fit(X.to_numpy(), y.to_numpy())
"""


@pytest.mark.parametrize(
    ("method", "name"),
    [("entropy", "function"), ("knn_classifier", "InFit"), ("knn_classifier", "InPredict")],
)
def test_unwritten_code_is_given_arrays_only(method, name):
    module = {"seen": set(), "__name__": "unwritten"}
    exec(UNWRITTEN, module)
    bind(module[name], find_spec(method).interface, Source(f"unwritten:{name}"))
    assert module["seen"] == {np.ndarray}


def test_code_that_declines_arrays_is_given_a_dataframe():
    record = check("ridge", ONLY_FRAMES)
    assert record.verdict == "conforms", account(record)
