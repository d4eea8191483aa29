"""k-means: any fixed point of Lloyd's two steps is right, however poor its inertia."""

from functools import lru_cache, partial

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
    Twin,
    at_most,
    attribute,
    call,
    close,
    data,
    example,
    generated,
    holds,
    picks_the_best,
    rounding,
    same_partition,
    twists,
    worst,
)
from conformance.kit.observations import MAX_ITER, N_CLUSTERS, RANDOM_STATE
from conformance.specs.clustering import _kmeans_cases as cases
from conformance.specs.clustering._kmeans_faults import add_faults
from reference.arrays import Array
from reference.clustering import kmeans

GAIN = Tolerance(1e-3, "solvers may stop once a step would gain under 0.1% of the inertia")

spec = Spec(
    id="kmeans",
    title="k-means",
    topic="k-means",
    reference="reference.clustering.kmeans:KMeans",
    twin=Twin("sklearn.cluster:KMeans", {"tol": 0, "n_init": 1}),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "centres": attribute(
                "cluster_centers_",
                shape="kd",
                optional=True,
                aliases=("centroids", "centroids_", "centers", "centres", "means"),
            ),
            "predicted": call("predict", "X_new", shape="q", holds="clusters", optional=True),
            "inertia": attribute("inertia_", shape="", optional=True),
        },
        (N_CLUSTERS, Parameter("init", optional=True), MAX_ITER, RANDOM_STATE),
    ),
    cases=[
        generated(cases.cloud, 6, n_clusters=[3, 2, 5, 4]),
        generated(cases.slow_start, 3),
        generated(cases.false_rest, 1),
        generated(cases.mirrored_shell, 5),
        generated(cases.poor_optimum, 1),
        generated(cases.one_step, 1),
        generated(cases.several_clouds, 1, n_clusters=[3]),
        example("iris", partial(data.named, "iris", rows=50), n_clusters=3),
        example("digits", partial(data.named, "digits", rows=40, features=8), n_clusters=4),
    ],
    domain=cases.is_well_posed,
    # An emptied cluster may be dropped, so the number of centres is for kmeans.count to judge.
    sizes=lambda case: {"k": -1},
    budget=Budget(iterations=(1_000, 10_000)),
    library=(
        *(
            f"sklearn.cluster.{name}"
            for name in ("KMeans", "k_means", "MiniBatchKMeans", "BisectingKMeans")
        ),
        "scipy.cluster.vq.kmeans",
        "scipy.cluster.vq.kmeans2",
    ),
)


def clusters(case: Case, got: Outputs) -> tuple[Array, Array]:
    """Return the labels as row numbers of the centres, and the centres: given, or else implied."""
    if not got.has("centres"):
        names, labels = np.unique(got.labels, return_inverse=True)
        return labels, kmeans.update(case.X, labels, np.zeros((len(names), case.X.shape[1])))
    return got.labels, got.centres


def names_centres(got: Outputs) -> bool:
    """Say whether every label is the number of a row of the centres, if there are any."""
    return not got.has("centres") or {*got.labels.tolist()} <= {*range(len(got.centres))}


def is_finished(case: Case, got: Outputs) -> bool:
    """Say whether a fixed point is due, and whether the labels can be read at all."""
    return case.params["max_iter"] > 1 and names_centres(got)


@lru_cache(256)
def total_variance(case: Case) -> float:
    return float(case.X.var(axis=0).sum())


def share_of_inertia(gain: float, case: Case, labels: Array, centres: Array) -> float:
    # With a centre on every point the inertia is zero, so rounding sets the scale.
    floor = 1e-9 * len(case.X) * total_variance(case)
    return gain / max(kmeans.inertia(case.X, labels, centres), floor)


