"""Adaptation hides no fault, and an unconfirmed guess fails nobody."""

import inspect
import pkgutil

import numpy as np
import pytest

from conformance.catalogue import find_spec, method_ids
from conformance.child.adapt import bind
from conformance.child.adapt.probes import prober
from conformance.messages import Source
from tests.adapt import shapes
from tests.checking import account, failed, from_text, judge

PRELUDE = inspect.getsource(shapes)
NEIGHBOURS = """
class Model:
    def __init__(self, n_neighbors):
        self.k = n_neighbors
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, X):
        labels = all_at_once(X, self.X, self.y, self.k)
        return {}
"""


def check(method, text, level="core", **details):
    return judge(method, from_text(PRELUDE + text, **details), level=level)


@pytest.mark.parametrize("wrong", ["labels.max() - labels", "labels + 1", "0 * labels"])
def test_wrong_labels_are_no_coding(wrong):
    record = check("knn_classifier", NEIGHBOURS.format(wrong))
    assert (record.verdict, record.guesses) == ("deviates", []), account(record)


def test_averaged_labels_are_no_probabilities():
    averaged = "np.clip(_votes(self.X, self.y, X, 20) @ np.unique(self.y), 0.01, None)"
    record = check("knn_classifier", NEIGHBOURS.format(averaged))
    assert (record.verdict, record.guesses) == ("deviates", []), account(record)


def test_damping_is_no_penalty():
    text = """
class Model(GivesProbabilities):
    def __init__(self, reg=0.001):
        self.reg = reg
    def train(self, X, y):
        A, self.theta = _ones(X), np.zeros(X.shape[1] + 1)
        for _ in range(500):
            p = _sigmoid(A @ self.theta)
            curvature = A.T * (p * (1 - p)) @ A + self.reg * np.eye(A.shape[1])
            step = np.linalg.solve(curvature, A.T @ (p - y))
            self.theta -= step
            if abs(step).max() < 1e-4:
                break
"""
    record = check("logistic_regression", text)
    assert record.verdict == "conforms", account(record)


def test_flipped_signs_are_no_coding():
    text = """
class Model(Signs):
    def __init__(self):
        self.n_epochs = 1000
    def predict(self, X):
        return -super().predict(X)
"""
    assert check("perceptron", text).verdict == "deviates"


def test_signs_in_place_of_the_given_labels_deviate_at_edge():
    record = check("perceptron", "Model = Signs", level="edge")
    assert failed(record) == {"perceptron.other-labels"}, account(record)


@pytest.mark.parametrize(
    ("method", "text"),
    [
        (
            "pca",
            "class Model(ScoresInRows):\n    def __init__(self, n_components):\n        self.k = n_components",
        ),
        (
            "rbf_kernel",
            "def Model(X, Y, gamma):\n    return np.exp(-gamma * np.sum((X[:, None] - Y) ** 2))",
        ),
        ("entropy", "def Model(labels):\n    return of_an_unnamed_distribution(labels)"),
        ("precision", "def Model(tp, fp, fn):\n    return tp / (tp + fn)"),
        (
            "random_forest_classifier",
            "class Model(BuildsAnother):\n    def __init__(self, num_trees):\n        self.n = num_trees\n"
            "    def build(self, X, y):\n        self.trees = [DecisionTreeClassifier(1).fit(X, y)] * self.n\n"
            "        return self.trees[0]",
        ),
        ("linear_kernel", "def Model(X, Y):\n    return Y @ X.T"),
        ("covariance_matrix", "def Model(X):\n    return np.cov(X)"),
        (
            "gaussian_pdf",
            "def Model(x, mean, variance):\n    return deviation_first(mean, variance, x)",
        ),
        ("logistic_regression", "class Model(CallerAddsOnes):\n    __doc__ = ''"),
        ("ridge", "def Model(X, y, lam):\n    return _ridge(X, y, lam)[0], y.mean()"),
        (
            "kmeans",
            "def Model(X, k):\n    centres, labels = centres_and_labels(X, k)\n    return centres + 0.3, labels",
        ),
    ],
)
def test_a_fault_is_not_adapted_away(method, text):
    record = check(method, text)
    assert record.verdict == "deviates", account(record) + record.adapter_source


