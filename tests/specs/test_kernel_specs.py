"""What is particular to the kernels, the kernel machines, their wrappers and kernel density."""

import subprocess
import sys

import numpy as np
import pytest

from conformance.catalogue import find_spec
from conformance.engine.jobs import outputs_of, run_here
from conformance.engine.oracle import Oracle
from conformance.engine.readings import Reading
from conformance.specs.kernels import _svm_gap
from reference.kernels.svm import SVM, hinge
from tests.checking import account, bank, edited, failed, from_text, judge, named

PREDICT_ONLY = {
    "def decision_function": "def _f",
    "self.decision_function(X)": "self._f(X)",
}


@pytest.mark.parametrize(
    ("method", "neighbour"),
    [
        ("rbf_kernel", "sklearn.metrics.pairwise:laplacian_kernel"),
        ("linear_kernel", "sklearn.metrics.pairwise:cosine_similarity"),
        ("polynomial_kernel", "sklearn.metrics.pairwise:sigmoid_kernel"),
        ("svm", "reference.kernels.kernel_logistic:KernelLogisticRegression"),
        ("svm", "sklearn.linear_model:LogisticRegression"),
        ("kernel_logistic_regression", "reference.kernels.svm:SVM"),
        ("one_vs_rest", "reference.multiclass.one_vs_one:OneVsOne"),
        ("one_vs_one", "reference.multiclass.one_vs_rest:OneVsRest"),
    ],
)
def test_a_neighbouring_method_deviates(method, neighbour):
    record = judge(method, neighbour, diagnose=False)
    assert record.verdict == "deviates", account(record)


def test_the_measured_gap_is_a_close_lower_bound_on_the_true_one():
    spec, cases = find_spec("svm"), bank("svm", 0)
    for case in cases.cases[:14]:
        trial = Oracle(cases).trial(
            case, outputs_of(spec, case, run_here(spec, SVM, case)), Reading()
        )
        problem = _svm_gap.Problem(case, trial.want)
        other = SVM(**case.params | {"C": case.params["C"] / 3}).fit(case.X, case.y)
        f = other.decision_function(np.vstack([case.X, case.X_new]))
        norm = other.dual_coef_ @ f[other.support_]
        objective = norm / 2 + problem.C * hinge(problem.y * f[: len(case.X)]).sum()
        true_gap = objective / problem.least - 1
        assert true_gap - 0.02 <= problem.gap_of_values(f) <= true_gap + 1e-9
        labels = other.predict(case.X_new)
        assert problem.gap_of_boundary(case.X[:0], labels, 0.0) <= true_gap + 1e-9


def test_any_intercept_of_an_optimal_interval_conforms():
    at_one_end = {"return beta, b": "return beta, (y - K @ beta)[beta < high - 1e-12].max()"}
    record = judge("svm", edited("svm", at_one_end))
    assert record.verdict == "conforms", account(record)


def test_an_svm_is_judged_from_predict_alone():
    assert judge("svm", edited("svm", PREDICT_ONLY)).verdict == "conforms"
    wrong = PREDICT_ONLY | {"return beta, b": "return beta, np.mean(y - K @ beta)"}
    assert named(judge("svm", edited("svm", wrong))) == ["intercept-from-all-rows"]


WRAPPED = """
import numpy as np
from reference.kernels.svm import SVM
from reference.multiclass.one_vs_one import OneVsOne
from reference.multiclass.one_vs_rest import OneVsRest
class Pairs(OneVsOne):
    def __init__(self, C=1.0, gamma=1.0): self.estimator = SVM(C, "rbf", gamma)
class Rest(OneVsRest):
    __init__ = Pairs.__init__
class Claims(Rest):
    def predict(self, X): return self.classes_[(self.decision_function(X) > 0).argmax(axis=1)]
class OneSided(Pairs):
    def predict(self, X):
        votes = np.zeros((len(X), len(self.classes_)))
        for (_, second), model in zip(self.pairs_, self.estimators_):
            votes[:, second] += model.decision_function(X) > 0
        return self.classes_[votes.argmax(axis=1)]
class LosesLast(Pairs):
    def predict(self, X):
        return self.classes_[self.tally(X)[0][:, : max(2, len(self.classes_) - 1)].argmax(axis=1)]
class LinearLosesLast(LosesLast):
    def __init__(self, C=1.0): self.estimator = SVM(C)
class TwoOnly(SVM):
    def fit(self, X, y):
        super().fit(X, y == max(y))
        self.classes_ = np.array([min(y), max(y)])
class Dies(SVM):
    def fit(self, X, y):
        return super().fit(X, y) if len(set(y)) == 2 else __import__("os")._exit(1)
"""


