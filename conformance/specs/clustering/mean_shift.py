"""Mean shift: the centres are the modes that windows climb to. Close modes may merge in any way."""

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
    data,
    example,
    generated,
    holds,
    twists,
)
from conformance.specs.clustering import _mean_shift_cases as cases
from conformance.specs.clustering._centres import picks_the_nearest, whole_numbers
from reference.arrays import Array

AT_REST = Tolerance(cases.SAME, "solvers stop once a step is a small share of the bandwidth")
# Windows started on a grid, to save time, may miss a mode that draws fewer points than this.
SMALL_BASIN = 5

spec = Spec(
    id="mean_shift",
    title="Mean shift",
    topic="Named: mean shift",
    reference="reference.clustering.mean_shift:MeanShift",
    twin=Twin("sklearn.cluster:MeanShift"),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "centres": attribute(
                "cluster_centers_",
                shape="?d",
                optional=True,
                aliases=("centroids", "centroids_", "centers", "centers_", "centres", "centres_"),
            ),
            "predicted": call("predict", "X_new", shape="q", holds="clusters", optional=True),
        },
        (
            Parameter("bandwidth", ("radius", "h", "window_size", "kernel_bandwidth")),
            Parameter("seeds", optional=True),
            Parameter("cluster_all", optional=True),
        ),
    ),
    cases=[
        generated(cases.distinct_modes, 5),
        generated(cases.heaps, 2),
        generated(cases.neighbouring_modes, 1),
        generated(cases.long_slope, 2),
        generated(cases.seeded, 2),
        generated(cases.several_seeds, 1),
        generated(cases.orphans, 1),
        example("iris", partial(data.named, "iris", rows=24), bandwidth=1.23),
    ],
    domain=cases.is_well_posed,
    budget=Budget(iterations=(1_000, 10_000)),
    axes={"seeds": "sd"},
    library=("sklearn.cluster.MeanShift", "sklearn.cluster.mean_shift"),
)


def gaps_to_groups(case: Case, points: Array, want: Expected) -> Array:
    """Return the distance, in bandwidths, from each point to the box of each group of modes."""
    found, points = want.derive(cases.landscape), points[:, None]
    outside = points - np.clip(points, found["low"], found["high"])
    return np.linalg.norm(outside, axis=2) / case.params["bandwidth"]


def modes_of(want: Expected) -> Array:
    return np.unique(want.derive(cases.landscape)["ends"], axis=0)


@spec.requirement(
    "mean_shift.modes",
    converges=True,
    essential="Labels alone do not show where the windows end: expose cluster_centers_.",
)
def modes(case: Case, got: Outputs, want: Expected) -> Finding:
    """Every centre is the mean of its own window, or an average of close modes."""
    X, h = case.X.astype(float), case.params["bandwidth"]
    moved = want.ref.shift(got.centres, X, h)
    has_points = want.ref.windows(got.centres, X, h).any(axis=1)
    steps = np.where(has_points, np.linalg.norm(moved - got.centres, axis=1) / h, np.inf)
    errors = np.minimum(steps, gaps_to_groups(case, got.centres, want).min(axis=1))
    message = "A centre is not the mean of the points within the bandwidth of it."
    return at_most(errors.max(initial=0), AT_REST, message, got.centres, moved)


@spec.requirement("mean_shift.complete", converges=True)
def complete(case: Case, got: Outputs, want: Expected) -> Finding:
    """A mode that is isolated, seeded or reached by five points has a centre within the bandwidth."""
    groups, h = want.derive(cases.landscape)["groups"], case.params["bandwidth"]
    is_due = np.bincount(groups) >= (SMALL_BASIN if case.params["seeds"] is None else 1)
    if case.params["seeds"] is None:
        is_linked = (want.ref.distances(case.X, case.X) <= 2 * h) & (groups[:, None] != groups)
        is_due |= np.bincount(groups, is_linked.any(axis=1)) == 0
    is_found = gaps_to_groups(case, got.centres, want).min(axis=0, initial=np.inf) <= 1
    return holds(is_found[is_due].all(), "A mode has no centre.", got.centres, modes_of(want))


@spec.requirement(
    "mean_shift.merged",
    converges=True,
    alone="Windows that end at the same mode are not merged into one cluster.",
)
def merged(case: Case, got: Outputs, want: Expected) -> Finding:
    """No mode is listed twice."""
    gaps = np.linalg.norm(got.centres[:, None] - got.centres, axis=2) / case.params["bandwidth"]
    is_repeated = np.triu(gaps < cases.SHORTEST_STEP / 5, 1).any()
    return holds(not is_repeated, "Two centres are the same mode.", got.centres, modes_of(want))


