"""A candidate with other defaults, or fewer options, is judged on the method that it has."""

import pytest

from conformance.catalogue import find_spec
from conformance.child.adapt import bind
from conformance.messages import Source
from tests.checking import account, from_text, judge

PRELUDE = """
import numpy as np
from scipy.cluster import hierarchy
from reference.clustering.agglomerative import LINKAGES, AgglomerativeClustering
from reference.clustering.gaussian_mixture import GaussianMixture
from reference.discriminants.qda import QDA
from reference.trees.decision_tree import DecisionTreeClassifier
from reference.trees.random_forest import RandomForestClassifier
from reference.kernels.svm import SVM
from reference.linear.ridge import Ridge
from reference.neighbours.knn import KNeighborsClassifier
"""
TWO_LINKAGES_AND_AN_ELSE = """
class Model:
    def __init__(self, n_clusters, linkage="single"):
        self.k, self.linkage = n_clusters, linkage
    def fit(self, X):
        {}
        linkage = self.linkage if self.linkage in ("single", "complete") else LINKAGES[3]
        self.labels_ = AgglomerativeClustering(self.k, linkage).fit(X).labels_
"""
ONE_LINKAGE = """
def Model(X, k):
    '''{}'''
    return AgglomerativeClustering(k, LINKAGES[1]).fit(X).labels_
"""
INTERCEPT = """
class Model:
    def __init__(self, alpha, fit_intercept=False):
        self.inner, self.centres = Ridge(alpha), fit_intercept
    def fit(self, X, y):
        {}
        self.inner.fit(*((X, y) if self.centres else (np.r_[X, -X], np.r_[y, -y])))
    def predict(self, X):
        return self.inner.predict(X)
"""
CORRECT = {
    "else-linkage": ("agglomerative", TWO_LINKAGES_AND_AN_ELSE.format("")),
    "documented-linkage": ("agglomerative", ONE_LINKAGE.format("Single-link clustering.")),
    "table-of-merges": (
        "agglomerative",
        "def Model(X, method):\n return hierarchy.linkage(X, method)",
    ),
    "intercept-off": ("ridge", INTERCEPT.format("")),
    "numbered-groups": (
        "agglomerative",
        """
def Model(X, k):
    labels = AgglomerativeClustering(k).fit(X).labels_
    return {f"group {j}": X[labels == j] for j in range(k)}
""",
    ),
    "else-kernel": (
        "svm",
        """
def Model(X, y, C, kernel="linear", gamma=1.0, degree=3):
    return SVM(C=C, kernel="linear" if kernel == "linear" else "rbf", gamma=gamma).fit(X, y)
""",
    ),
    "other-defaults": (
        "knn_classifier",
        """
class Model(KNeighborsClassifier):
    def __init__(self, k, p=1, weights="distance", normalize=True):
        super().__init__(k if (p, weights, normalize) == (2, "uniform", False) else 1)
""",
    ),
    "classes-given-to-predict": (
        "knn_classifier",
        """
class Model:
    def predict(self, training_data, query, k=3):
        pairs = [(np.linalg.norm(x - query), c) for c, rows in training_data.items() for x in rows]
        return np.bincount([c for _, c in sorted(pairs)[:k]]).argmax()
""",
    ),
    "target-by-name": (
        "knn_classifier",
        """
class Model(KNeighborsClassifier):
    def fit(self, df, target):
        self.inner = KNeighborsClassifier(self.n_neighbors)
        self.inner.fit(df.drop(columns=target).to_numpy(), df[target].to_numpy())
    def predict(self, df):
        return self.inner.predict(df.to_numpy())
    predict_proba = None
""",
    ),
    "test-set-throughout": (
        "knn_classifier",
        """
class Model:
    def fit(self, X_train, y_train, X_test, y_test, k):
        self.inner = KNeighborsClassifier(k).fit(X_train, y_train)
        self.predict(X_test, y_test)
    def predict(self, X_test, y_test):
        labels = self.inner.predict(X_test)
        return labels, sum(labels == y_test) / len(y_test)
""",
    ),
    "queries-in-the-constructor": (
        "knn_classifier",
        """
class Model:
    def __init__(self, X_train, y_train, X_test):
        self.data, self.queries = (X_train, y_train), X_test
    def predict(self, k):
        return KNeighborsClassifier(k).fit(*self.data).predict(self.queries)
""",
    ),
    "tree-and-another-function": (
        "decision_tree_classifier",
        """
def Model(X, y, max_depth):
    return {"root": DecisionTreeClassifier(max_depth).fit(X, y)}
def classify_row(node, row):
    return node["root"].predict(row.reshape(1, len(row)))[0]
""",
    ),
    "polynomial-by-default": (
        "ridge",
        """
def Model(X, y, alpha, degree=2):
    return Ridge(alpha).fit(X**degree, y)
""",
    ),
    "shrunk-by-default": (
        "qda",
        """
def Model(X, y, reg_param=0.1):
    return QDA().fit(X * (1 - reg_param), y)
""",
    ),
    "small-bags-by-default": (
        "random_forest_classifier",
        """
def Model(X, y, n_trees, max_depth=None, sample_fraction=0.5):
    n = int(sample_fraction * len(X))
    return RandomForestClassifier(n_trees, max_depth=max_depth).fit(X[:n], y[:n])
""",
    ),
    "share-of-the-features": (
        "random_forest_classifier",
        """
def Model(X, y, n_trees, max_depth=None, max_features=0.5):
    count = min(round(max_features * X.shape[1]), X.shape[1])
    return RandomForestClassifier(n_trees, max_depth=max_depth, max_features=count).fit(X, y)
""",
    ),
    "planar-by-default": (
        "gaussian_mixture",
        """
class Model(GaussianMixture):
    def __init__(self, k, data_dim=2):
        super().__init__(k)
        self.data_dim = data_dim
    def fit(self, X):
        super().fit(X @ np.eye(self.data_dim))
""",
    ),
    "columns-by-name": (
        "knn_classifier",
        """
class Model:
    def __init__(self, k, feature_cols, target_col):
        self.inner, self.used, self.target = KNeighborsClassifier(k), feature_cols, target_col
    def fit(self, df):
        self.inner.fit(df[self.used].to_numpy(), df[self.target].to_numpy())
    def predict(self, df):
        return self.inner.predict(df[self.used].to_numpy())
""",
    ),
    "own-idea-of-predict": (
        "agglomerative",
        """
class Model:
    def __init__(self, k):
        self.k = k
    def fit(self, X):
        self.clusters = AgglomerativeClustering(self.k).fit(X).labels_
        self.rows = [X[self.clusters == j][0] for j in set(self.clusters)]
    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.rows, axis=2).argmin(axis=1)
""",
    ),
    "threshold-for-intercept": (
        "svm",
        """
def Model(X, y, C):
    b, *corners = SVM(C=C, kernel="linear").fit(X, y).decision_function(np.eye(X.shape[1] + 1)[:, 1:])
    return np.array(corners) - b, -b
""",
    ),
    "data-loaded-first": (
        "agglomerative",
        """
class Model:
    def __init__(self, k):
        self.k = k
    def load_data(self, data):
        self.data = data
    def train(self):
        self.labels = AgglomerativeClustering(self.k).fit(self.data).labels_
""",
    ),
    "components-last": (
        "gaussian_mixture",
        """
class Model:
    def __init__(self, k):
        self.k, self.coefs_init = k, np.full(k, 1 / k)
    def fit(self, X):
        fitted = GaussianMixture(self.k).fit(X)
        self.coefs, self.mu, self.sigma = fitted.weights_, fitted.means_.T, fitted.covariances_.T
""",
    ),
    "cautious-threshold": (
        "qda",
        """
class Model(QDA):
    def predict(self, X, threshold=0.7):
        return np.argmax(self.predict_proba(X) + (threshold - 0.5) * (self.classes_ == 0), axis=1)
""",
    ),
    "optional-table": (
        "knn_classifier",
        """
class Model:
    def __init__(self, k, data=None):
        self.k, self.data = k, data
    def predict(self, item, data=None):
        table = self.data if data is None else data
        nearest = np.linalg.norm(table[:, :-1] - item, axis=1).argsort()[: self.k]
        return np.bincount(table[nearest, -1].astype(int)).argmax()
""",
    ),
    "abbreviated-task": (
        "knn_classifier",
        """
def Model(X, y, k, problem="reg"):
    return KNeighborsClassifier(1 if problem == "reg" else k).fit(X, y)
""",
    ),
    "least-gain-as-epsilon": (
        "decision_tree_classifier",
        """
def Model(X, y, max_depth, epsilon=0.1):
    return DecisionTreeClassifier(max_depth if 0 < epsilon < 1e-6 else 1).fit(X, y)
""",
    ),
    "function-named-with-a-verb": (
        "ridge",
        """
def compute_gradient(X, y, w):
    return X.T @ (X @ w - y)
def Model(X, y, alpha, gradient_function):
    Z = X - X.mean(axis=0)
    slope = gradient_function(Z, y, np.zeros(X.shape[1]))
    w = -np.linalg.solve(Z.T @ Z + alpha * np.eye(X.shape[1]), slope)
    return w, y.mean() - X.mean(axis=0) @ w
""",
    ),
    "oddly-named-entry": (
        "pca",
        """
class Model:
    def axes(self, X):
        return np.linalg.svd(X)[2]
    def squash(self, X, k):
        return (X - X.mean(axis=0)) @ self.axes(X - X.mean(axis=0))[:k].T
""",
    ),
    "oddly-named-tolerance": (
        "ridge",
        """
class Model(Ridge):
    def __init__(self, alpha, n_inner_epochs=9, least_change=0.01):
        super().__init__(alpha if n_inner_epochs > 9 and least_change < 0.01 else 9 + alpha)
""",
    ),
}


