"""Other models, and known mistakes, as edits to the reference mixture."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from conformance.kit import Spec, Trial
from conformance.kit.variants import edited_module
from conformance.specs.clustering import _mixture_measures as measures
from reference.clustering import gaussian_mixture

FULL = "np.array(covariances) +"
COVARIANCE_TYPES = [
    (
        "diagonal",
        "Each component's covariance is diagonal.",
        {FULL: "np.array(covariances) * np.eye(X.shape[1]) +"},
    ),
    (
        "spherical",
        "Each component has one variance, the same in every direction.",
        {FULL: "np.array([np.diag(one).mean() * np.eye(len(one)) for one in covariances]) +"},
    ),
    (
        "tied",
        "The components share one covariance.",
        {FULL: "np.array([np.average(covariances, axis=0, weights=counts)] * len(counts)) +"},
    ),
]

DENSITY = "log_density(X, mean, cov)"
LOG_DETERMINANT = "np.linalg.slogdet(cov)[1]"
DISTANCES = "((X - mean) @ np.linalg.inv(cov) * (X - mean)).sum(axis=1)"
SCATTER = "(r * deviations.T) @ deviations"
SQUARED = {SCATTER: "(r**2 * deviations.T) @ deviations"}
SQUARED_HINT = (
    "The responsibilities enter the covariances squared: weight one factor, or both by √r."
)

# The id, the hint, the edits, and the requirement that finds it.
FAULTS = [
    (
        "weights-not-in-e-step",
        "The responsibilities leave out the mixing weights.",
        {"np.log(mixture.weights) + ": ""},
        "fixed-point",
    ),
    (
        "weights-not-logged",
        "The mixing weights are added to the log-densities without taking their logarithm.",
        {"np.log(mixture.weights)": "mixture.weights"},
        "fixed-point",
    ),
    (
        "determinant-missing",
        "The components' densities leave out |Σ|.",
        {DENSITY: f"{DENSITY} + 0.5 * {LOG_DETERMINANT}"},
        "responsibilities",
    ),
    (
        "determinant-without-root",
        "The components' densities are divided by |Σ|, not by its square root.",
        {DENSITY: f"{DENSITY} - 0.5 * {LOG_DETERMINANT}"},
        "fixed-point",
    ),
    (
        "determinant-rooted-twice",
        "ln |Σ| counts half as much as it should. From a Cholesky factor L, it is 2 Σ ln Lᵢᵢ.",
        {DENSITY: f"{DENSITY} + 0.25 * {LOG_DETERMINANT}"},
        "fixed-point",
    ),
    (
        "exponent-not-halved",
        "The exponent of the components' densities lacks its factor ½.",
        {DENSITY: f"{DENSITY} - 0.5 * {DISTANCES}"},
        "fixed-point",
    ),
    (
        "distance-of-diagonal",
        "The exponent divides each squared deviation by its variance, and ignores the correlations.",
        {DENSITY: f"{DENSITY} + 0.5 * ({DISTANCES} - (X - mean) ** 2 @ (1 / np.diag(cov)))"},
        "fixed-point",
    ),
    (
        "cholesky-transposed",
        "The deviations are whitened with the transpose of the Cholesky factor.",
        {DENSITY: "log_density(X, mean, (L := np.linalg.cholesky(cov)).T @ L)"},
        "responsibilities",
    ),
    (
        "hard-assignments",
        "Each point goes wholly to its best component, where EM shares it between them.",
        {"m_step(X, R), float": "m_step(X, np.eye(R.shape[1])[R.argmax(axis=1)]), float"},
        "fixed-point",
    ),
    (
        "weights-never-updated",
        "The mixing weights stay equal: the M-step does not update them.",
        {"counts / len(X)": "np.full(len(counts), 1 / len(counts))"},
        "fixed-point",
    ),
    (
        "weights-from-labels",
        "The mixing weights count each point's best component, where they should sum the responsibilities.",
        {"counts / len(X)": "np.eye(len(counts))[R.argmax(axis=1)].mean(axis=0) + 1e-300"},
        "moments",
    ),
    (
        "count-less-one",
        "Each covariance is divided by Nₖ − 1, but EM's maximum-likelihood step divides by Nₖ.",
        {"deviations / count": "deviations / max(count - 1, 1e-3)"},
        "moments",
    ),
    (
        "unbiased-weighted-covariance",
        "The covariances are np.cov's unbiased ones, but EM divides by Nₖ: with aweights, pass bias=True.",
        {"deviations / count": "deviations / max(count - r @ r / count, 1e-3)"},
        "moments",
    ),
    (
        "divided-by-all-rows",
        "Each covariance is divided by the number of all rows, not by the component's Nₖ.",
        {"deviations / count": "deviations / len(X)"},
        "moments",
    ),
    ("responsibilities-squared", SQUARED_HINT, SQUARED, "moments"),
    (
        "covariance-not-weighted",
        "The covariances count every point in full, whatever its responsibility.",
        {SCATTER: "count / len(X) * deviations.T @ deviations"},
        "moments",
    ),
    (
        "covariance-about-overall-mean",
        "The covariances are taken about the mean of all the rows, not about each component's own.",
        {"X - mean\n": "X - X.mean(axis=0)\n"},
        "moments",
    ),
    (
        "covariance-not-centred",
        "The component's mean is not subtracted before its covariance is formed.",
        {"X - mean\n": "X\n"},
        "moments",
    ),
]


def is_squared(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """That step can lower the likelihood, so many loops stop short of its fixed point."""
    mistaken = edited_module(gaussian_mixture.__name__, tuple(SQUARED.items()))
    left, missing = [], []
    for case, got, want in failed:
        if step := measures.one_more_step(case, got, want):
            mixtures = (*step, mistaken.em_step(case.X, step[0])[0])
            found, due, explained = (measures.moments(one)[1] for one in mixtures)
            left.append(np.linalg.norm(found - explained))
            missing.append(np.linalg.norm(found - due))
    return len(left) > 3 and bool(sum(left) < 0.15 * sum(missing))


def covariances_out_of_order(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Each fit is a fixed point in some order of its covariances, and several only in another."""
    moved = 0
    for case, got, want in failed:
        if found := measures.sound_mixture(case, got, want):
            orders = permutations(found.covariances)
            tried = [found._replace(covariances=np.array(order)) for order in orders]
            steps = [measures.step_length(one, want.ref.em_step(case.X, one)[0]) for one in tried]
            if not min(steps) <= measures.STEP.value:
                return False
            moved += steps[0] > 10 * measures.STEP.value
    return moved > 1


def add_variants(spec: Spec) -> None:
    for id, text, edits in COVARIANCE_TYPES:
        spec.convention(id, text, axis="covariance", accepted=False, edits=edits)
    for id, hint, edits, caught_by in FAULTS:
        spec.fault(id, hint, edits, caught_by=f"gaussian_mixture.{caught_by}")
    spec.symptom("responsibilities-squared", SQUARED_HINT)(is_squared)
    spec.symptom(
        "covariances-out-of-order",
        "The covariances are in another order than the weights and the means: if the components "
        "are sorted, sort all three alike.",
    )(covariances_out_of_order)
