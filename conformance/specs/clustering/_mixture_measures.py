"""Reads a candidate's mixture, and measures how far it is from a fixed point of EM."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from conformance.kit import Case, Expected, Finding, Outputs, Tolerance, at_most
from reference.arrays import Array
from reference.clustering.gaussian_mixture import Mixture, em_step, m_step
from reference.probability.covariance_matrix import covariance_matrix

# A component has collapsed when, in some direction, it has under this share of the data's variance.
COLLAPSED = 2e-3
CLEAR = 3
# A ridge may add up to this share of each feature's variance, however correlated the features are.
RIDGE = 1e-3
MOMENTS = Tolerance(2e-3, "a small constant, up to 0.2% of the data's variance, may be added")
STEP = Tolerance(2e-3, "solvers may stop once a step gains under 1e-3 in mean log-likelihood")
ASTRAY = Tolerance(0.2, "weights one step newer than the means move it by under 0.2 deviations")
SINGULAR_WORDS = (
    "linalgerror",
    "singular",
    "definite",
    "ill-defined",
    "nans",
    "zerodivision",
    "domain",
)


def broke_down(got: Outputs) -> bool:
    """Say whether the fit ended as textbook EM does once a covariance becomes singular."""
    failure, values = got.answer.failure, got.answer.values
    if failure:
        return any(word in f"{failure.kind} {failure.message}".lower() for word in SINGULAR_WORDS)
    try:
        covariances = np.asarray(values.get("covariances", []), dtype=float)
        if not np.isfinite(covariances).all():
            return True
        variances = np.linalg.eigvalsh(covariances)
    except TypeError, ValueError:
        return False
    return covariances.ndim == 3 and np.abs(variances).min() < 1e-12 * variances.max()


def is_excused(case: Case, got: Outputs) -> bool:
    """With one component nothing can collapse, so a breakdown there is a fault."""
    return case.params["n_components"] > 1 and broke_down(got)


def as_mixture(got: Outputs, want: Expected) -> Mixture | None:
    """Return the parameters with a full matrix per component, or None if they have no such form."""
    (k, d), given = got.means.shape, got.covariances
    if given.shape == (k, d, d) or (given.size == k * d * d and 1 in (k, d)):
        full = given.reshape(k, d, d)
    elif want.follows("diagonal") and given.size == k * d:
        full = given.reshape(k, d, 1) * np.eye(d)
    elif want.follows("spherical") and given.size == k:
        full = given.reshape(k, 1, 1) * np.eye(d)
    elif want.follows("tied") and given.size == d * d:
        full = np.tile(given.reshape(d, d), (k, 1, 1))
    else:
        return None
    return Mixture(got.weights, got.means, full)


def flaw(mixture: Mixture | None) -> str:
    """Return what keeps the parameters from being a mixture's, if anything does."""
    if mixture is None:
        return "covariances_ does not hold a d × d matrix per component."
    weights, _, covariances = mixture
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-4:
        return "weights_ are not probabilities that sum to 1."
    if np.abs(covariances - covariances.mT).max() > 1e-4 * np.abs(covariances).max():
        return "A covariance is not symmetric."
    if np.linalg.eigvalsh(covariances).min() <= 0:
        return "A covariance is not positive definite."
    return ""


def whitener(X: Array) -> Array:
    """Return the matrix that gives the data unit covariance, so that units play no part."""
    return np.linalg.inv(np.linalg.cholesky(covariance_matrix(X)))


def sound_mixture(case: Case, got: Outputs, want: Expected) -> Mixture | None:
    """Return the mixture, unless it is no mixture or a component has collapsed."""
    mixture = None if is_excused(case, got) else as_mixture(got, want)
    if mixture is None or flaw(mixture):
        return None
    W = whitener(case.X)
    narrowest = np.linalg.eigvalsh(W @ mixture.covariances @ W.T).min()
    is_empty = mixture.weights.min() * len(case.X) < 1
    return None if len(mixture.weights) > 1 and (narrowest < COLLAPSED or is_empty) else mixture