def check(method, text, **options):
    return judge(method, from_text(PRELUDE + text), level="core", **options)


@pytest.mark.parametrize("name", CORRECT)
def test_it_conforms(name):
    record = check(*CORRECT[name])
    assert record.verdict == "conforms", account(record) + record.adapter_source


@pytest.mark.parametrize(
    "text", [TWO_LINKAGES_AND_AN_ELSE.format("# Ward is the rest."), ONE_LINKAGE.format("Ward.")]
)
def test_a_linkage_that_is_claimed_is_judged(text):
    assert check("agglomerative", text).verdict == "deviates"


@pytest.mark.parametrize("index", range(4))
def test_a_linkage_that_is_never_named_is_told_from_the_merges(index):
    text = f"def Model(X, k): return AgglomerativeClustering(k, LINKAGES[{index}]).fit(X).labels_"
    record = check("agglomerative", text)
    assert record.verdict == "conforms", account(record)
    guesses = {one.subject: one.value for one in record.guesses}
    assert guesses.get("linkage", "ward") == ["ward", "single", "complete", "average"][index]


def test_an_option_that_breaks_it_is_left_alone():
    record = check("ridge", INTERCEPT.format("assert not self.centres"), accept=["no-intercept"])
    assert record.verdict == "conforms", account(record)


