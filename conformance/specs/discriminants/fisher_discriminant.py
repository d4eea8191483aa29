"""Fisher's discriminant: the axes are judged by direction, as scale, sign and origin are free."""

from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    Twin,
    at_most,
    call,
    data,
    example,
    generated,
    holds,
    rounding,
    twists,
)
from conformance.kit.observations import N_COMPONENTS
from conformance.specs.discriminants._fisher_faults import WITHIN, add_faults
from reference.arrays import Array
from reference.discriminants import fisher_discriminant
from reference.discriminants.gaussian_classifier import split_by_class

ANGLE = Tolerance(
    1e-3, "radians of single-precision rounding, or of about 1e-6 added to the variances"
)


def classes(
    rng: Random, count: int, features: data.Span = (2, 4), rows: data.Span = (30, 50)
) -> Data:
    drawn = data.classes(rng, count, rows, features, stretch=2, offset=2)
    return {"X": 2 * drawn["X"], "y": drawn["y"], "X_new": 2 * drawn["X_new"][:6]}


def iris() -> Data:
    X, y = (data.named("iris")[name] for name in ("X", "y"))
    kept = np.r_[0:15, 50:70, 100:130]
    return {"X": data.on_grid(5 * X[kept]), "y": y[kept], "X_new": data.on_grid(5 * X[-4:])}


def most_axes(case: Case) -> int:
    return min(case.n_classes - 1, case.X.shape[1])


def separations(ratios: Array) -> Array:
    """Return how far each eigenvalue is from the nearest other, from 0 (tied) to 1."""
    sizes = np.abs(ratios)
    gaps = np.abs(ratios[:, None] - ratios) / (np.maximum(sizes[:, None], sizes) + 1e-300)
    return np.where(np.eye(len(ratios), dtype=bool), 1, gaps).min(axis=1)


def has_distinct_axes(case: Case) -> bool:
    try:
        members = split_by_class(case.X, case.y)[1]
        within, between = fisher_discriminant.scatter_matrices(members)
        ratios = fisher_discriminant.fisher_axes(within, between)[0]
    except ValueError:
        return False
    k = most_axes(case)
    return (
        (case.params["n_components"] or k) <= k
        and min(map(len, members)) > 1
        and np.linalg.eigvalsh(within)[0] > 0.005 * case.X.var(axis=0).mean()
        and ratios[k - 1] > 0.05
        and separations(ratios)[:k].min() > 0.25
    )


spec = Spec(
    id="fisher_discriminant",
    title="Fisher's linear discriminant",
    topic="Named: Fisher's linear discriminant",
    reference="reference.discriminants.fisher_discriminant:FisherDiscriminant",
    twin=Twin("sklearn.discriminant_analysis:LinearDiscriminantAnalysis"),
    interface=Interface(
        "transformer",
        ("X", "y"),
        {
            "training": call("transform", "X", shape="n?"),
            "projected": call("transform", "X_new", shape="q?"),
        },
        (Parameter("n_components", (*N_COMPONENTS.aliases, "n_discriminants"), optional=True),),
    ),
    cases=[
        generated(partial(classes, count=2), 4, n_components=[1]),
        generated(partial(classes, count=2, features=(2, 3), rows=(11, 14)), 2, n_components=[1]),
        generated(partial(classes, count=3, features=(3, 5)), 4, n_components=[2, 1]),
        generated(partial(classes, count=4, features=(4, 5)), 3, n_components=[3, 2, 1]),
        example("iris", iris, n_components=2),
    ],
    domain=has_distinct_axes,
    library=(
        "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
        "mlxtend.feature_extraction.LinearDiscriminantAnalysis",
    ),
)


def recovered(case: Case, got: Outputs, with_queries: bool) -> tuple[Array, float]:
    """Return the axes that best explain the scores, and the share of their spread left over."""
    X, scores = case.X, got.training[:, : most_axes(case)]
    if with_queries:
        X, scores = (
            np.vstack([X, case.X_new]),
            np.vstack([scores, got.projected[:, : scores.shape[1]]]),
        )
    X, scores = X - X.mean(axis=0), scores - scores.mean(axis=0)
    axes = np.linalg.lstsq(X, scores)[0]
    spread = np.maximum(np.abs(scores).max(axis=0), np.finfo(float).tiny)
    return axes, (np.abs(X @ axes - scores) / spread).max(initial=0.0)


def solution(case: Case, ref: Any) -> tuple[Array, Array]:
    """Return every axis, and how well each is set apart from the others."""
    try:
        ratios, axes = ref.fisher_axes(*ref.scatter_matrices(split_by_class(case.X, case.y)[1]))
    except ValueError:
        return np.full((case.X.shape[1],) * 2, np.nan), np.ones(case.X.shape[1])
    return axes, separations(ratios)


def unit(axes: Array, X: Array) -> Array:
    """Scale each axis so that its scores have length 1."""
    return axes / np.linalg.norm(X @ axes, axis=0)


