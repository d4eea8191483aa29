"""The mistakes that people make in an SVM."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Spec, Trial
from conformance.specs.kernels import _machines as machines
from conformance.specs.kernels import _svm_classes as several
from conformance.specs.kernels._svm_gap import GAP, Problem, signed

SOLVED = "return beta, b"
DECISION = "similarities @ self.dual_coef_ + self.b_"
FAULTS = [
    (
        "intercept-from-all-support-vectors",
        "b is averaged over all the support vectors. Only those with α < C lie on the margin.",
        {SOLVED: "return beta, np.mean((y - K @ beta)[beta != 0])"},
    ),
    (
        "intercept-from-all-rows",
        "b is averaged over all the rows. Only those with 0 < α < C lie on the margin.",
        {SOLVED: "return beta, np.mean(y - K @ beta)"},
    ),
    (
        "intercept-from-first-support-vector",
        "b comes from the first support vector, which lies on the margin only if its α < C.",
        {SOLVED: "return beta, (y - K @ beta)[beta != 0][0]"},
    ),
    (
        "intercept-from-extreme-rows",
        "b is set midway between the classes' extreme rows, which is right only for a hard margin.",
        {SOLVED: "return beta, -((K @ beta)[y > 0].min() + (K @ beta)[y < 0].max()) / 2"},
    ),
    (
        "intercept-sign",
        "The intercept enters the decision value with the wrong sign.",
        {DECISION: f"{DECISION} - 2 * self.intercept_"},
    ),
    (
        "intercept-not-used",
        "The decision value leaves out the intercept.",
        {DECISION: f"{DECISION} - self.intercept_"},
    ),
    (
        "labels-left-out-of-sum",
        "The decision value sums α·k(xᵢ, x), where it should sum α·y·k(xᵢ, x).",
        {
            DECISION: "self.kernel(np.asarray(X), self.support_vectors_) @ abs(self.dual_coef_) + self.intercept_"
        },
    ),
    (
        "bounded-support-vectors-dropped",
        "Support vectors with α = C are left out of the decision value. They count too.",
        {
            DECISION: "self.kernel(np.asarray(X), self.support_vectors_) @ (self.dual_coef_ * "
            "(abs(self.dual_coef_) < self.C * (1 - 1e-9))) + self.intercept_"
        },
    ),
    (
        "linear-prediction",
        "Predictions use w = Σ α·y·x whatever the kernel, which is right only for the linear one.",
        {DECISION: "np.asarray(X) @ (self.dual_coef_ @ self.support_vectors_) + self.intercept_"},
    ),
    (
        "negative-multipliers",
        "The multipliers may fall below 0, so rows beyond the margin pull on the boundary too.",
        {"0.0, -C), np.where(y < 0, 0.0,": "-C, -C), np.where(y < 0, C,"},
    ),
]


def first_claim_wins(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(several.is_multiclass(one.case) and several.is_first_claim(*one) for one in failed)


def votes_one_sided(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(several.is_multiclass(one.case) for one in failed) and any(
        all(several.is_one_sided_vote(*one, side) for one in failed) for side in (np.tril, np.triu)
    )


def class_never_predicted(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return any(
        all(end(one.case.y) not in one.got.winners for one in failed) for end in (np.min, np.max)
    )


def decision_sign(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(
        Problem(case, want).gap_of_values(-signed(got.fitted, got.decisions)) <= GAP.value
        for case, got, want in failed
    )


def intercept_misplaced(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Each function differs from the optimum by a constant that is far more than its noise."""
    changes = [
        signed(got.fitted, got.decisions) - Problem(case, want).f for case, got, want in failed
    ]
    return all(one.std() < min(0.02, 0.2 * abs(one.mean())) for one in changes)


def add_faults(spec: Spec) -> None:
    machines.kernel_faults(spec, "svm.optimal")
    for id, hint, edits in FAULTS:
        spec.fault(id, hint, edits, caught_by="svm.optimal")
    spec.symptom(
        "first-claim-wins",
        "With three classes the models' yes-or-no answers are compared, not their decision values, "
        "so the first class wins where none or several say yes.",
    )(first_claim_wins)
    spec.symptom(
        "votes-one-sided",
        "In one-vs-one, only one class of each pair can get its vote: when that class loses, the "
        "vote must go to the other.",
    )(votes_one_sided)
    spec.symptom(
        "class-never-predicted",
        "With more than two classes, the first or the last is never predicted: check the loops' ends.",
    )(class_never_predicted)
    spec.symptom(
        "decision-sign",
        "The decision values have the wrong sign: they should be positive for the larger label.",
    )(decision_sign)
    spec.symptom(
        "intercept-misplaced",
        "w is right, but b is not. It should give y·f(x) = 1 on the rows with 0 < α < C.",
        any_reading=True,
    )(intercept_misplaced)
