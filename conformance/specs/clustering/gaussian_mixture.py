"""A Gaussian mixture: any fixed point of EM is right, however poor its likelihood."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Spec,
    Tolerance,
    Trial,
    Twin,
    attribute,
    call,
    close,
    example,
    generated,
    holds,
    picks_the_best,
    twists,
    worst,
)
from conformance.kit.findings import PASSED
from conformance.kit.observations import MAX_ITER, N_CLUSTERS, RANDOM_STATE
from conformance.specs.clustering import _mixture_cases as cases
from conformance.specs.clustering import _mixture_measures as measures
from conformance.specs.clustering._mixture_faults import add_variants
from reference.arrays import Array

OWN = Tolerance(
    2e-3, "single-precision rounding, or a tiny constant added to variances or densities"
)
# Where the density is lower than this, a guard like + 1e-8 shows in the answers.
LEAST_LOG_DENSITY = np.log(2e-5)

spec = Spec(
    id="gaussian_mixture",
    title="Gaussian mixture",
    topic="EM",
    reference="reference.clustering.gaussian_mixture:GaussianMixture",
    twin=Twin("sklearn.mixture:GaussianMixture", {"tol": 1e-5}),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "weights": attribute(
                "weights_",
                shape="k",
                optional=True,
                aliases=("weights", "pi", "pi_", "pis", "phi", "priors", "mixing_coefficients"),
            ),
            "means": attribute(
                "means_", shape="kd", optional=True, aliases=("means", "mu", "mu_", "mus")
            ),
            "covariances": attribute(
                "covariances_",
                optional=True,
                aliases=("covariances", "covs", "covs_", "cov", "sigma", "sigma_", "sigmas"),
            ),
            "predicted": call("predict", "X_new", shape="q", holds="clusters", optional=True),
            "responsibilities": call("predict_proba", "X_new", shape="qk", optional=True),
            "log_densities": call("score_samples", "X_new", shape="q", optional=True),
        },
        (
            Parameter("n_components", ("n_clusters", *N_CLUSTERS.aliases, "num_components", "C")),
            MAX_ITER,
            RANDOM_STATE,
        ),
    ),
    cases=[
        cases.twice(cases.lopsided, d=3),
        cases.twice(cases.nested),
        cases.twice(cases.nested, d=3),
        cases.twice(cases.crossed),
        cases.twice(cases.crossed, 2, size=2.5),
        cases.twice(cases.crossed, size=0.5),
        cases.twice(cases.three),
        generated(cases.single, 2),
        generated(cases.several_starts, 1),
        generated(cases.few_steps, 1),
        example("iris", cases.iris),
    ],
    domain=cases.is_well_posed,
    budget=Budget(iterations=(1_000, 5_000)),
    library=("sklearn.mixture.GaussianMixture", "sklearn.mixture.BayesianGaussianMixture"),
)


@spec.form
def answers(case: Case, got: Outputs, want: Expected) -> Finding:
    """Textbook EM has no guard against a collapse, so an unlucky start is not held against it."""
    runs = (got, *got.reruns)
    problems = [run.problems.values() for run in runs if not measures.is_excused(case, run)]
    return worst(*(problem for found in problems for problem in found)) or PASSED


@spec.requirement("gaussian_mixture.parameters")
def parameters(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The weights sum to 1, and each component has a symmetric, positive definite covariance."""
    if measures.is_excused(case, got):
        return None
    flaw = measures.flaw(measures.as_mixture(got, want))
    return holds(not flaw, flaw, got.weights if "weights_" in flaw else got.covariances)