# The requirements are asked in turn about one trial, so the last few answers are worth keeping.
@lru_cache(maxsize=4)
def one_more_step(case: Case, got: Outputs, want: Expected) -> tuple[Mixture, Mixture] | None:
    """Return the candidate's mixture, and where the reference's next step takes it."""
    mixture = sound_mixture(case, got, want)
    if mixture is None or case.data.get("shows") == "steps":
        return None
    return mixture, want.ref.em_step(case.X, mixture)[0]


def in_some_run(
    case: Case, got: Outputs, want: Expected, judge: Callable[[Array, Mixture, Mixture], Finding]
) -> Finding | None:
    """Return the first pass of judge(X, before, after) among the runs, or else the first failure."""
    findings = []
    for run, outputs in zip(case.runs, (got, *got.reruns), strict=True):
        if step := one_more_step(run, outputs, want):
            findings.append(judge(run.X, *step))
            if findings[-1].outcome == "pass":
                return findings[-1]
    # With its partner collapsed, one fit that only just fails may simply have been a slow one.
    is_slight = len(findings) < len(case.runs) and all(one.excess < CLEAR for one in findings)
    return None if is_slight else findings[0]


def moments(mixture: Mixture) -> tuple[Array, Array]:
    """Return the mean and the covariance of the whole mixture."""
    weights, means, covariances = mixture
    # Weights in single precision miss 1 by enough to move a mean that is far from the origin.
    weights = weights / weights.sum()
    mean = weights @ means
    offsets = means - mean
    return mean, np.tensordot(weights, covariances, axes=1) + (weights * offsets.T) @ offsets


def same_moments(X: Array, before: Mixture, after: Mixture) -> Finding:
    (mean, covariance), (due_mean, due_covariance) = map(moments, (before, after))
    W = whitener(X)
    shift = float(np.linalg.norm(W @ (mean - due_mean)))
    surplus = covariance - due_covariance
    ridge = np.diag(np.diag(surplus).clip(0, RIDGE * X.var(axis=0)))
    distortion = min(np.abs(W @ rest @ W.T).max() for rest in (surplus, surplus - ridge))
    if shift > distortion:
        return at_most(shift, MOMENTS, "The mixture's mean is not the data's.", mean, due_mean)
    message = "The mixture's covariance is not the data's."
    return at_most(distortion, MOMENTS, message, covariance, due_covariance)


def stays_put(X: Array, before: Mixture, after: Mixture) -> Finding:
    message = "One more step of EM moves the parameters. These are the means before and after."
    return at_most(step_length(before, after), STEP, message, before.means, after.means)


def astray_in_any_run(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Return the failure of a run whose mean is far from the data's, as no unfinished fit's is."""
    for run, outputs in zip(case.runs, (got, *got.reruns), strict=True):
        if step := one_more_step(run, outputs, want):
            mean, due = (moments(one)[0] for one in step)
            shift = float(np.linalg.norm(whitener(run.X) @ (mean - due)))
            if shift > ASTRAY.value:
                message = "In one of the runs, the mixture's mean is far from the data's."
                return at_most(shift, ASTRAY, message, mean, due)
    return None


def step_length(before: Mixture, after: Mixture) -> float:
    """Return the divergence KL(after ‖ before) of the joint distribution of point and component.

    For a step of EM this is the gain in expected log-likelihood per point, and the mean
    log-likelihood gains at least as much. Unlike that gain, it is 0 only if nothing moves.
    """
    if flaw(after):
        return np.inf
    precisions, shifts = np.linalg.inv(before.covariances), after.means - before.means
    ratios = precisions @ after.covariances
    divergences = 0.5 * (
        np.trace(ratios, axis1=1, axis2=2)
        - shifts.shape[1]
        - np.linalg.slogdet(ratios).logabsdet
        + np.einsum("ki,kij,kj->k", shifts, precisions, shifts)
    )
    return float(after.weights @ (np.log(after.weights / before.weights) + divergences))


def has_settled(X: Array, mixture: Mixture) -> bool:
    """Say whether the mixture is near a fixed point that is well above a single Gaussian."""
    after, log_likelihood = em_step(X, mixture)
    single = em_step(X, m_step(X, np.ones((len(X), 1))))[1]
    return step_length(mixture, after) < 2e-3 and log_likelihood > single + 0.1