def test_standardised_scores_are_extended_to_new_rows_on_few_rows():
    text = """
def Model(X, k):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return Z @ np.linalg.svd(Z)[2][:k].T
"""
    record = check("pca", text, accept=["standardised"])
    assert record.verdict == "conforms", account(record)


def test_an_embedding_in_the_plane_only_is_judged_there():
    text = """
def Model(X, perplexity):
    return X[:, :2] * perplexity
"""
    record = check("tsne", text, diagnose=False)
    assert record.verdict == "deviates", account(record)
    assert ("n_components", "2") in [(one.subject, one.value) for one in record.guesses]


@pytest.mark.parametrize(
    "constructor",
    [
        "def __init__(self, hidden_layer_sizes=(4,), **rest):\n"
        "        self.sizes = (1,) + hidden_layer_sizes",
        "def __init__(self, hidden_layer_sizes, n_hidden, activation='sigmoid', **rest):\n"
        "        assert n_hidden > 0 and activation in ('sigmoid', 'relu', 'tanh')",
    ],
)
def test_a_network_gets_its_settings_in_its_own_form(constructor):
    text = f"""
class Model:
    {constructor}
    def fit(self, X, y): ...
    def predict(self, X):
        return X[:, 0]
"""
    record = check("mlp_regressor", text, diagnose=False)
    assert "crash" not in {one.status for one in record.requirements}, account(record)


def test_an_invented_value_fails_nobody():
    text = "def Model(X, k, M):\n    return AgglomerativeClustering(k).fit(X[:, :M or 1]).labels_"
    assert check("agglomerative", text).verdict == "inconclusive"


def test_code_for_the_plane_is_tried_in_the_plane():
    def cluster(X, k):
        return (X @ [1, -1] > 0).astype(int) + (k > 2) * (X[:, 0] > 6)

    guesses = bind(cluster, find_spec("kmeans").interface, Source("")).loaded.guesses
    assert ("features", "two") in [(one.subject, one.value) for one in guesses]
    assert all(one.confirmed for one in guesses)


@pytest.mark.parametrize(("power", "verdict"), [(1, "conforms"), (0.5, "inconclusive")])
def test_variances_are_read_but_deviations_are_not(power, verdict):
    text = f"""
def Model(X, k):
    R = np.eye(k)[AgglomerativeClustering(k).fit(X).labels_]
    for _ in range(500):
        w, mu = R.mean(axis=0), R.T @ X / R.sum(axis=0)[:, None]
        var = R.T @ X**2 / R.sum(axis=0)[:, None] - mu**2 + 1e-9
        R = w * np.exp(-((X[:, None] - mu) ** 2 / var + np.log(var)).sum(axis=2) / 2)
        R /= R.sum(axis=1, keepdims=True)
    return {{"weights": w, "means": mu, "sigmas": var**{power}}}
"""
    record = check("gaussian_mixture", text, accept=["diagonal"])
    assert record.verdict == verdict, account(record)
