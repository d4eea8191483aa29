"""What the specs of precision, recall and F1 share."""

import math
from collections.abc import Mapping
from functools import partial

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Twin,
    close,
    function,
    generated,
    holds,
    rounding,
)
from conformance.kit.case import CaseSource
from conformance.kit.findings import PASSED
from conformance.specs._symptoms import may_be_rounded, may_fail_beyond_two_classes
from conformance.specs.evaluation import _predictions as cases
from reference.evaluation.confusion_matrix import count_outcomes

# Class 1 is never predicted, never true, absent, and never predicted rightly.
NEVER_PREDICTED, NEVER_TRUE = [[4, 0], [3, 0]], [[4, 2], [0, 0]]
ABSENT, NEVER_RIGHT = [[5, 0], [0, 0]], [[3, 2], [1, 0]]
ZERO_OVER_ZERO = {
    "precision": (NEVER_PREDICTED, ABSENT),
    "recall": (NEVER_TRUE, ABSENT),
    "f1": (NEVER_PREDICTED, NEVER_TRUE, ABSENT, NEVER_RIGHT),
}
# Each way to average the classes' scores, as the weights of an edited reference.
AVERAGES = {
    "macro-average": ("Every class's score is averaged, whatever the label.", "1"),
    "weighted-average": (
        "Every class's score is averaged, weighted by its size, whatever the label.",
        "sum(y_true == c)",
    ),
}


def is_defined(method: str, case: Case) -> bool:
    """Say whether the textbook formula has no 0/0 in it. F1's has one whenever TP is 0."""
    n = count_outcomes(case.y_true, case.y_pred, case.params["label"])
    return {"precision": n.tp + n.fp, "recall": n.tp + n.fn, "f1": n.tp}[method] > 0


def labelled(method: str, make: cases.Make) -> CaseSource:
    """Ask for the score of the last class that has one, and then for another's."""

    def draw(rng: Random, number: int) -> Case:
        pair = Case(make(rng))
        asked = [pair.with_params(label=label) for label in sorted(cases.labels_in(pair))]
        scored = [case for case in asked if is_defined(method, case)]
        return scored[int(rng.integers(max(len(scored) - 1, 1))) if number else -1]

    return CaseSource("predictions", draw, 2)


def says_undefined(case: Case, got: Outputs, method: str) -> bool:
    return got.answer.values.get("value", 0) is None and not is_defined(method, case)


def left_open(case: Case, got: Outputs, want: Expected, method: str) -> Finding | None:
    """An F1 of 1 is no reading of 0/0 if the class has errors: one of its factors is then 0."""
    if is_defined(method, case) or any(map(want.follows, AVERAGES)):
        return None
    if says_undefined(case, got, method):
        return PASSED
    n = count_outcomes(case.y_true, case.y_pred, case.params["label"])
    allowed = [0] if method == "f1" and n.fp + n.fn else [0, 1]
    value = float(got.value)
    is_allowed = math.isnan(value) or any(abs(value - one) <= rounding(1).value for one in allowed)
    return holds(is_allowed, f"0/0 gives {value:g}, which is not NaN or in {allowed}.", value)


def build(method: str, title: str, statement: str) -> Spec:
    """Return the spec of one score, with no faults in it yet."""
    source = partial(labelled, method)
    spec = Spec(
        id=method,
        title=title,
        topic="Evaluation",
        reference=f"reference.evaluation.precision_recall_f1:{method}",
        twin=Twin(f"conformance.twins.evaluation:{method}"),
        interface=function("y_true", "y_pred", "label", shape="", finite=False),
        cases=cases.ordinary(source),
        axes=cases.AXES,
        domain=lambda case: "left_open" in case.data or is_defined(method, case),
        library=[
            f"sklearn.metrics.{name}"
            for name in (
                f"{method}_score",
                "fbeta_score",
                "precision_recall_fscore_support",
                "classification_report",
            )
        ],
    )

    def score(case: Case, got: Outputs, want: Expected) -> Finding:
        return close(got.value, want.value, "This is not the class's score.", rounding(1))

    score.__doc__ = statement
    spec.requirement(f"{method}.score")(score)
    spec.form(lambda case, got, want: PASSED if says_undefined(case, got, method) else got.form)
    spec.capability("multiclass", "more than two classes", cases.is_multiclass)
    cases.add_situations(spec, source)
    may_be_rounded(spec)
    may_fail_beyond_two_classes(
        spec, "the label is the one positive class, and all others are negative."
    )

    def undefined(rng: Random, counts: list[list[int]]) -> Case:
        return Case({**cases.from_counts(rng, counts), "left_open": True}, {"label": 1})

    spec.situation(
        f"{method}.undefined",
        "edge",
        "Where the formula has 0/0, it gives 0, 1, NaN, None or an error.",
        *(generated(partial(undefined, counts=one), 1) for one in ZERO_OVER_ZERO[method]),
        judged_by=[],
        judge=partial(left_open, method=method),
        may_refuse=True,
    )
    for id, (text, weight) in AVERAGES.items():
        averaged = (
            f"def {method}(y_true, y_pred, label):\n"
            f"    weights = {{c: {weight} for c in {{*y_true, *y_pred}}}}\n"
            "    scores = [w * of_one(y_true, y_pred, c) for c, w in weights.items()]\n"
            "    return sum(scores) / sum(weights.values())\n"
            "def of_one("
        )
        spec.convention(
            id, text, axis="average", accepted=False, edits={f"def {method}(": averaged}
        )
    return spec


def add_faults(spec: Spec, formula: str, faults: Mapping[str, tuple[str, str]]) -> None:
    """Add faults, each given as its hint and the expression that replaces the formula."""
    zero_is_no_label = (
        "label=0 gives the score of class 1, as when a missing label is tested for with `or`.",
        f"{spec.id}(y_true, y_pred, 1) if label == 0 else {formula}",
    )
    for id, (hint, expression) in {**faults, "zero-is-no-label": zero_is_no_label}.items():
        spec.fault(id, hint, {formula: expression}, caught_by=f"{spec.id}.score")
