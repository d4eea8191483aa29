"""The mistakes that people make in logistic regression."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.kit import Case, Outputs, Spec, Trial
from conformance.specs._log_odds import add_log_odds_symptoms
from conformance.specs.linear._boundary import crossings
from conformance.specs.linear._cut_short import add_cut_short_symptom, descent_path
from conformance.specs.linear._logistic_models import is_binary
from reference.arrays import Array
from reference.linear.logistic import log_probabilities
from reference.linear.sigmoid import sigmoid

ERRORS = "errors = P - self.T"
PENALTY = "[:, -W.shape[1] :] + self.R @ W"
SCORES = "as_queries(self, X) @ self.coef_.T + self.intercept_"
# Newton's method has the right Hessian only for the right gradient, so it needs more steps.
PATIENT = {
    "newton(loss, start) if": "patient(loss, start) if",
    "def fit_logistic(": """def patient(loss, W):
    inverse = np.linalg.pinv(loss.hessian(W))
    for _ in range(400):
        W = W - (step := inverse @ loss.gradient(W).ravel()).reshape(W.shape)
        if not abs(step).max() > 1e-5:
            break
    return W


def fit_logistic(""",
    "if np.isinf(C):": "if False:",
}


def _predicts_by(rule: Callable[[Array], Array], trials: Sequence[Trial]) -> bool:
    """Say whether a rule on its own probabilities, and not the right one, gives its labels."""
    binary = [one for one in trials if is_binary(one.case)]
    P = np.vstack([one.got.probabilities for one in binary])
    is_larger = np.concatenate([one.got.labels == one.case.y.max() for one in binary])
    clear = np.abs(P[:, 1] - P[:, 0]) > 1e-3
    wrong = clear & (is_larger != (P[:, 1] > P[:, 0]))
    return bool(wrong.any() and (is_larger == rule(P))[clear].all())


def _has_set_penalty(case: Case) -> bool:
    """A penalty that is only estimated can bend a mistake in it to fit something else."""
    return is_binary(case) and bool(np.isfinite(case.params["C"]))


def _log_loss_path(case: Case, ref: Any) -> Array:
    def slopes(scores: Array) -> tuple[Array, Array]:
        p = sigmoid(scores)
        return p - (case.y == case.y.max()), p * (1 - p)

    return descent_path(case, slopes, l2=1 / case.params["C"])


def _distances(trial: Trial, lines: Array) -> Array:
    case, got, _ = trial
    w, b = lines[:, :-1].T, lines[:, -1]
    if got.has("probabilities"):
        return np.linalg.norm(sigmoid(case.X_new @ w + b) - got.probabilities[:, 1:], axis=0)
    return np.linalg.norm(crossings(got) @ w + b, axis=0) / np.linalg.norm(w, axis=0)


def add_faults(spec: Spec) -> None:
    """Add the catalogue. Mistakes in training are matched on two classes, where all agree on the model."""
    for id, hint, edits in [
        (
            "squared-error-gradient",
            "The gradient has an extra factor p(1 − p), so it minimises squared error, not log loss.",
            {ERRORS: f"{ERRORS}; errors *= P * (1 - P)"},
        ),
        (
            "no-sigmoid-in-training",
            "The errors are taken from the linear scores, with no sigmoid, which is least squares.",
            {
                ERRORS: "errors = (self.A @ W - self.T[:, -W.shape[1] :])",
                "loss.hessian(W))": "4 * loss.hessian(W))",
            },
        ),
        (
            "penalty-sign",
            "The penalty enters the gradient with the wrong sign, so it makes the weights larger.",
            {PENALTY: "[:, -W.shape[1] :] - self.R @ W"},
        ),
    ]:
        spec.fault(
            id, hint, {**PATIENT, **edits}, caught_by="logistic_regression.optimum", where=is_binary
        )
    for id, hint, edits in [
        (
            "one-newton-step",
            "It stops after one Newton step.",
            {"newton(loss, start) if": "newton(loss, start, 1) if"},
        ),
        (
            "two-newton-steps",
            "It stops after two Newton steps.",
            {"newton(loss, start) if": "newton(loss, start, 2) if"},
        ),
        (
            "intercept-not-used",
            "The intercept is fitted, but left out when predicting.",
            {SCORES: "as_queries(self, X) @ self.coef_.T"},
        ),
        (
            "intercept-sign",
            "The intercept is subtracted when predicting, but added in training.",
            {SCORES: "as_queries(self, X) @ self.coef_.T - self.intercept_"},
        ),
        (
            "classes-swapped",
            "The probabilities come in the wrong order: each is that of the other class.",
            {SCORES: f"-({SCORES})"},
        ),
        (
            "queries-standardised-anew",
            "New points are standardised with their own mean and spread, not the training data's.",
            {
                "self.n_features_in_ = w.T, b, X.shape[1]": "self.n_features_in_ = w.T, b, X.shape[1]; self.X = X",
                SCORES: "((X - np.mean(X, 0)) / (np.std(X, 0) + 1e-12) * self.X.std(0) + self.X.mean(0)) @ self.coef_.T + self.intercept_",
            },
        ),
        (
            "scaling-not-undone",
            "The weights are fitted to standardised features, but applied to raw ones.",
            {"    W = to_original @ W\n": ""},
        ),
        (
            "centring-not-undone",
            "The intercept is fitted to centred features, but applied to raw ones: subtract mean(X)·w.",
            {"W = to_original @ W": "W = np.diag(to_original)[:, None] * W"},
        ),
    ]:
        spec.fault(id, hint, edits, caught_by="logistic_regression.optimum", where=is_binary)
    for id, hint, edits in [
        (
            "penalty-squared",
            "The penalty's strength is squared.",
            {"penalised / C)": "penalised / C**2)"},
        ),
        (
            "first-weight-unpenalised",
            "The first feature's weight is left out of the penalty, as if it were the intercept.",
            {"    loss = LogLoss(": "    penalised = penalised[1:]\n    loss = LogLoss("},
        ),
        (
            "last-weight-unpenalised",
            "The last feature's weight is left out of the penalty, as if it were the intercept.",
            {
                "    loss = LogLoss(": "    penalised = np.delete(penalised, X.shape[1] - 1, 0)\n    loss = LogLoss("
            },
        ),
    ]:
        spec.fault(id, hint, edits, caught_by="logistic_regression.optimum", where=_has_set_penalty)

    @spec.symptom(
        "threshold-on-log-odds",
        "predict compares the log-odds with 0.5, where it should compare them with 0.",
    )
    def threshold_on_log_odds(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        return _predicts_by(lambda P: P[:, 1] > np.exp(0.5) * P[:, 0], [*failed, *passed])

    @spec.symptom(
        "least-probable-class",
        "predict gives the class that predict_proba finds less probable. The columns should "
        "follow the sorted labels, and predict should take the larger.",
    )
    def least_probable_class(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        return _predicts_by(lambda P: P[:, 1] < P[:, 0], [*failed, *passed])

    @spec.symptom(
        "rows-not-normalised",
        "With more than two classes, each row of probabilities still has to be divided by its sum.",
    )
    def rows_not_normalised(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        return any(is_binary(one.case) for one in passed) and all(
            not is_binary(one.case) and abs(one.got.probabilities.sum(axis=1) - 1).max() > 0.01
            for one in failed
        )

    add_cut_short_symptom(spec, _log_loss_path, _distances, is_binary)
    add_log_odds_symptoms(spec, "the intercept")

    @spec.symptom(
        "softmax-of-sigmoids",
        "With more than two classes, the softmax is applied to the sigmoids of the scores. Apply "
        "it to the scores themselves, or for one-vs-rest divide the sigmoids by their sum.",
    )
    def softmax_of_sigmoids(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        def implied(case: Case, got: Outputs) -> Array:
            return np.exp(log_probabilities(sigmoid(case.X_new @ got.coef.T + got.intercept)))

        return not any(is_binary(one.case) for one in failed) and all(
            np.allclose(got.probabilities, implied(case, got), atol=1e-5) for case, got, _ in failed
        )
