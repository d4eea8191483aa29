"""The SVM: w is unique but b and the multipliers may not be, so the duality gap decides."""

from functools import partial

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Observation,
    Outputs,
    Spec,
    Twin,
    at_most,
    attribute,
    call,
    example,
    holds,
    picks_the_best,
    rounding,
)
from conformance.kit.findings import PASSED
from conformance.kit.observations import PREDICTED_LABELS
from conformance.specs.kernels import _machines as machines
from conformance.specs.kernels import _svm_cases as cases
from conformance.specs.kernels import _svm_classes as several
from conformance.specs.kernels._machines import ORIGIN, source
from conformance.specs.kernels._svm_faults import add_faults
from conformance.specs.kernels._svm_gap import GAP, Problem, optimum, signed, signs

POLYNOMIAL: Data = {"degree": [2, 3], "gamma": [0.25, 2.0, 0.4], "coef0": [2.0, 0.5, 0.0, 1.0]}

spec = Spec(
    id="svm",
    title="Support vector machine",
    topic="SVM",
    reference="reference.kernels.svm:SVM",
    # At a huge offset its solver never reaches this tolerance, and has no limit of its own.
    twin=Twin("sklearn.svm:SVC", {"tol": 1e-8, "max_iter": 200_000}),
    interface=Interface(
        "classifier",
        ("X", "y"),
        {
            "labels": PREDICTED_LABELS,
            "winners": call("predict", "X_contested", shape="q", holds="labels"),
            "scores": call("decision_function", "X_contested", shape="q?", optional=True),
            "decisions": call("decision_function", "X_new", shape="q?", optional=True),
            "fitted": call("decision_function", "X", shape="n?", optional=True, unless="winners"),
            "zeros": Observation(
                "boundary", "predict", ("X_from", "X_to"), "sd", finite=False, unless="decisions"
            ),
            "support": attribute("support_", optional=True, unless="winners"),
        },
        machines.PARAMETERS,
    ),
    cases=[
        cases.segmented(one)
        for one in (
            source("linear", 6, C=[3.0, 0.3, 5.0, 1.0, 2.0, 0.6]),
            source("rbf", 4, C=[2.0, 20.0, 0.5, 6.0], gamma=[0.3, 0.15, 0.5, 1.5]),
            source("poly", 6, C=[3.0, 0.5, 4.0, 2.0, 1.0], **POLYNOMIAL),
            source("linear", 2, cases.few_rows, C=[0.5, 1.5]),
            source("rbf", 2, cases.few_rows, C=[1.0, 4.0], gamma=[0.2, 0.6]),
            source("linear", 1, cases.separable, C=[20.0]),
            example("iris", machines.iris, C=2.0, kernel="linear", gamma=0.4, degree=3, coef0=0.5),
        )
    ],
    domain=lambda case: (several if several.is_multiclass(case) else cases).is_well_posed(case),
    budget=Budget((1_000, 10_000, 100_000), (0.1, 0.01, 0.003, 0.001, 3e-4, 1e-4, 3e-5), (1e-6,)),
    axes={"X_from": "sd", "X_to": "sd", "X_contested": "qd"},
    library=("sklearn.svm", "sklearn.linear_model.SGDClassifier"),
)