@spec.requirement(
    "mean_shift.seeds",
    converges=True,
    alone="seeds is not followed: the centres are not where the seeds' windows end.",
)
def seeds(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With seeds given, the centres are the modes that those seeds climb to."""
    if case.params["seeds"] is None:
        return None
    error = gaps_to_groups(case, got.centres, want).min(axis=1).max(initial=0)
    return at_most(error, AT_REST, "No seed leads to this centre.", got.centres, modes_of(want))


@spec.requirement(
    "mean_shift.labels",
    converges=True,
    alone="The centres are right, but labels_ does not give each point its own.",
)
def labels(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every point is labelled with its nearest centre, or with the one that it climbs to."""
    rows = (got.labels >= 0) | case.params["cluster_all"]
    if not rows.any() or not len(got.centres):
        return None
    distances = want.ref.distances(case.X.astype(float), got.centres)
    message = "A point is not labelled with its nearest centre."
    if want.follows("basin-labels") and case.params["seeds"] is None:
        groups = want.derive(cases.landscape)["groups"]
        distances = np.maximum(gaps_to_groups(case, got.centres, want).T[groups], AT_REST.value)
        message = "A point is not labelled with the centre that it climbs to."
    return picks_the_nearest(
        got.labels[rows], distances[rows], np.arange(len(got.centres)), message
    )


@spec.requirement(
    "mean_shift.orphans",
    alone="With cluster_all=False, −1 does not mark the points beyond the bandwidth of all centres.",
)
def orphans(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With cluster_all=False, the points in no centre's window are labelled −1."""
    if case.params["cluster_all"]:
        return None
    reach = want.ref.distances(case.X, got.centres).min(axis=1) / case.params["bandwidth"]
    is_right = ((got.labels == -1) == (reach > 1)) | (np.abs(reach - 1) < cases.EDGE)
    return holds(is_right.all(), "Other points are labelled −1.", got.labels == -1, reach > 1)


@spec.requirement("mean_shift.predict", alone="predict does not choose the nearest centre.")
def predict(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """New points go to their nearest centre, where climbing from them agrees."""
    X, X_new, h = case.X.astype(float), case.X_new.astype(float), case.params["bandwidth"]
    distances = want.ref.distances(X_new, got.centres)
    rows = (distances.min(axis=1) <= h) | case.params["cluster_all"]
    if want.follows("basin-labels"):
        climbed = want.ref.distances(want.ref.climb(X_new, X, h), got.centres) / h
        rows &= climbed[np.arange(len(X_new)), distances.argmin(axis=1)] <= AT_REST.value
    if not rows.any():
        return None
    names, message = np.arange(len(got.centres)), "A new point is not given its nearest centre."
    return picks_the_nearest(got.predicted[rows], distances[rows], names, message)


HEAPS = [generated(cases.distinct_modes, 1)]
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, count=1, of=HEAPS)
spec.twist(twists.REFIT, twists.ONE_QUERY, whole_numbers(bandwidth=1), count=1, of=HEAPS)
spec.situation(
    "mean_shift.lone-points",
    "edge",
    "A point alone in its window is a cluster, and one window that holds all makes one cluster.",
    generated(cases.lone_points, 2, bandwidth=[1.0, 60.0]),
)
spec.situation(
    "mean_shift.empty-window",
    "edge",
    "A seed with no point in its window makes no cluster, or is refused.",
    generated(partial(cases.seeded, stray=True), 1),
    may_refuse=True,
)
spec.twist(twists.huge_offset(), twists.tiny_scale(bandwidth=1), count=1, of=HEAPS)

FLAT = "(u <= 1).astype(float)"
spec.convention(
    "basin-labels",
    "A point is labelled with the mode that it climbs to, which need not be the nearest.",
    edits={"self.predict(X)": "self.predict(modes if self.seeds is None else X)"},
)
spec.convention(
    "gaussian-kernel",
    "The window is a Gaussian whose standard deviation is the bandwidth, not a ball.",
    accepted=False,
    edits={FLAT: "np.exp(-(u**2) / 2) * (u < 20)"},
)

REACH = "distances(positions, X) / bandwidth"
DISTANCE = "np.sqrt(squared_distances(points, others))"
STEP = "shift(positions, X, bandwidth)"
for id, hint, edits, caught_by in [
    (
        "squared-distance",
        "Squared distances are compared with the bandwidth, not with its square.",
        {REACH: "distances(positions, X) ** 2 / bandwidth"},
        "modes",
    ),
    (
        "bandwidth-squared",
        "Distances are compared with the square of the bandwidth.",
        {REACH: f"{REACH}**2"},
        "modes",
    ),
    (
        "bandwidth-as-diameter",
        "The bandwidth is taken as the window's diameter, but it is its radius.",
        {REACH: f"2 * {REACH}"},
        "modes",
    ),
    (
        "manhattan-distance",
        "Windows are measured by Manhattan distance, not Euclidean distance.",
        {DISTANCE: "abs(points[:, None] - others).sum(axis=2)"},
        "modes",
    ),
    (
        "box-window",
        "Each feature is compared with the bandwidth by itself, so the window is a box, not a ball.",
        {REACH: "abs(positions[:, None] - X).max(axis=2) / bandwidth"},
        "modes",
    ),
    (
        "median-update",
        "A window moves to the median of its points, not to their mean.",
        {"weights @ X": "totals * [np.median(X[w > 0] if w.any() else X, 0) for w in weights]"},
        "modes",
    ),
    (
        "single-shift",
        "Each window is moved once, where it should move until it comes to rest.",
        {"range(max_iter)": "range(1)"},
        "modes",
    ),
    (
        "stops-with-the-first-window",
        "The loop ends as soon as one window is at rest, while others are still moving.",
        {"previous).max()": "previous).max(axis=1).min()"},
        "modes",
    ),
    (
        "data-moves",
        "Means are taken over the shifted points, but the data must stay where it is.",
        {STEP: "shift(positions, positions if len(seeds) == len(X) else X, bandwidth)"},
        "modes",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"mean_shift.{caught_by}")


@spec.symptom("stops-after-one-shift", "The centres are one shift from a point, not at rest.")
def stops_after_one_shift(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def is_one_shift(case: Case, got: Outputs, want: Expected) -> bool:
        ends = want.ref.shift(case.X, case.X, case.params["bandwidth"])
        return bool(want.ref.distances(got.centres, ends).min(axis=1).max() < 1e-4)

    return len(failed) > len(passed) and all(is_one_shift(*one) for one in failed)


spec.caveat(
    "Modes within one bandwidth of each other may be kept, dropped or averaged, so the rule for "
    "merging them is not judged. Nor is an estimated bandwidth."
)
