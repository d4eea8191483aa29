"""The right ways to lay out a logistic model: its intercept, and its scores for many classes."""

from conformance.kit import Case, Spec
from conformance.specs.linear import _penalty as penalty

PENALISED = "penalised = to_original[:-1]"
SCORES = "1 if T.shape[1] == 2 else T.shape[1]"
RESULT = "return np.exp(log_probabilities(scores))"
PINNED = {
    SCORES: "T.shape[1] - 1",
    "if scores.shape[1] == 1:": "if True:",
    "np.zeros_like(scores)": "0 * scores[:, :1]",
}


def is_binary(case: Case) -> bool:
    return not is_multiclass(case)


def is_multiclass(case: Case) -> bool:
    return case.n_classes > 2


def add_model_conventions(spec: Spec) -> None:
    for id, text, edit in [
        ("penalised-intercept", penalty.PENALISED_INTERCEPT, "to_original"),
        ("standardised-penalty", penalty.STANDARDISED_PENALTY, "np.eye(A.shape[1])[:-1]"),
        (
            "standardised-with-intercept",
            "The penalty falls on the weights and the intercept of standardised features.",
            "np.eye(A.shape[1])",
        ),
    ]:
        spec.convention(id, text, axis="design", edits={PENALISED: f"penalised = {edit}"})
    spec.convention(
        "no-intercept",
        penalty.NO_INTERCEPT,
        axis="design",
        accepted=False,
        edits={
            "= X.mean(axis=0), np.where": "= 0 * X[0], np.where",
            "np.ones(len(X))]": "np.zeros(len(X))]",
        },
    )

    spec.convention(
        "one-vs-rest",
        "Each class has a two-class model against the rest, and their probabilities are normalised.",
        axis="classes",
        where=is_multiclass,
        edits={
            "w, b = fit_logistic(X, T, self.C, self.solver)": "w, b = map(np.hstack, zip(*(fit_logistic(X, np.c_[1 - t, t], self.C) for t in T.T)))",
            RESULT: "return np.exp(log_probabilities(-np.logaddexp(0, -scores)))",
        },
    )
    spec.convention(
        "two-scores",
        "Two classes get a score each, as more do, which halves the penalty on their difference.",
        axis="classes",
        where=is_binary,
        edits={SCORES: "T.shape[1]"},
    )
    spec.convention(
        "first-class-pinned",
        "The first class's score is held at 0.",
        axis="classes",
        where=is_multiclass,
        edits=PINNED,
    )
    spec.convention(
        "last-class-pinned",
        "The last class's score is held at 0.",
        axis="classes",
        where=is_multiclass,
        edits={
            **PINNED,
            "np.eye(len(self.classes_))[index]": "np.eye(len(self.classes_))[index, :: -1 if index.max() > 1 else 1]",
            RESULT: f"{RESULT}[:, :: -1 if len(self.classes_) > 2 else 1]",
        },
    )