@spec.requirement(
    "svm.optimal",
    converges=True,
    essential="It predicts one class everywhere. Exposing decision_function would settle it.",
)
def optimal(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The fitted function minimises ½||w||² plus C times the hinge losses.

    With predict alone, the best function that has the candidate's boundary is judged.
    """
    if several.is_multiclass(case):
        return several.winners(case, got, want)
    problem = Problem(case, want)
    if got.has("decisions"):
        f = signed(got.fitted, got.decisions)
        message = "The decision values are not those of a minimiser: the duality gap is open."
        return at_most(problem.gap_of_values(f), GAP, message, f, problem.f)
    if problem.is_b_open:
        return None
    zeros = got.zeros[np.isfinite(got.zeros).all(axis=1)] if got.has("zeros") else case.X[:0]
    expected = case.classes[(problem.f[len(case.X) :] > 0).astype(int)]
    message = "No minimiser has this boundary: the duality gap is open."
    gap = problem.gap_of_boundary(zeros, got.labels, GAP.value)
    # Under a strong enough penalty one class everywhere is right, but it shows nothing.
    if gap <= GAP.value and not len(zeros) and np.ptp(got.labels) == 0:
        return None
    return at_most(gap, GAP, message, got.labels, expected)


@spec.requirement("svm.labels", alone="predict does not follow the sign of the decision values.")
def labels(case: Case, got: Outputs, want: Expected) -> Finding:
    """predict gives the larger label where the decision value is positive, else the smaller."""
    classes = case.classes
    f = signed(got.decisions) if got.has("decisions") else signs(case, got.labels)
    message = "A label does not follow the sign of its decision value."
    return picks_the_best(got.labels, np.c_[0 * f, f], classes, rounding(np.abs(f).max()), message)


@spec.requirement(
    "svm.support", converges=True, alone="support_ leaves out rows that lie inside the margin."
)
def support(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """support_ lists every row that lies well inside the margin, or on the wrong side."""
    is_mask = len(got.support) == len(case.X) and got.support.max() <= 1
    listed = np.flatnonzero(got.support) if is_mask else got.support.ravel()
    # A wrong function puts other rows inside the margin, which is no fault of support_.
    is_support = want.derive(optimum)["beta"] != 0
    inside = np.flatnonzero(is_support & (signs(case, case.y) * signed(got.fitted) < 0.8))
    return holds(
        np.isin(inside, listed).all(), "A row inside the margin is left out.", listed, inside
    )


machines.awkward_data(spec, cases.segmented)
spec.situation(
    "svm.no-free-multiplier",
    "edge",
    "w is right, and b is a number, when no row lies on the margin.",
    cases.segmented(source("linear", 1, cases.balanced, C=[0.004])),
    cases.segmented(source("rbf", 1, cases.balanced, C=[0.02])),
)
spec.situation(
    "svm.three-classes",
    "edge",
    "If it takes three classes or more, each label wins by one-vs-one or by one-vs-rest.",
    source("rbf", 1, partial(several.overlapping, count=3), C=[4.0], gamma=[0.3]),
    source("rbf", 1, partial(several.overlapping, count=4), C=[2.0], gamma=[0.6]),
    source("linear", 1, several.far_apart, C=[3.0]),
    judged_by=["svm.optimal"],
    may_refuse=True,
)
spec.caveat("With more than two classes only predict is judged, and only if a third class shows.")


@spec.form
def answers(case: Case, got: Outputs, want: Expected) -> Finding:
    """A two-class solver that is handed a third class may do anything, even run for ever."""
    return PASSED if several.is_multiclass(case) else got.form


machines.conventions(spec)
SOLVE = "maximise(K, y, low, high)"
# A further row at the origin of the features, with target 0 and no bounds, pins b to zero.
PINNED = (
    "(lambda beta, b: (beta[:-1], {b}))(*maximise(np.pad({K}, (0, 1)), np.r_[y, 0], "
    "np.r_[low, -np.inf], np.r_[high, np.inf]))"
)
spec.convention(
    "penalised-intercept",
    "The intercept is a weight on a constant feature, penalised like the others.",
    axis="intercept",
    edits={SOLVE: PINNED.format(K="K + 1", b="-beta[-1]"), ORIGIN: f"0 * {ORIGIN}"},
)
spec.convention(
    "no-intercept",
    "The model has no intercept.",
    axis="intercept",
    accepted=False,
    edits={SOLVE: PINNED.format(K="K", b="0.0"), ORIGIN: f"0 * {ORIGIN}"},
)
BOUNDS = "low, high = np.where"
spec.convention(
    "squared-hinge",
    "The hinge losses are squared.",
    accepted=False,
    edits={
        "np.maximum(0.0, 1 - margins)": "np.maximum(0.0, 1 - margins) ** 2",
        BOUNDS: f"K, C = K + np.eye(len(y)) / (2 * C), np.inf; {BOUNDS}",
    },
)

add_faults(spec)
