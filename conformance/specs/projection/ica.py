"""ICA: the sources are unique up to their order, signs and scales."""

import itertools
from collections.abc import Sequence
from functools import partial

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
    at_most,
    attribute,
    call,
    close,
    generated,
    twists,
)
from conformance.kit.observations import N_COMPONENTS, RANDOM_STATE
from conformance.specs.projection._ica_cases import ENOUGH, mixtures
from reference.arrays import Array

TURNED = Tolerance(
    2e-3, "a solver that stops on steps under 1e-4 is within a degree; this is 3.6°", doubtful=1e-2
)

spec = Spec(
    id="ica",
    title="Independent component analysis",
    topic="Named: ICA",
    reference="reference.projection.ica:FastICA",
    twin=Twin("sklearn.decomposition:FastICA", {"tol": 1e-10}),
    interface=Interface(
        "transformer",
        ("X",),
        {
            "sources": call("transform", "X", shape="nk"),
            "new_sources": call("transform", "X_new", shape="qk"),
            "restored": call("inverse_transform", "new_sources", shape="qd", optional=True),
            "components": attribute("components_", optional=True),
            "mixing": attribute("mixing_", optional=True),
        },
        (Parameter("n_components", (*N_COMPONENTS.aliases, "n_sources")), RANDOM_STATE),
    ),
    cases=[
        generated(partial(mixtures, kinds=kinds, spare=spare), 1)
        for kinds, spare in [
            (("peaked", "flat", "wave"), 0),
            (("skewed", "flat", "wave"), 1),
            (("peaked", "skewed"), 0),
            (("flat", "wave"), 0),
            (("peaked", "flat"), 2),
        ]
    ],
    # With a row or a feature dropped, the sources are no longer independent or all there.
    domain=lambda case: case.X.shape == tuple(case.whole),
    budget=Budget(iterations=(1_000, 5_000, 20_000), steps=(1.0, 0.1, 0.01), tolerances=(1e-10,)),
    library=("sklearn.decomposition.FastICA", "sklearn.decomposition.fastica", "picard"),
)


def mismatch(found: Array, true: Array) -> float:
    """Return 1 − |correlation| of the worst pair, in the best pairing of the columns."""
    k = found.shape[1]
    likeness = np.nan_to_num(np.abs(np.corrcoef(found.T, true.T)[:k, k:]))
    return min(1 - likeness[range(k), order].min() for order in itertools.permutations(range(k)))


def linear_map(case: Case, got: Outputs) -> Array:
    """Return the d × k matrix that best takes the centred rows to the sources."""
    centred = case.X - case.X.mean(axis=0)
    return np.linalg.lstsq(centred, got.sources - got.sources.mean(axis=0), rcond=1e-9)[0]


def alike(observed: Array, expected: Array, message: str) -> Finding:
    reason = "0.1% of the largest value covers single precision and a tiny constant in whitening"
    return close(observed, expected, message, Tolerance(1e-3 * np.abs(expected).max(), reason))


def either_way(given: Array, expected: Array, message: str) -> Finding:
    """Judge a matrix that may be stored transposed."""
    layouts = (alike(one, expected, message) for one in (given, given.T))
    return min(layouts, key=lambda one: (one.outcome != "pass", one.error is None))


@spec.requirement("ica.sources", converges=True)
def sources(case: Case, got: Outputs, want: Expected) -> Finding:
    """On at least three of eight mixtures, each output is one of the sources, and each another."""
    pairs = zip((got, *got.reruns), (want, *want.reruns), strict=True)
    errors = np.array([mismatch(found.sources, true.sources) for found, true in pairs])
    message = "The outputs are still mixtures. Observed is 1 − |correlation| for each mixture."
    return at_most(np.sort(errors)[ENOUGH - 1], TURNED, message, errors, 0.0)