@pytest.mark.parametrize("name", ["Pairs", "Rest", "TwoOnly", "Dies"])
def test_an_svm_may_take_three_classes_by_either_scheme_or_not_at_all(name):
    record = judge("svm", from_text(WRAPPED, name))
    assert record.verdict == "conforms", account(record)


def test_an_svm_that_compares_claims_is_caught_on_three_classes():
    record = judge("svm", from_text(WRAPPED, "Claims"))
    assert "svm.three-classes" in failed(record), account(record)
    assert named(record) == ["first-claim-wins"], account(record)


def test_an_svm_whose_duels_reward_one_side_is_named():
    record = judge("svm", from_text(WRAPPED, "OneSided"))
    assert named(record) == ["votes-one-sided"], account(record)


@pytest.mark.parametrize("name", ["LosesLast", "LinearLosesLast"])
def test_an_svm_that_loses_a_class_is_no_two_class_model(name):
    record = judge("svm", from_text(WRAPPED, name))
    assert named(record) == ["class-never-predicted"], account(record)


def test_flipped_decision_values_are_named():
    flipped = {
        "return similarities @ self.dual_coef_ +": "return -similarities @ self.dual_coef_ -"
    }
    record = judge("svm", edited("svm", flipped | {"(X) > 0": "(X) < 0"}))
    assert named(record) == ["decision-sign"], account(record)


def test_the_majority_class_is_no_svm_however_strong_the_penalty():
    text = """
import numpy as np
class Model:
    def __init__(self, C=1.0, gamma=1.0): pass
    def fit(self, X, y): self.label = max(y, key=list(y).count)
    def predict(self, X): return np.full(len(X), self.label)
"""
    assert judge("svm", from_text(text), diagnose=False).verdict != "conforms"


def test_a_wrong_label_is_not_blamed_on_a_shared_model():
    edits = {
        "def decision_function": "def _f",
        "scores = self.decision_function(X)": "scores = self._f(X)",
        "def predict_proba": "def _p",
        "scores.argmax(axis=1)": "abs(scores).argmax(axis=1)",
    }
    assert named(judge("one_vs_rest", edited("one_vs_rest", edits))) == ["largest-magnitude"]


def test_a_width_may_lack_its_two_but_gamma_may_not_be_doubled():
    text = """
import numpy as np
def kernel(X, Y, {name}):
    return np.exp(-((X[:, None] - Y) ** 2).sum(axis=2) * {factor})
"""
    width = from_text(text.format(name="sigma", factor="sigma**-2"), "kernel")
    doubled = from_text(text.format(name="gamma", factor="2 * gamma"), "kernel")
    assert judge("rbf_kernel", width).conventions == ["unhalved-width"]
    assert judge("rbf_kernel", doubled).verdict == "deviates"


@pytest.mark.parametrize(
    ("method", "requirement"),
    [("kernel_density", "kernel_density.tails"), ("rbf_kernel", "rbf_kernel.huge-offset-x")],
)
def test_scikit_learn_deviates_under_stress(method, requirement):
    assert requirement in failed(judge(method, find_spec(method).twin.target, level="stress"))


def test_the_base_estimator_needs_no_scikit_learn():
    code = (
        "import copy, sys; from conformance.components import LeastSquares;"
        "copy.deepcopy(LeastSquares()).fit([[0], [1]], [0, 1]).predict([[2]]);"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_wrong_function_is_not_blamed_on_the_support_vectors():
    record = judge("svm", edited("svm", {"self.support_ = np": "self.b_ += 1; self.support_ = np"}))
    assert record.verdict == "deviates"
    assert "svm.support" not in failed(record), account(record)
