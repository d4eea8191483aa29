"""The perceptron: on separable data any separating hyperplane is right."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from conformance.kit import (
    EXACT,
    Budget,
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Random,
    Spec,
    Tolerance,
    Trial,
    Twin,
    at_most,
    attribute,
    call,
    data,
    example,
    generated,
    picks_the_best,
    rounding,
    twists,
    worst,
)
from conformance.kit.observations import PREDICTED_LABELS, may_be_binary
from conformance.specs.linear._boundary import SEGMENT_AXES, boundary, crossings, with_segments
from conformance.specs.linear._penalty import NO_INTERCEPT
from reference.arrays import Array
from reference.linear.perceptron import Perceptron, fit_perceptron

# A perceptron whose number of passes cannot be set is expected to make 100. Other row orders
# need several times as many passes as ours, so ours must be done in far fewer.
PASSES = 12


def two_sides(rng: Random, through_origin: bool = False) -> Data:
    """Rows on either side of a plane, with a gap. The plane misses the origin unless asked."""
    n, d = data.between(rng, (16, 26)), data.between(rng, (2, 4))
    y, normal = data.unbalanced_labels(rng, n, 2), rng.normal(size=d)
    normal /= np.linalg.norm(normal)
    X = rng.normal(size=(n, d)) * rng.uniform(0.6, 1.5, d)
    depth = (2 * y - 1) * (0.25 + rng.exponential(0.4, n))
    X += np.outer(depth - X @ normal + (0 if through_origin else rng.choice([-0.9, 0.9])), normal)
    X = data.on_grid(X)
    return with_segments(
        rng, {"X": X, "y": y, "X_new": data.queries(rng, X), "through_origin": through_origin}
    )


def about_the_origin(rng: Random) -> Data:
    return two_sides(rng, through_origin=True)


def in_many_orders(rng: Random) -> Case:
    """A rule that stops too soon is often lucky, but seldom six times running."""
    drawn = two_sides(rng)
    orders = [rng.permutation(len(drawn["y"])) for _ in range(5)]
    reruns = [{"X": drawn["X"][rows], "y": drawn["y"][rows]} for rows in orders]
    return Case({name: drawn[name] for name in ("X", "y", "through_origin")}, reruns=reruns)


def corners(rng: Random, count: int) -> Data:
    """With four, a model that never predicts one class shows that it is no two-class model."""
    y = data.unbalanced_labels(rng, 24, count)
    angles = rng.uniform(0, 7) + 2 * np.pi / count * y
    noise = rng.uniform(-1, 1, (24, 2)) * 2.4 / count
    X = data.skew(rng, 2 * np.c_[np.cos(angles), np.sin(angles)] + noise, offset=0.6)
    return with_segments(
        rng, {"X": X, "y": y, "X_new": data.queries(rng, X), "through_origin": False}
    )


def wide_class() -> Data:
    """Class 0 stretches past both others, so no sum of a class's own rows can be its weights."""
    X = np.array([[1.0, -1.75], [-0.25, -2.0], [-2.0, 0.5], [-1.25, 1.25]])
    return {"X": np.tile(X, (3, 1)), "y": np.tile([0, 1, 2, 0], 3), "through_origin": False}


def setosa() -> Data:
    iris = data.named("iris", rows=24, standardise=True)
    return with_segments(
        np.random.default_rng(0), iris | {"y": (iris["y"] > 0) * 1, "through_origin": False}
    )


def is_quickly_separated(case: Case) -> bool:
    """Each class is cut off from the rest within a few passes, on raw features too."""
    labels = np.unique(case.y)
    is_stressed = not 1e-3 < np.abs(case.X).max() < 1e3
    X = (case.X - case.X.mean(axis=0)) / case.X.std() if is_stressed else case.X
    for signs in (np.where(case.y == label, 1, -1) for label in labels[len(labels) == 2 :]):
        w, b = fit_perceptron(X, signs, PASSES)
        if (signs * (X @ w + b)).min() <= 0:
            return False
    return len(labels) > 1 and (Perceptron(3 * PASSES).fit(X, case.y).predict(X) == case.y).all()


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
        generated(two_sides, 9),
        generated(about_the_origin, 3),
        generated(partial(corners, count=3), 2),
        generated(partial(corners, count=4), 1),
        example("iris", setosa),
    ],
    axes=SEGMENT_AXES,
    domain=lambda case: all(map(is_quickly_separated, case.runs)),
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


@spec.requirement("perceptron.separates", converges=True)
def separates(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """On separable data it ends with no training mistake."""
    if want.follows("no-intercept") and not case.through_origin:
        return None
    message = "Some training rows are misclassified."
    return worst(
        *(
            at_most((one.fitted != run.y).sum(), EXACT, message, one.fitted, run.y)
            for run, one in zip(case.runs, (got, *got.reruns), strict=True)
        )
    )


@spec.requirement("perceptron.hyperplane")
def hyperplane(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The boundary between two classes is a hyperplane."""
    points = crossings(got)
    if case.n_classes > 2 or len(points) <= case.X.shape[1]:
        return None
    slack = Tolerance(1e-4 * case.X.std(), "bisection and single precision place a point this well")
    distance = off_plane(points, through_origin=want.follows("no-intercept"))
    return at_most(
        distance,
        slack,
        "The points where the prediction changes are not on one hyperplane.",
        points,
    )


@spec.requirement("perceptron.attributes", alone="coef_ and intercept_ are not what predict uses.")
def attributes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """coef_ and intercept_ give the predictions."""
    classes, count, d = np.unique(case.y), got.intercept.size, case.X.shape[1]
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
spec.twist(twists.integers(("X", "X_new"), scale=2), of=[generated(two_sides, 1)])
spec.situation(
    "perceptron.row-order",
    "edge",
    "It separates the classes in whatever order the rows come.",
    generated(in_many_orders, 2),
    judged_by=["perceptron.separates"],
)
spec.situation(
    "perceptron.wide-class",
    "edge",
    "It separates three classes of which one stretches past the others.",
    example("wide-class", wide_class),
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
    spec.fault(id, hint, {**RAW, **edits}, caught_by="perceptron.separates")


def weights_alone_separate(trial: Trial) -> bool:
    """Say whether some intercept would make the boundary's normal a perfect classifier."""
    case, points = trial.case, crossings(trial.got)
    normal = np.linalg.svd(points - points.mean(axis=0))[2][-1]
    first, second = (case.X[case.y == label] @ normal for label in np.unique(case.y))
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
