"""What is particular to the specs of densities, discriminants and the mixture."""

import pytest

from conformance.messages import Source
from tests.checking import account, edited, failed, from_text, judge, named

LDA, QDA = "reference.discriminants.lda:LDA", "reference.discriminants.qda:QDA"
NO_PROBABILITIES = {"    def estimate(": "    predict_proba = None\n\n    def estimate("}
ATTRIBUTES_ONLY = {
    "    def _e_step(": "    predict = predict_proba = score_samples = None\n\n    def _e_step("
}

K_MEANS_AS_MIXTURE = """
import numpy as np
from reference.clustering.kmeans import KMeans

class Model:
    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        labels = KMeans(self.k, random_state=0).fit(X).labels_
        groups = [X[labels == j] for j in range(self.k)]
        self.weights_ = [len(rows) / len(X) for rows in groups]
        self.means_ = [rows.mean(axis=0) for rows in groups]
        self.covariances_ = [np.atleast_2d(np.cov(rows.T, ddof=0)) for rows in groups]
"""


@pytest.mark.parametrize(
    ("method", "target", "diagnosis"),
    [
        ("qda", LDA, "shared-covariance"),
        ("lda", QDA, "covariance-per-class"),
        ("qda", "sklearn.naive_bayes:GaussianNB", "correlations-ignored"),
        ("fisher_discriminant", "sklearn.decomposition:PCA", "principal-components"),
    ],
)
def test_a_neighbouring_method_is_named(method, target, diagnosis):
    record = judge(method, target)
    assert (record.verdict, named(record)) == ("deviates", [diagnosis]), account(record)


def test_logistic_regression_is_not_lda():
    assert judge("lda", "sklearn.linear_model:LogisticRegression").verdict == "deviates"


def test_k_means_is_not_a_mixture():
    record = judge("gaussian_mixture", from_text(K_MEANS_AS_MIXTURE))
    assert failed(record) == {"gaussian_mixture.fixed-point"}, account(record)


@pytest.mark.parametrize(
    ("method", "edits", "diagnosis"),
    [
        ("lda", {", weights=sizes": ""}, "covariances-not-weighted"),
        ("qda", {"0.5 * log_det": "0.25 * log_det"}, "determinant-halved-twice"),
    ],
)
def test_a_fault_is_named_from_predict_alone(method, edits, diagnosis):
    record = judge(method, edited(method, edits | NO_PROBABILITIES))
    assert f"{method}.boundary" in failed(record), account(record)
    assert named(record) == [diagnosis]


def test_a_large_ridge_is_named_and_can_be_accepted():
    source = Source(QDA, settings={"ridge": 0.01})
    assert named(judge("qda", source)) == ["ridge"]
    assert judge("qda", source, accept=["ridge"]).verdict == "conforms"


def test_predict_must_follow_predict_proba():
    own_rule = "    def predict(self, X):\n"
    own_rule += "        return self.classes_[(self.predict_proba(X) / self.priors_).argmax(1)]\n"
    record = judge("lda", edited("lda", {"    def estimate(": f"{own_rule}    def estimate("}))
    assert named(record) == ["predict-disagrees"], account(record)


@pytest.mark.parametrize(
    ("edits", "requirement"),
    [
        ({"axes[:, ::-1]": "axes"}, "axes"),
        ({"self.mean_) @": "np.mean(X, axis=0)) @"}, "linear"),
        ({"k = most if self.n_components is None else self.n_components": "k = most"}, "count"),
    ],
)
def test_each_requirement_of_fisher_can_fail(edits, requirement):
    record = judge("fisher_discriminant", edited("fisher_discriminant", edits))
    assert f"fisher_discriminant.{requirement}" in failed(record), account(record)


@pytest.mark.parametrize(
    ("edits", "diagnosis"),
    [
        ({"abs(log_likelihood - previous)": "previous - log_likelihood"}, "stops-early"),
        ({"range(self.max_iter)": "range(300)"}, "steps"),
        ({"), centres, ": "), centres * 0 + X.mean(axis=0), "}, "distinct"),
        (
            {"self._e_step(X)[1]": "self._e_step(X)[1] + np.log(self.predict_proba(X).max(1))"},
            "density",
        ),
        (
            {"self.predict_proba(X).argmax": "(self.predict_proba(X) / self.weights_).argmax"},
            "predict",
        ),
        ({"np.log(mixture.weights) + ": "", **ATTRIBUTES_ONLY}, "weights-not-in-e-step"),
    ],
)
def test_a_mixtures_mistake_is_named(edits, diagnosis):
    record = judge("gaussian_mixture", edited("gaussian_mixture", edits))
    assert (record.verdict, named(record)) == ("deviates", [diagnosis]), account(record)


def test_weights_that_are_counts_are_not_a_mixture():
    record = judge("gaussian_mixture", edited("gaussian_mixture", {"counts / len(X)": "counts"}))
    assert "gaussian_mixture.parameters" in failed(record), account(record)


@pytest.mark.parametrize(("components", "verdict"), [(3, "conforms"), (1, "deviates")])
def test_a_singular_covariance_is_excused_only_where_em_can_collapse(components, verdict):
    start = "        mixture, previous ="
    collapse = f"        np.linalg.inv([[self.n_components - {components}]])\n{start}"
    assert (
        judge("gaussian_mixture", edited("gaussian_mixture", {start: collapse})).verdict == verdict
    )


@pytest.mark.parametrize(
    ("method", "twin", "requirement"),
    [
        ("qda", "sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis", "small-variances"),
        ("gaussian_mixture", "sklearn.mixture:GaussianMixture", "tiny-scale-x"),
        ("gaussian_mixture", "sklearn.mixture:GaussianMixture", "integer-queries"),
    ],
)
def test_stress_finds_scikit_learns_faults(method, twin, requirement):
    record = judge(method, twin, level="stress")
    assert f"{method}.{requirement}" in failed(record), account(record)


def test_raw_moments_are_right_except_under_stress():
    source = edited(
        "covariance_matrix", {"scatter / len(X)": "X.T @ X / len(X) - np.outer(*[X.mean(0)] * 2)"}
    )
    assert failed(judge("covariance_matrix", source, level="stress")) == {
        "covariance_matrix.huge-offset-x"
    }