@spec.requirement("ica.uncorrelated", converges=True)
def uncorrelated(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """On every mixture, the outputs are uncorrelated."""

    def largest(run: Outputs | Expected) -> float:
        return float(np.abs(np.triu(np.corrcoef(run.sources.T), 1)).max())

    observed = np.array([largest(run) for run in (got, *got.reruns)])
    expected = np.array([largest(run) for run in (want, *want.reruns)])
    slack = Tolerance(0.13, "two outputs may each be 3.6° off, towards each other")
    return close(observed, expected, "Two outputs are correlated.", slack)


@spec.requirement(
    "ica.map", alone="transform does not apply the mean and the unmixing matrix from fit."
)
def same_map(case: Case, got: Outputs, want: Expected) -> Finding:
    """transform subtracts the fitted mean and applies one matrix, to training rows and new ones."""
    centre = 0.0 if want.follows("uncentred-sources") else case.X.mean(axis=0)
    expected = (np.vstack([case.X_new, case.X]) - centre) @ linear_map(case, got)
    message = "The outputs, new points first, are not one matrix times the centred rows."
    return alike(np.vstack([got.new_sources, got.sources]), expected, message)


@spec.requirement(
    "ica.components",
    alone="components_ is not the whole unmixing matrix, whitening included, that transform uses.",
)
def components(case: Case, got: Outputs, want: Expected) -> Finding:
    """components_ takes the centred rows to the sources."""
    message = "components_ is not the matrix that transform applies."
    return either_way(got.components, linear_map(case, got).T, message)


@spec.requirement("ica.mixing", alone="mixing_ is not the inverse of the unmixing matrix.")
def mixing(case: Case, got: Outputs, want: Expected) -> Finding:
    """mixing_ takes the sources back to the centred rows."""
    message = "mixing_ is not the pseudo-inverse of the matrix that transform applies."
    return either_way(got.mixing, np.linalg.pinv(linear_map(case, got).T), message)


@spec.requirement(
    "ica.inverse", alone="transform is right, but inverse_transform does not undo it."
)
def inverse(case: Case, got: Outputs, want: Expected) -> Finding:
    """inverse_transform takes a point's sources to its nearest point in the fitted subspace."""
    restored, W = got.restored, linear_map(case, got)
    centre = 0.0 if want.follows("uncentred-sources") else case.X.mean(axis=0)
    expected = (case.X_new - centre) @ W @ np.linalg.pinv(W)
    return alike(restored - centre, expected, "The restored points are not the projections.")


spec.twist(
    twists.REFIT,
    twists.ONE_QUERY,
    twists.integers(scale=16),
    twists.huge_offset(),
    twists.tiny_scale(),
    count=1,
    of=[generated(mixtures, 1)],
    judged_by=["ica.sources", "ica.map"],
)
spec.capability(
    "fewer-sources",
    "fewer sources than features",
    lambda case: case.params["n_components"] < case.X.shape[1],
)
spec.caveat(
    "The sources are judged, not the iteration: any method that separates them passes. A correct "
    "solver now and then stops at a saddle point, so a stopping rule that ends only a few of the "
    "fits early passes too."
)

SUBTRACT = "(as_queries(self, X) - self.mean_)"
spec.convention(
    "uncentred-sources",
    "The fit centres the data, but transform does not subtract the mean.",
    accepted=False,
    edits={SUBTRACT: "as_queries(self, X)", " + self.mean_": ""},
)

ROTATION = "unmixing_rotation(Xc @ K.T, start, self.max_iter)"
for id, hint, edits in [
    (
        "only-whitens",
        "The outputs are the principal components: either they are never rotated, or the rotation "
        "is sought in data that is not white.",
        {f"{ROTATION} @ K": "K"},
    ),
    (
        "whitened-by-variances",
        "Whitening divides by the eigenvalues, where it needs their square roots.",
        {"/ deviations[:k]": "/ deviations[:k] ** 2"},
    ),
    (
        "whitening-not-applied",
        "transform applies the rotation to the centred rows, with the whitening left out.",
        {f"{ROTATION} @ K": f"{ROTATION} @ (K / np.linalg.norm(K, axis=1)[:, None])"},
    ),
    (
        "smallest-variances-kept",
        "Whitening keeps the directions of smallest variance: eigh returns them in rising order.",
        {"axes[:k] / deviations[:k]": "axes[-k:] / deviations[-k:]"},
    ),
    (
        "never-centred",
        "The data is never centred, so it is not white and the sources stay mixed.",
        {"X.mean(axis=0)": "np.zeros(X.shape[1])"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="ica.sources")


@spec.symptom(
    "same-source-twice",
    "Two outputs are the same source: the rows of W are not kept perpendicular to each other.",
)
def same_source_twice(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Each output is a true source, and in several runs two of them are the same one."""
    repeats = 0
    for case, got, _ in (*failed, *passed):
        for one, run in zip(case.runs, (got, *got.reruns), strict=True):
            k = run.sources.shape[1]
            likeness = np.abs(np.corrcoef(run.sources.T, one.planted.T)[:k, k:])
            repeats += likeness.max(axis=1).min() > 0.99 and len({*likeness.argmax(axis=1)}) < k
    return repeats >= 3


@spec.symptom(
    "not-whitened",
    "The rotation is applied to data that is not white: divide each principal component by the "
    "square root of its eigenvalue.",
)
def not_whitened(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """The map is a rotation of the components as they are, or divided by their variances.

    The faults above match only ln cosh, but this holds under any contrast function.
    """

    def is_rotation(case: Case, got: Outputs, power: int) -> bool:
        turn = np.linalg.matrix_power(np.cov(case.X.T), power) @ linear_map(case, got)
        return bool(np.linalg.cond(turn) < 1.01)

    is_mixed = any((found := sources(*one)) and found.outcome == "fail" for one in failed)
    return is_mixed and any(
        all(is_rotation(case, got, power) for case, got, _ in (*failed, *passed))
        for power in (0, 1)
    )