@spec.requirement("gaussian_mixture.moments", converges=True)
def moments(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The mixture as a whole has the data's mean and covariance, as it does after any M-step."""
    in_some = measures.in_some_run(case, got, want, measures.same_moments)
    return worst(in_some, measures.astray_in_any_run(case, got, want))


@spec.requirement(
    "gaussian_mixture.fixed-point",
    converges=True,
    alone="One more step of EM would still change the fit: the loop stops too early, or a step "
    "inside it is not EM's.",
    essential="Expose weights_, means_ and covariances_, from a fit in which no component collapses.",
)
def fixed_point(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """One more step of EM leaves the parameters where they are."""
    return measures.in_some_run(case, got, want, measures.stays_put)


@spec.requirement(
    "gaussian_mixture.distinct",
    alone="The components are copies of one another: EM cannot part those that start alike.",
)
def distinct(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The components are not copies of one another from every start.

    Starts drawn with replacement repeat a row in all four fits under 2e-7 of the time.
    """
    runs = [run for run in (got, *got.reruns) if not measures.is_excused(case, run)]
    if case.data.get("shows") != "starts" or len(runs) < cases.STARTS:
        return None
    gaps = [np.ptp(run.means, axis=0).max() for run in runs]
    return holds(max(gaps) > 1e-9 * case.X.std(), "Every component has the same mean.", got.means)


def same_fit_in_few_steps(got: Outputs) -> tuple[bool, bool]:
    """Say whether three steps give the very same fit as many, and whether one does."""
    first, longer, second, longer_second = (run.means for run in (got, *got.reruns))
    return np.array_equal(first, longer), np.array_equal(second, longer_second)


@spec.requirement(
    "gaussian_mixture.steps", alone="max_iter is ignored: the fit runs on to the end."
)
def steps(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """max_iter ends the fit."""
    if case.data.get("shows") != "steps" or any(run.problems for run in (got, *got.reruns)):
        return None
    # A fit that has stopped on a plateau, or too early, is for the fixed point to judge.
    mixture = measures.sound_mixture(case, got, want)
    if mixture is None or not measures.has_settled(case.X, mixture):
        return PASSED
    return holds(
        not all(same_fit_in_few_steps(got)), "max_iter=1 and max_iter=25 give the very same fit."
    )


@lru_cache(maxsize=1)
def own_answers(case: Case, got: Outputs, want: Expected) -> tuple[Array, Array, Array] | None:
    """Return the queries that can be judged, with the mixture's responsibilities and ln p there."""
    if not (mixture := measures.sound_mixture(case, got, want)):
        return None
    R, log_densities = want.ref.e_step(case.X_new, mixture)
    kept = (log_densities > LEAST_LOG_DENSITY) | (
        case.situation == "gaussian_mixture.extreme-tails"
    )
    return (kept, R[kept], log_densities[kept]) if kept.any() else None


@spec.requirement(
    "gaussian_mixture.predict",
    alone="predict does not choose the component of largest weight times density.",
)
def predict(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """predict chooses the component with the largest responsibility."""
    if not got.has("predicted") or not (own := own_answers(case, got, want)):
        return None
    kept, R, _ = own
    message = "A point is not given its most responsible component."
    return picks_the_best(got.predicted[kept], R, np.arange(R.shape[1]), OWN, message)


@spec.requirement(
    "gaussian_mixture.responsibilities",
    alone="predict_proba does not follow from weights_, means_ and covariances_.",
)
def responsibilities(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """predict_proba is each component's weight times density, over the sum of them."""
    if not got.has("responsibilities") or not (own := own_answers(case, got, want)):
        return None
    kept, R, _ = own
    return close(got.responsibilities[kept], R, "These are not the fit's responsibilities.", OWN)


@spec.requirement(
    "gaussian_mixture.density",
    alone="score_samples is not ln Σ πₖ N(x | μₖ, Σₖ) of the fitted parameters.",
)
def density(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """score_samples is the logarithm of the mixture's density."""
    if not got.has("log_densities") or not (own := own_answers(case, got, want)):
        return None
    kept, _, logs = own
    slack = Tolerance(OWN.value + 1e-5 * np.abs(logs).max(), OWN.reason)
    return close(got.log_densities[kept], logs, "This is not the fit's log-density.", slack)


APART = [cases.twice(cases.apart)]
spec.twist(twists.DUPLICATE_ROWS, twists.REFIT, twists.ONE_QUERY, count=1, of=APART)
spec.situation(
    "gaussian_mixture.integer-array",
    "edge",
    "It is right when fitted to an array of an integer type.",
    cases.twice(cases.whole_numbers, name="X"),
)
spec.situation(
    "gaussian_mixture.integer-queries",
    "stress",
    "It is right on queries of an integer type, after a fit to floats.",
    cases.twice(cases.whole_numbers, name="X_new"),
)
spec.situation(
    "gaussian_mixture.one-feature",
    "edge",
    "It is right when there is only one feature.",
    cases.twice(cases.apart, d=1),
)
spec.situation(
    "gaussian_mixture.extreme-tails",
    "stress",
    "It is right on queries so far out that every density underflows.",
    generated(cases.far_queries, 1),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), count=1, of=APART)

spec.caveat(
    "A slip that moves the fit by less than a loose stopping rule does is found only through "
    "predict_proba, which is not offered.",
    lambda got: not got.has("responsibilities"),
)


@spec.symptom(
    "stops-early",
    "The steps are right, but the loop ends long before they settle: check the convergence test.",
)
def stops_early(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Three steps give the very same fit as many, and that fit is no fixed point."""
    probes = [one.got for one in (*failed, *passed) if one.case.data.get("shows") == "steps"]
    others = [judge(*one) for one in failed for judge in (moments, predict, responsibilities)]
    return (
        any(same_fit_in_few_steps(got)[0] for got in probes)
        and all(one is None or one.outcome == "pass" for one in others)
        and any((found := fixed_point(*one)) and found.outcome == "fail" for one in failed)
    )


add_variants(spec)
