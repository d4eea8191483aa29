"""The perceptron: on separable data any separating hyperplane is right."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from conformance.kit import (
    EXACT,
    Budget,
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Spec,
    Tolerance,
    Trial,
    Twin,
    at_most,
    attribute,
    call,
    example,
    generated,
    picks_the_best,
    rounding,
    twists,
    worst,
)
from conformance.kit.observations import PREDICTED_LABELS, may_be_binary
from conformance.specs.linear import _perceptron_cases as cases
from conformance.specs.linear._boundary import SEGMENT_AXES, boundary, crossings
from conformance.specs.linear._penalty import NO_INTERCEPT
from reference.arrays import Array

spec = Spec(
    id="perceptron",
    title="Perceptron",
    topic="Named: perceptron",
    reference="reference.linear.perceptron:Perceptron",
    twin=Twin("sklearn.linear_model:Perceptron", {"tol": None, "shuffle": False, "max_iter": 200}),
    interface=Interface(
        "classifier",
        ("X", "y"),
        {
            "labels": PREDICTED_LABELS,
            "fitted": call("predict", "X", shape="n", holds="labels"),
            "boundary": boundary(),
            "coef": attribute("coef_", optional=True),
            "intercept": attribute("intercept_", optional=True),
        },
    ),
    cases=[
        generated(cases.two_sides, 9),
        generated(cases.about_the_origin, 3),
        generated(partial(cases.corners, count=3), 2),
        generated(partial(cases.corners, count=4), 1),
        example("iris", cases.setosa),
    ],
    axes=SEGMENT_AXES,
    domain=lambda case: all(map(cases.is_quickly_separated, case.runs)),
    budget=Budget(
        iterations=(1_000, 10_000), steps=(1.0,), tolerances=(1e-12, None), is_enough=True
    ),
    library=(
        "sklearn.linear_model.Perceptron",
        "sklearn.linear_model.SGDClassifier",
        "sklearn.linear_model.LogisticRegression",
        "sklearn.svm",
    ),
)


def off_plane(points: Array, through_origin: bool) -> float:
    """Return the root-mean-square distance of the points from the plane that fits them best."""
    moved = points if through_origin else points - points.mean(axis=0)
    return float(np.linalg.svd(moved, compute_uv=False)[-1] / np.sqrt(len(points)))


def plane_slack(case: Case) -> Tolerance:
    return Tolerance(1e-4 * case.X.std(), "bisection and single precision place a point this well")


def mistakes(case: Case, got: Outputs) -> int:
    """Count the misclassified rows.

    Among whole numbers a row can end on the boundary itself, where rounding decides its side.
    """
    wrong = case.X[got.fitted != case.y]
    if case.X.dtype.kind != "i" or len(points := crossings(got)) <= case.X.shape[1]:
        return len(wrong)
    distances = [off_plane(np.vstack([points, row]), through_origin=False) for row in wrong]
    return sum(one > plane_slack(case).value for one in distances)


@spec.requirement("perceptron.separates", converges=True)
def separates(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """On separable data it ends with no training mistake."""
    if want.follows("no-intercept") and not case.through_origin:
        return None
    message = "Some training rows are misclassified."
    return worst(
        *(
            at_most(mistakes(run, one), EXACT, message, one.fitted, run.y)
            for run, one in zip(case.runs, (got, *got.reruns), strict=True)
        )
    )


@spec.requirement("perceptron.hyperplane")
def hyperplane(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The boundary between two classes is a hyperplane."""
    points = crossings(got)
    if case.n_classes > 2 or len(points) <= case.X.shape[1]:
        return None
    distance = off_plane(points, through_origin=want.follows("no-intercept"))
    return at_most(
        distance,
        plane_slack(case),
        "The points where the prediction changes are not on one hyperplane.",
        points,
    )


@spec.requirement("perceptron.attributes", alone="coef_ and intercept_ are not what predict uses.")
def attributes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """coef_ and intercept_ give the predictions."""
    classes, count, d = case.classes, got.intercept.size, case.X.shape[1]
    # With more classes, a row might belong to a pair of them.
    if len(classes) > 2 or count not in (1, 2) or got.coef.size != count * d:
        return None
    points, labels = np.vstack([case.X_new, case.X]), np.r_[got.labels, got.fitted]
    message = "A label is not on the side that coef_ and intercept_ put it."
    findings = []
    # Two classes may have a score each, with the weights in rows or in columns.
    for W in (got.coef.reshape(count, d).T, got.coef.reshape(d, count)):
        scores = points @ W + got.intercept.ravel()
        scores = np.c_[0 * scores, scores] if count == 1 else scores
        findings.append(
            picks_the_best(labels, scores, classes, rounding(abs(scores).max()), message)
        )
    return min(findings, key=lambda one: one.excess)


