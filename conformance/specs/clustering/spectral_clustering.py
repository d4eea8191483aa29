"""Spectral clustering: the labels are a fixed point of k-means in one Laplacian's embedding.

The embedding is unique up to a rotation, which k-means does not see, so the labels can be judged
on overlapping data and with any start.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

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
    close,
    example,
    generated,
    holds,
    picks_the_best,
    rounding,
    twists,
)
from conformance.kit.observations import N_CLUSTERS, RANDOM_STATE
from conformance.specs.clustering import _spectral_cases as cases
from conformance.specs.clustering import _spectral_roundings as roundings
from conformance.specs.clustering._centres import distances_to_means, is_settled, whole_numbers
from reference.arrays import Array

GAIN = Tolerance(1e-3, "solvers may stop once a step would gain under 0.1% of the inertia")

spec = Spec(
    id="spectral_clustering",
    title="Spectral clustering",
    topic="Named: spectral clustering",
    reference="reference.clustering.spectral_clustering:SpectralClustering",
    twin=Twin("sklearn.cluster:SpectralClustering"),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "affinities": attribute("affinity_matrix_", shape="nn", optional=True),
        },
        (N_CLUSTERS, Parameter("gamma"), RANDOM_STATE),
    ),
    cases=[
        generated(cases.no_clusters, 16, n_clusters=[4, 5, 3, 6, 2, 5, 4, 6]),
        generated(cases.rings, 1),
        generated(cases.stripes, 1),
        generated(cases.several_sets, 1),
        example("iris", cases.iris),
    ],
    domain=cases.is_well_posed,
    budget=Budget(iterations=(1_000, 10_000)),
    library=("sklearn.cluster.SpectralClustering", "sklearn.cluster.spectral_clustering"),
)


def weights(case: Case, ref: Any) -> Array:
    return np.asarray(ref.affinities(case.X.astype(float), case.params["gamma"]))


def embedding(case: Case, ref: Any) -> Array:
    return np.asarray(ref.embed(weights(case, ref), case.params["n_clusters"])[1])


def as_clustered(points: Array, want: Expected) -> Array:
    """Return the embedding as k-means is given it."""
    if want.follows("first-left-out") and points.shape[1] > 1:
        points = points[:, 1:]
    for convention, axis in [("unit-eigenvectors", 0), ("unit-rows", 1)]:
        if want.follows(convention):
            points = points / np.maximum(np.linalg.norm(points, axis=axis, keepdims=True), 1e-300)
    return points


@spec.requirement("spectral_clustering.count")
def count(case: Case, got: Outputs, want: Expected) -> Finding:
    """It makes n_clusters clusters, though a start may now and then leave one empty."""
    k = case.params["n_clusters"]
    used = max(len(np.unique(run.labels)) for run in (got, *got.reruns))
    least = k if got.reruns else min(k, 2)
    return holds(least <= used <= k, f"{used} clusters are made where {k} are asked for.", used, k)


@spec.requirement(
    "spectral_clustering.affinities",
    alone="The labels are right, but affinity_matrix_ does not hold the graph's weights.",
)
def affinities(case: Case, got: Outputs, want: Expected) -> Finding:
    """Off its diagonal, affinity_matrix_ holds exp(−gamma ||xᵢ − xⱼ||²)."""
    apart = 1 - np.eye(len(case.X))
    # Expanding ||x − y||² leaves an error in proportion to ||x||².
    tolerance = rounding(1, np.clip(case.params["gamma"] * np.square(case.X).max() / 10, 1, 100))
    message = "The weights are not exp(−gamma ||xᵢ − xⱼ||²)."
    return close(got.affinities * apart, weights(case, want.ref) * apart, message, tolerance)


@spec.requirement("spectral_clustering.embedding", converges=True)
def in_the_embedding(case: Case, got: Outputs, want: Expected) -> Finding:
    """In the Laplacian's first n_clusters eigenvectors, each point is nearest its cluster's mean."""
    points = want.derive(embedding)
    labels = np.unique(got.labels, return_inverse=True)[1]
    message = "In the spectral embedding, some points belong with another cluster."
    if want.follows("rotation-rounding"):
        scores = roundings.by_rotation(points, labels)
    elif want.follows("pivot-rounding"):
        scores = roundings.by_pivots(points)
    elif want.follows("sign-rounding"):
        scores = roundings.by_sign(points)
    else:
        points = as_clustered(points, want)
        costs = distances_to_means(points, labels)
        inertia = costs[np.arange(len(labels)), labels].sum()
        # Separate components leave no inertia at all, so the embedding's size sets a floor.
        gain = (inertia - costs.min(axis=1).sum()) / max(inertia, 1e-3 * np.square(points).sum())
        return at_most(gain, GAIN, message, labels, costs.argmin(axis=1))
    labels, margin = renumbered(labels, scores.argmax(axis=1)), rounding(scores.max(), 100)
    return picks_the_best(labels, scores, np.arange(scores.shape[1]), margin, message)


def renumbered(labels: Array, like: Array) -> Array:
    """Give each cluster the number that most of its points have in the other labelling."""
    return np.array([np.bincount(like[labels == one]).argmax() for one in np.unique(labels)])[
        labels
    ]


CLOUD = [generated(cases.no_clusters, 1, n_clusters=[3])]
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.REFIT, count=1, of=CLOUD)
spec.twist(whole_numbers(gamma=-2), count=1, of=CLOUD)
spec.situation(
    "spectral_clustering.one-feature",
    "edge",
    "It is right when there is only one feature.",
    generated(partial(cases.no_clusters, features=(1, 1)), 1, gamma=[1.5], n_clusters=[3]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(gamma=-2), count=1, of=CLOUD)

# The commonest come last, as mistakes are looked for under those first.
spec.convention(
    "sign-rounding",
    "Two clusters are told apart by the sign of the second eigenvector.",
    axis="rounding",
    where=lambda case: case.params["n_clusters"] == 2,
)
spec.convention(
    "rotation-rounding",
    "Labels come from rotating the embedding towards the axes (Yu and Shi), not from k-means.",
    axis="rounding",
)
spec.convention(
    "pivot-rounding",
    "Labels come from a pivoted QR of the embedding (Damle, Minden and Ying), not from k-means.",
    axis="rounding",
)
spec.convention(
    "unit-eigenvectors",
    "Each solution of L u = λ D u has length 1, as from a general eigensolver on I − D⁻¹W.",
)
spec.convention("first-left-out", "The trivial first eigenvector is left out: 2 to k are used.")
spec.convention(
    "random-walk",
    "The eigenvectors solve L u = λ D u (Shi and Malik).",
    axis="laplacian",
    default=True,
)
for id, text, edits in [
    (
        "unnormalised",
        "The eigenvectors are those of L = D − W itself.",
        {"np.where(degrees > 0, degrees, 1)": "np.ones(len(W))"},
    ),
    (
        "symmetric",
        "The eigenvectors are those of D^-½ L D^-½, as they are.",
        {"values, V / roots": "values, V"},
    ),
]:
    spec.convention(id, text, axis="laplacian", edits=edits)
spec.convention(
    "loops",
    "Each point's weight of 1 to itself counts towards its degree.",
    edits={"np.fill_diagonal(W, 0)": "pass"},
)
spec.convention(
    "unit-rows", "Each point's coordinates are scaled to length 1 (Ng, Jordan and Weiss)."
)

EXPONENT = "-gamma * squared_distances(X, X)"
FIRST = "vectors[:, :k]"
for id, hint, edits in [
    (
        "distance-not-squared",
        "The weights use the distance, where exp(−gamma d²) needs its square.",
        {EXPONENT: "-gamma * np.sqrt(squared_distances(X, X))"},
    ),
    (
        "gamma-halved",
        "The weights are exp(−gamma d² / 2), but gamma already includes the ½.",
        {EXPONENT: f"{EXPONENT} / 2"},
    ),
    (
        "gamma-as-width",
        "gamma is used as the width σ in exp(−d² / 2σ²), but it is 1 / 2σ².",
        {EXPONENT: "-squared_distances(X, X) / (2 * gamma**2)"},
    ),
    (
        "gamma-divides",
        "The squared distance is divided by gamma, but it should be multiplied by it.",
        {EXPONENT: "-squared_distances(X, X) / gamma"},
    ),
    (
        "largest-eigenvalues",
        "The Laplacian's largest eigenvalues are taken, but the clusters are in its smallest.",
        {FIRST: "vectors[:, -k:]"},
    ),
    (
        "no-laplacian",
        "The eigenvectors are those of the weights themselves: the degrees are never brought in.",
        {"eigh(L / roots / roots.T)": "eigh(-W); roots = 1"},
    ),
    (
        "eigenvectors-shifted",
        "Eigenvectors 2 to k + 1 are used. The last of them cuts through a cluster: use 1 to k.",
        {FIRST: "vectors[:, 1 : k + 1]"},
    ),
    (
        "two-eigenvectors",
        "Only the first two eigenvectors are used, however many clusters are asked for.",
        {FIRST: "vectors[:, :2]"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="spectral_clustering.embedding")


@spec.symptom(
    "no-embedding", "The points are clustered as they are, not in the Laplacian's eigenvectors."
)
def no_embedding(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """On every case, the labels are a fixed point of k-means on X itself."""
    is_split = all(np.ptp(one.got.labels) for one in failed)
    return (
        is_split
        and len(failed) > len(passed)
        and all(is_settled(one.case.X.astype(float), one.got.labels) for one in (*failed, *passed))
    )


spec.caveat(
    "Any fixed point of k-means in the embedding passes, so the choice among starts is not judged. "
    "Only the Gaussian graph is judged, not a nearest-neighbour or precomputed one."
)
spec.caveat(
    "With no affinity_matrix_, the weights are judged through the labels alone: an error too "
    "small to move any point to another cluster would pass.",
    when=lambda got: not got.has("affinities"),
)