@pytest.mark.parametrize(
    ("method", "text"),
    [
        ("ridge", "class Model(Renamed):\n    def __init__(self, lam):\n        self.lam = 1.0"),
        ("ridge", "class Model(Renamed):\n    def __init__(self, jobs=1):\n        self.lam = 1.0"),
        ("recall", "def Model(a, b, c, other):\n    return a / (a + b + 1)"),
        ("recall", "def Model(a, b):\n    return np.mean(a == b)"),
    ],
)
def test_a_failure_that_rests_on_an_unconfirmed_guess_is_inconclusive(method, text):
    record = check(method, text)
    assert record.verdict == "inconclusive", account(record)
    assert "def adapt(original)" in record.adapter_source


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class Model(Renamed):\n    def __init__(self):\n        pass", "no parameter 'alpha'"),
        (
            "class Model:\n    def __init__(self, alpha): ...\n    def fit(self, X, y): ...",
            "read as predict",
        ),
        ("def Model(X, y, alpha):\n    raise KeyError('name')", "KeyError"),
    ],
)
def test_what_cannot_be_called_gets_an_adapter_to_edit(text, cause):
    record = check("ridge", text)
    assert record.verdict == "error" and cause in record.summary, account(record)
    assert record.adapter_source.startswith("# To do")
    compile(record.adapter_source, "adapter.py", "exec")


def test_the_snippet_of_a_failure_holds_the_adapter(tmp_path, capsys):
    path = tmp_path / "homework.py"
    path.write_text(PRELUDE + "def fit(X, y, lam):\n    return _ridge(X, y, lam)[0], y.mean()")
    record = judge("ridge", f"{path}:fit", level="core")
    failure = next(one.failure for one in record.requirements if one.failure)
    names = {}
    exec(failure.snippet, names)
    assert np.allclose(names["predictions"], failure.observed)


def test_every_reference_goes_straight_through():
    for spec in map(find_spec, method_ids()):
        loaded = bind(pkgutil.resolve_name(spec.reference), spec.interface, Source("")).loaded
        assert (loaded.guesses, loaded.adapter_source) == ((), ""), spec.id


def test_a_contract_shaped_classifier_is_fitted_once():
    fits = []

    class Model(shapes.WithConfidences):
        def __init__(self, n_neighbors):
            pass

        def fit(self, X, y):
            fits.append(super().fit(X, y))

        def predict(self, X):
            return super().predict(X)[0]

    bind(Model, find_spec("knn_classifier").interface, Source(""))
    assert len(fits) == 1


def test_a_probe_that_never_ends_is_cut_short(monkeypatch):
    class Model(shapes.Signs):
        def fit(self, X, y):
            while y.min() == 0:
                pass
            super().fit(X, y)

    monkeypatch.setattr(prober, "SECONDS_PER_CALL", 0.2)
    loaded = bind(Model, find_spec("perceptron").interface, Source("")).loaded
    assert ("labels", "-1/+1") in [(one.subject, one.value) for one in loaded.guesses]


def test_a_tree_with_no_depth_meets_conflicting_rows_only_at_edge():
    text = """
class Model(BuildsAnother):
    def build(self, X, y):
        assert len(np.unique(X, axis=0)) == len(np.unique(np.c_[X, y], axis=0))
        return super().build(X, y)
"""
    assert check("decision_tree_classifier", text).verdict == "conforms"
    record = check("decision_tree_classifier", text, level="edge")
    assert "decision_tree_classifier.conflicting-rows" in failed(record), account(record)


def test_a_penalty_that_counts_the_wrong_way_is_not_inverted_twice():
    text = """
class Model(DualWithAVagueCost):
    def __init__(self, lambda_=1.0):
        super().__init__(lambda_)
"""
    record = check("svm", text)
    assert record.verdict == "deviates", account(record)


def test_a_renamed_count_is_confirmed_by_the_embedding_that_is_returned():
    class Model:
        def __init__(self, n_dimensions, perplexity):
            self.k = n_dimensions

        def fit_transform(self, X):
            return X[:, : self.k]

    (guess,) = bind(Model, find_spec("tsne").interface, Source("")).loaded.guesses
    assert (guess.value, guess.confirmed) == ("n_dimensions", True)


def test_a_crash_on_one_probe_leaves_no_doubt_about_a_name():
    text = """
def Model(X, k):
    assert X.shape != (30, 3) or np.linalg.eigvalsh(np.cov(X.T))[1] < 1
    return np.arange(len(X)) % k
"""
    record = check("kmeans", text)
    assert [one.confirmed for one in record.guesses if one.subject == "n_clusters"] == [True]