@spec.requirement("kmeans.count")
def count(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """It makes n_clusters clusters, though a start may now and then leave one empty."""
    k = case.params["n_clusters"]
    used = max(len({*run.labels.tolist()}) for run in (got, *got.reruns))
    is_enough = used == k or len(got.reruns) < cases.CLOUDS - 1
    made = max(used, len(got.centres)) if is_enough and got.has("centres") else used
    return worst(
        holds(
            made <= k and is_enough, f"{made} clusters are made where {k} are asked for.", made, k
        ),
        holds(names_centres(got), "A label is not the number of a row of the centres.", got.labels),
    )


@spec.requirement(
    "kmeans.nearest",
    converges=True,
    alone="Some points are not with their nearest centre: the loop ends while assignments are "
    "still changing, or a step inside it is not Lloyd's.",
)
def nearest(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every point is labelled with its nearest centre."""
    if not is_finished(case, got):
        return None
    labels, centres = clusters(case, got)
    distances = want.ref.squared_distances(case.X, centres)
    gain = (distances[np.arange(len(labels)), labels] - distances.min(axis=1)).sum()
    message = "Some points are nearer to another centre than to their own."
    return at_most(
        share_of_inertia(gain, case, labels, centres),
        GAIN,
        message,
        labels,
        distances.argmin(axis=1),
    )


@spec.requirement(
    "kmeans.means",
    converges=True,
    alone="The points have their nearest centres, but these are not their means: the loop ends "
    "while centres are still moving, or a step inside it is not Lloyd's.",
)
def means(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every centre is the mean of its points."""
    if not is_finished(case, got):
        return None
    moved = want.ref.update(case.X, got.labels, got.centres)
    gain = ((moved - got.centres)[got.labels] ** 2).sum()
    message = "A centre is not the mean of its points."
    return at_most(
        share_of_inertia(gain, case, got.labels, moved), GAIN, message, got.centres, moved
    )


@spec.requirement(
    "kmeans.start", alone="init is ignored: the fit does not start from the centres given."
)
def start(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Started in a local optimum, it stays there."""
    if "stays_in" not in case.data:
        return None
    return same_partition(got.labels, want.labels, "It leaves the local optimum that init is in.")


@spec.requirement("kmeans.steps", alone="max_iter is ignored: the fit runs on to the end.")
def steps(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """max_iter ends the fit."""
    if case.params["max_iter"] > 1 or len(case.runs) == 1:
        return None
    # Loops count differently, and some update point by point, so the step itself is not compared.
    ends = [
        same_partition(run.labels, kmeans.lloyd(one.X, one.params["init"], 300)[1], "").outcome
        for one, run in zip(case.runs, (got, *got.reruns), strict=True)
    ]
    return holds(set(ends) != {"pass"}, "With max_iter=1 it still ends where many steps lead.")


@spec.requirement(
    "kmeans.predict", alone="predict does not choose the nearest of the fitted centres."
)
def predict(case: Case, got: Outputs, want: Expected) -> Finding:
    """New points go to their nearest centre."""
    distances = want.ref.squared_distances(case.X_new, got.centres)
    message = "A new point is not given its nearest centre."
    return picks_the_best(
        got.predicted, -distances, np.arange(len(got.centres)), rounding(distances.max()), message
    )


@spec.requirement(
    "kmeans.inertia",
    converges=True,
    alone="inertia_ is not the sum of squared distances to the centres.",
)
def inertia(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """inertia_ is the sum of the squared distances from the points to their centres."""
    if not is_finished(case, got):
        return None
    total = want.ref.inertia(case.X, *clusters(case, got))
    # It may have been worked out half a step before the end.
    slack = Tolerance(2 * GAIN.value * total + 1e-6 * total_variance(case), GAIN.reason)
    return close(got.inertia, total, "inertia_ does not fit the centres and labels.", slack)


def keeps_clusters_apart(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With centres to look at, an emptied cluster may stay empty or go. NaN there fails the form."""
    merged = not got.has("centres") and any(np.ptp(run.labels) == 0 for run in (got, *got.reruns))
    return holds(not merged, "From some starts, all the points end in one cluster.")


CLOUDS = [generated(cases.cloud, 2, n_clusters=[3, 2])]
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, count=1, of=CLOUDS)
spec.twist(twists.REFIT, twists.FAR_QUERY, twists.ONE_QUERY, count=1, of=CLOUDS)
spec.twist(twists.integers(), of=CLOUDS)
spec.situation(
    "kmeans.one-cluster",
    "edge",
    "One cluster has the mean as its centre.",
    generated(cases.cloud, 1, n_clusters=[1]),
)
spec.situation(
    "kmeans.empty-cluster",
    "edge",
    "A cluster that loses all its points does no harm.",
    generated(cases.two_heaps, 1, n_clusters=[2]),
    generated(cases.stranded_centre, 1),
    judged_by=["kmeans.nearest", "kmeans.means"],
    judge=keeps_clusters_apart,
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), of=[generated(cases.slow_start, 2)])
spec.situation(
    "kmeans.outlier",
    "stress",
    "A far outlier does not end the fit early.",
    example("outlier", cases.outlier),
)

spec.capability(
    "given-start", "starting centres given as init", lambda case: case.params["init"] is not None
)

add_faults(spec)
