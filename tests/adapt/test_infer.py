"""The method is inferred where that is clear, and only there."""

import inspect

import pytest

from conformance.catalogue import find_spec, method_ids
from conformance.engine.infer import infer_method
from conformance.errors import UsageError
from conformance.messages import Source
from tests.adapt import shapes
from tests.checking import from_text, launcher

PRELUDE = inspect.getsource(shapes)


def infer(symbol, text):
    return infer_method(from_text(PRELUDE + text, symbol), launcher()).id


@pytest.mark.parametrize("method", method_ids())
def test_references_and_twins_are_known(method):
    spec = find_spec(method)
    assert infer_method(Source(spec.reference), launcher()) is spec
    if spec.twin:
        # Two methods may share a twin.
        found = infer_method(Source(spec.twin.target), launcher(with_twins=True))
        assert found.twin.target == spec.twin.target


@pytest.mark.parametrize(
    ("symbol", "text", "method"),
    [
        ("MyKMeans2", "MyKMeans2 = PredictClusters", "kmeans"),
        ("calculate_entropy", "calculate_entropy = of_a_list", "entropy"),
        ("LDA", "LDA = ScoresInRows", "fisher_discriminant"),
        ("LDA", "LDA = Signs", "lda"),
        ("KNN", "KNN = WithConfidences", "knn_classifier"),
        (
            "KNN",
            "def KNN(X_test, X_train, y_train, k):\n"
            "    return _votes(X_train, y_train, X_test, k) @ np.unique(y_train)",
            "knn_regressor",
        ),
        (
            "Model",
            "class Model:\n    def __init__(self, eps, min_samples): ...\n"
            "    def fit(self, X): self.labels_ = X",
            "dbscan",
        ),
    ],
)
def test_a_clear_case_is_inferred(symbol, text, method):
    assert infer(symbol, text) == method


@pytest.mark.parametrize(
    ("symbol", "text", "likely"),
    [
        ("Model", "class Model(Renamed):\n    def __init__(self, alpha): ...", "lasso, ridge"),
        ("KernelPCA", "class KernelPCA(ScoresInRows): ...", "pca"),
        ("KMedoids", "class KMedoids(PredictClusters): ...", "kmeans"),
    ],
)
def test_otherwise_the_likely_ones_are_listed(symbol, text, likely):
    with pytest.raises(UsageError, match=f"give --method; the likely ones are .*{likely}"):
        infer(symbol, text)