def are_mixtures(found: Array, right: Array, X: Array) -> bool:
    """Say whether the axes are neither the eigenvectors nor their orthonormal form, in any order.

    Mixtures have no order to keep, but whoever returns the eigenvectors has to rank them.
    """
    ranked = right, unit(np.linalg.qr(right)[0], X)
    cosines = (np.abs((X @ found).T @ (X @ one)).max(axis=1) for one in ranked)
    return all(one.min() < np.cos(ANGLE.value) for one in cosines)


def has_one_width(got: Outputs) -> bool:
    return got.training.shape[1] == got.projected.shape[1] > 0


@spec.requirement(
    "fisher_discriminant.count", alone="transform does not return n_components columns."
)
def count(case: Case, got: Outputs, want: Expected) -> Finding:
    """transform returns n_components columns."""
    asked, made = case.params["n_components"], got.training.shape[1]
    is_right = has_one_width(got) and asked in (None, made)
    return holds(is_right, "The number of columns is wrong.", made, asked)


@spec.requirement("fisher_discriminant.linear")
def linear(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """One linear map, with one offset, projects the training rows and new points alike."""
    if not has_one_width(got):
        return None
    message = "No one linear map gives the scores of both the training rows and the new points."
    return at_most(recovered(case, got, with_queries=True)[1], rounding(10), message, got.projected)


@spec.requirement("fisher_discriminant.axes")
def axes(case: Case, got: Outputs, want: Expected) -> Finding:
    """The axes are the eigenvectors of S_w⁻¹S_b, largest eigenvalue first, or mixtures of them.

    An angle is measured between two sets of scores, so that the features' units play no part.
    """
    found = recovered(case, got, with_queries=False)[0]
    right, separation = (values[..., : found.shape[1]] for values in want.derive(solution))
    X = case.X - case.X.mean(axis=0)
    found, right = unit(found, X), unit(right, X)
    if want.follows("any-basis") and are_mixtures(found, right, X):
        nearest = found @ np.linalg.lstsq(X @ found, X @ right)[0]
    else:
        nearest = found * np.copysign(1, ((X @ found) * (X @ right)).sum(axis=0))
    angles = np.linalg.norm(X @ (nearest - right), axis=0)
    # Between nearly tied eigenvalues, a small change in the scatter turns the axes further.
    error = (angles * np.maximum(separation, 0.05)).max(initial=0.0)
    return at_most(error, ANGLE, "An axis points in the wrong direction.", found, right)


def gives_one_axis(case: Case, got: Outputs) -> bool:
    return case.params["n_components"] is None and got.training.shape[1] == 1


spec.capability(
    "multiclass",
    "more than two classes",
    lambda case: case.n_classes > 2,
    gives_one_axis,
)

TWO = generated(partial(classes, count=2), 1, n_components=[1])
THREE = generated(partial(classes, count=3, features=(3, 4)), 1, n_components=[2])
spec.twist(twists.DUPLICATE_ROWS, twists.ONE_FEATURE, twists.ONE_QUERY, count=1, of=[TWO])
# The earlier fit may have two classes, and so one axis.
spec.twist(twists.REFIT, of=[TWO, generated(partial(classes, count=3), 1, n_components=[1])])
spec.twist(twists.OTHER_LABELS, twists.integers(scale=2), of=[TWO, THREE])
spec.situation(
    "fisher_discriminant.many-classes",
    "edge",
    "It is right with more classes than features.",
    generated(partial(classes, count=4, features=(2, 2)), 1, n_components=[2]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), of=[TWO, THREE])


def summed(weight: str, ddof: int) -> dict[str, str]:
    """Return the edit that makes S_w a sum of the classes' covariances with these weights."""
    term = f"{weight} * np.atleast_2d(np.cov(rows.T, ddof={ddof}))"
    return {WITHIN: f"within = sum({term} for rows in members)"}


spec.convention(
    "pooled-scatter", "S_w weights each class by its size.", axis="within", default=True
)
for id, text, edits in [
    ("summed-covariances", "S_w is the plain sum of the classes' covariances.", summed("1", 0)),
    (
        "summed-unbiased-covariances",
        "S_w is the plain sum of the classes' covariances, each divided by its size less one.",
        summed("1", 1),
    ),
    (
        "weighted-unbiased-covariances",
        "S_w weights by size the classes' covariances, each divided by its size less one.",
        summed("len(rows)", 1),
    ),
]:
    spec.convention(id, text, axis="within", edits=edits)
spec.convention(
    "orthonormal-axes",
    "The axes are made orthonormal in turn, which keeps the span of the first few.",
    axis="basis",
    edits={"axes[:, ::-1]": "np.linalg.qr(axes[:, ::-1])[0]"},
)
spec.convention(
    "any-basis",
    "The axes are another basis of the best subspace, on which alone Fisher's criterion depends.",
    axis="basis",
    edits={"@ self.axes_": "@ self.axes_ @ np.tri(len(self.ratios_))"},
)
spec.convention(
    "classes-count-equally",
    "S_b is the covariance of the class means, not weighted by the classes' sizes.",
    accepted=False,
    edits={"sizes / sizes.sum()": "np.full(len(sizes), 1 / len(sizes))"},
)

add_faults(spec)