may_be_binary(spec)
spec.caveat("Any separating hyperplane passes: the update rule itself is not observed.")
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_QUERY, count=1)
spec.twist(twists.REFIT, twists.OTHER_LABELS, count=3)
spec.twist(twists.integers(("X", "X_new"), scale=2), of=[generated(cases.two_sides, 1)])
spec.situation(
    "perceptron.row-order",
    "edge",
    "It separates the classes in whatever order the rows come.",
    generated(cases.in_many_orders, 2),
    judged_by=["perceptron.separates"],
)
spec.situation(
    "perceptron.lone-row",
    "edge",
    "It separates a class of one row, whether that comes first or last.",
    generated(cases.lone_row, 3),
    judged_by=["perceptron.separates"],
)
spec.situation(
    "perceptron.wide-class",
    "edge",
    "It separates three classes of which one stretches past the others.",
    example("wide-class", cases.wide_class),
    judged_by=["perceptron.separates"],
)
spec.situation(
    "perceptron.exact-tie",
    "edge",
    "Training and predict agree on the class of a score of exactly 0.",
    example("exact-tie", cases.exact_tie),
    judged_by=["perceptron.separates"],
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), count=1, judged_by=["perceptron.separates"])

SPREAD = "X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)"
RAW = {SPREAD: "np.zeros(X.shape[1]), 1"}
spec.convention("no-intercept", NO_INTERCEPT, accepted=False, edits={**RAW, "x, b + t": "x, b"})

MISTAKE = "if t * (w @ x + b) <= 0:"
for id, hint, edits in [
    (
        "never-starts",
        "It never moves from w = 0: a score of exactly 0 must count as a mistake.",
        {MISTAKE: "if t * (w @ x + b) < 0:"},
    ),
    ("one-pass", "It makes only one pass over the rows.", {"range(max_iter)": "range(1)"}),
    (
        "stops-at-first-mistake-free-row",
        "A pass counts as free of mistakes if its last row is right.",
        {MISTAKE: f"mistakes = 0\n            {MISTAKE}"},
    ),
    (
        "mistakes-cancel",
        "Training stops when the signed errors add up to zero, not when there are none.",
        {"mistakes += 1": "mistakes += t"},
    ),
    (
        "intercept-not-used",
        "The intercept is learnt, but left out when predicting.",
        {" @ self.coef_.T + self.intercept_": " @ self.coef_.T"},
    ),
    (
        "threshold-at-half",
        "predict compares the score with 0.5, while training compares it with 0.",
        {"scores[:, 0] > 0,": "scores[:, 0] > 0.5,"},
    ),
]:
    # With no queries, the few training labels could match a mistake by chance.
    spec.fault(
        id,
        hint,
        {**RAW, **edits},
        caught_by="perceptron.separates",
        where=lambda case: "X_new" in case.data,
    )


def weights_alone_separate(trial: Trial) -> bool:
    """Say whether some intercept would make the boundary's normal a perfect classifier."""
    case, points = trial.case, crossings(trial.got)
    normal = np.linalg.svd(points - points.mean(axis=0))[2][-1]
    first, second = (case.X[case.y == label] @ normal for label in case.classes)
    return bool(first.max() < second.min() or second.max() < first.min())


@spec.symptom("classes-swapped", "Every prediction is the other class: a sign is reversed.")
def classes_swapped(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    binary = [one for one in (*failed, *passed) if one.case.n_classes == 2]
    return len(binary) > 3 and all((one.got.fitted == 1 - one.case.y).all() for one in binary)


@spec.symptom(
    "threshold-misplaced",
    "The weights separate the classes, but predict puts the threshold elsewhere: check the intercept and what the score is compared with.",
)
def threshold_misplaced(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    binary = [
        one for one in failed if one.case.n_classes == 2 and (one.got.fitted != one.case.y).any()
    ]
    seen = [one for one in binary if len(crossings(one.got)) > one.case.X.shape[1]]
    return len(seen) > 3 and all(map(weights_alone_separate, seen))


@spec.symptom(
    "tie-rules-differ",
    "Training takes a score of exactly 0 as right for one class, and predict gives it to the other.",
)
def tie_rules_differ(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(
        one.case.situation == "perceptron.exact-tie" and one.got.fitted.size for one in failed
    )
