"""What the specs of LDA and QDA share. Both have a closed form, so posteriors are compared."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Interface,
    Observation,
    Outputs,
    Spec,
    Tolerance,
    Trial,
    Twin,
    at_most,
    close,
    data,
    example,
    generated,
    picks_the_best,
    twists,
)
from conformance.kit.case import CaseSource
from conformance.kit.observations import PREDICTED_LABELS, PROBABILITIES, may_be_binary
from conformance.specs._fewer_classes import FEWER_CLASSES
from conformance.specs.discriminants import _gaussian_cases as cases
from reference.arrays import Array

REASON = "single-precision rounding, or about 1e-6 added to the variances"
PROBABILITY = Tolerance(5e-4, REASON)
# Near a boundary a probability moves a quarter as much as the log-odds do.
LOG_ODDS = Tolerance(4 * PROBABILITY.value, REASON)
RIDGES = [digit * 10.0**power for power in range(-4, 1) for digit in (1, 5)]

PRIORS = "counts / counts.sum()"
MEAN = "rows.mean(axis=0)"


def build(
    model: Any, title: str, twin: Twin, shapes: Sequence[tuple[int, data.Span, data.Span]]
) -> Spec:
    """Return the spec of this reference class. A shape is the classes, rows and features."""
    id = model.__name__.lower()
    drawn = [
        generated(partial(cases.classes, model=model, count=count, rows=rows, features=features), 2)
        for count, rows, features in shapes
    ]
    boundary = Observation(
        "boundary", "predict", ("starts", "ends"), "sd", finite=False, unless="probabilities"
    )
    spec = Spec(
        id=id,
        title=title,
        topic="Bayesian discriminants",
        reference=f"{model.__module__}:{model.__name__}",
        twin=twin,
        interface=Interface(
            "classifier",
            ("X", "y"),
            {"labels": PREDICTED_LABELS, "probabilities": PROBABILITIES, "boundary": boundary},
        ),
        cases=[*drawn, example("iris", partial(cases.iris, model))],
        axes={"starts": "sd", "ends": "sd"},
        domain=partial(cases.is_well_conditioned, model=model),
        library=[
            f"sklearn.discriminant_analysis.{kind}DiscriminantAnalysis"
            for kind in ("Linear", "Quadratic")
        ],
    )
    _add_requirements(spec, model.__name__)
    _add_situations(spec, model, *drawn[:2])
    may_be_binary(spec)
    spec.convention(
        "uniform-priors",
        "The priors are not the classes' shares of the rows: every class counts as equally likely.",
        accepted=False,
        edits={PRIORS: "np.full(len(counts), 1 / len(counts))"},
    )
    spec.convention(
        "ridge",
        "A constant that is large enough to matter is added to every variance.",
        accepted=False,
        estimate=partial(_likeliest_ridge, model.__name__),
        params=lambda case, ridge: {"ridge": ridge},
    )
    return spec


def _fitted(name: str, case: Case, ref: Any, ridge: float | None = None) -> Any:
    return getattr(ref, name)(ridge or case.params.get("ridge", 0.0)).fit(case.X, case.y)


def _crossings(got: Outputs) -> Array:
    return got.boundary[np.isfinite(got.boundary).all(axis=1)]


def _add_requirements(spec: Spec, name: str) -> None:
    def scores(case: Case, ref: Any) -> Array:
        try:
            return _fitted(name, case, ref).discriminants(case.X_new)
        except ValueError:
            return np.full((len(case.X_new), case.n_classes), np.nan)

    @spec.requirement(
        f"{spec.id}.posterior", alone="predict is right, but predict_proba is not the posterior."
    )
    def posterior(case: Case, got: Outputs, want: Expected) -> Finding:
        """predict_proba is the posterior of Gaussian classes, with their shares as priors."""
        message = "These are not the posterior probabilities."
        return close(got.probabilities, want.probabilities, message, PROBABILITY)

    @spec.requirement(f"{spec.id}.decision")
    def decision(case: Case, got: Outputs, want: Expected) -> Finding:
        """predict chooses the class of largest posterior."""
        message = "A point is not given its most probable class."
        return picks_the_best(got.labels, want.derive(scores), case.classes, LOG_ODDS, message)

    @spec.requirement(f"{spec.id}.boundary")
    def boundary(case: Case, got: Outputs, want: Expected) -> Finding | None:
        """With no predict_proba to go by, predict changes where the two best classes tie."""
        if not len(points := _crossings(got)):
            return None
        try:
            leads = cases.leads(_fitted(name, case, want.ref).discriminants(points))
        except ValueError:
            return None
        message = "predict changes its answer at a point where one class is clearly ahead."
        return at_most(leads.max(), LOG_ODDS, message, points[leads.argmax()])

    @spec.symptom(
        "predict-disagrees",
        "predict_proba is right, but predict does not choose its largest entry.",
    )
    def predict_disagrees(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        return failed[0].case.situation is None and all(
            (found := posterior(*one)) and found.outcome == "pass" and one.got.labels.size
            for one in failed
        )


def _likeliest_ridge(name: str, trials: Sequence[Trial]) -> float | None:
    """Return the round number that best explains the first trial."""
    case, got, want = trials[0]

    def misfit(ridge: float) -> float:
        fitted = _fitted(name, case, want.ref, ridge)
        if got.has("probabilities"):
            return np.abs(fitted.predict_proba(case.X_new) - got.probabilities).max()
        return cases.leads(fitted.discriminants(_crossings(got))).max()

    return min(RIDGES, key=misfit)


def _add_situations(spec: Spec, model: Any, two: CaseSource, three: CaseSource) -> None:
    def twist(*chosen: Any, count: int) -> None:
        spec.twist(*map(cases.segmented, chosen), count=count, of=[two, three])

    twist(twists.DUPLICATE_ROWS, twists.ONE_FEATURE, twists.ONE_QUERY, count=1)
    twist(twists.REFIT, twists.OTHER_LABELS, twists.integers(scale=2), count=2)
    spec.twist(FEWER_CLASSES, count=1, of=[three])
    spec.situation(
        f"{spec.id}.far-query",
        "edge",
        "It is right on queries twelve standard deviations from every class.",
        generated(partial(cases.far_queries, model=model, reach=cases.FAR), 1),
    )
    spec.situation(
        f"{spec.id}.extreme-tails",
        "stress",
        "It is right on queries so far out that every density underflows.",
        generated(partial(cases.far_queries, model=model, reach=2000), 1),
    )
    spec.situation(
        f"{spec.id}.small-variances",
        "stress",
        "It is right when the classes' variances are 1e-06.",
        example("small-variances", cases.small_variances),
    )
    twist(twists.huge_offset(), twists.tiny_scale(), count=2)


def add_shared_faults(spec: Spec, log_prior: str) -> None:
    """Add the mistakes that are the same in both. `log_prior` is the text of ln π."""
    prior = log_prior.removeprefix("np.log")
    for id, hint, edits in [
        (
            "prior-not-logged",
            "The prior itself is added to the log-density, where its logarithm should be.",
            {log_prior: prior},
        ),
        (
            "prior-subtracted",
            "The priors favour the rare classes: their logarithms have the wrong sign, or their ratio is upside down.",
            {log_prior: f"-{log_prior}"},
        ),
        (
            "prior-doubled",
            "The log prior counts twice as much as it should, compared with the log-density.",
            {log_prior: f"2 * {log_prior}"},
        ),
        (
            "covariance-not-centred",
            "The class means are not subtracted before the covariance is formed.",
            {"[covariance_matrix(": "[np.outer(rows.mean(0), rows.mean(0)) + covariance_matrix("},
        ),
        (
            "correlations-ignored",
            "Only the diagonal of the covariance is used, as in naive Bayes.",
            {"[covariance_matrix(": "[np.eye(rows.shape[1]) * covariance_matrix("},
        ),
        (
            "mean-of-all-entries",
            "Each class's mean is taken over all its entries at once, with no axis=0.",
            {MEAN: "np.full(rows.shape[1], rows.mean())"},
        ),
    ]:
        spec.fault(id, hint, edits, caught_by=f"{spec.id}.posterior")
    # With two classes this is the same mistake as the wrong sign.
    spec.fault(
        "priors-reversed",
        "The priors are given to the classes in reverse order.",
        {PRIORS: "counts[::-1] / counts.sum()"},
        caught_by=f"{spec.id}.posterior",
        where=lambda case: case.n_classes > 2,
    )
