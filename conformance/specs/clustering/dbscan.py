"""DBSCAN: everything is fixed but the clusters' numbers and the owner of a shared border point."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Spec,
    Trial,
    Twin,
    attribute,
    example,
    generated,
    holds,
    same_partition,
    twists,
)
from conformance.specs.clustering import _dbscan_cases as cases
from conformance.specs.clustering._exposing import exposing
from reference.arrays import Array

REFERENCE = "reference.clustering.dbscan:DBSCAN"
SQUARED = "sum((column[:, None] - column) ** 2 for column in X.T)"
WITHIN = "np.sqrt(squared) <= eps"
UNCLAIMED = "(labels == NOISE))"
EXPAND = "frontier.extend(reached[is_core[reached]])"
FAULTS = [
    (
        "squared-distance",
        "Squared distances are compared with eps, not with eps².",
        {WITHIN: "squared <= eps"},
        "noise",
    ),
    (
        "eps-squared",
        "Distances are compared with eps², not with eps.",
        {WITHIN: "np.sqrt(squared) <= eps**2"},
        "noise",
    ),
    (
        "eps-as-diameter",
        "eps is taken as the neighbourhood's diameter, but it is its radius.",
        {WITHIN: "np.sqrt(squared) <= eps / 2"},
        "noise",
    ),
    (
        "manhattan-distance",
        "Neighbours are found by Manhattan distance, not Euclidean distance.",
        {SQUARED: "abs(X[:, None] - X).sum(axis=2) ** 2"},
        "noise",
    ),
    (
        "box-neighbourhood",
        "Each feature is compared with eps by itself, so the neighbourhood is a box, not a ball.",
        {SQUARED: "abs(X[:, None] - X).max(axis=2) ** 2"},
        "noise",
    ),
    (
        "first-two-features",
        "The distance uses only the first two features.",
        {"in X.T)": "in X.T[:2])"},
        "noise",
    ),
    (
        "border-points-are-noise",
        "Only core points are labelled: the border points next to them are left as noise.",
        {UNCLAIMED: "(labels == NOISE) & is_core)"},
        "noise",
    ),
    (
        "noise-never-reclaimed",
        "A point once marked as noise stays noise, even when a later cluster reaches it.",
        {UNCLAIMED: "(labels == NOISE) & (np.arange(len(near)) > seed))"},
        "noise",
    ),
    (
        "expands-from-border-points",
        "Clusters keep growing from border points, but only core points pass a cluster on.",
        {EXPAND: "frontier.extend(reached)"},
        "noise",
    ),
    (
        "no-expansion",
        "A cluster takes its first point's neighbours and stops: their neighbours are not followed.",
        {EXPAND: "pass"},
        "clusters",
    ),
    (
        "one-cluster-number",
        "The cluster number never goes up, so all the clusters share one label.",
        {"cluster += 1": "pass"},
        "clusters",
    ),
]

spec = Spec(
    id="dbscan",
    title="DBSCAN",
    topic="Named: DBSCAN",
    reference=REFERENCE,
    twin=Twin("sklearn.cluster:DBSCAN"),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "core": attribute("core_sample_indices_", optional=True),
        },
        (
            Parameter("eps", ("epsilon", "radius", "Eps")),
            Parameter("min_samples", ("min_pts", "MinPts", "minPts", "min_points", "minpts")),
        ),
    ),
    cases=[
        *(exposing(REFERENCE, edits, cases.patchy) for _, _, edits, _ in FAULTS),
        generated(partial(cases.patchy, min_samples=2), 1),
        generated(partial(cases.patchy, min_samples=8), 1),
        generated(cases.chain, 2),
        generated(cases.shared_border, 3),
        generated(cases.shared_outpost, 1),
        example("iris", partial(cases.named, "iris", 4, rows=50)),
        example("digits", partial(cases.named, "digits", 3, rows=50, features=12)),
    ],
    domain=cases.is_well_posed,
    library=tuple(
        f"sklearn.cluster.{name}"
        for name in ("DBSCAN", "dbscan", "OPTICS", "cluster_optics_dbscan")
    ),
)


def structure(case: Case, ref: Any) -> dict[str, Array]:
    """Return the labels with noise as -1, the core points, and those that each point is near."""
    near = ref.neighbourhoods(case.X.astype(float), case.params["eps"])
    is_core = ref.core_points(near, case.params["min_samples"])
    return {"labels": ref.grow_clusters(near, is_core), "core": is_core, "near": near & is_core}


@spec.requirement("dbscan.noise")
def noise(case: Case, got: Outputs, want: Expected) -> Finding:
    """A point is noise exactly when no core point lies within eps of it."""
    expected = want.derive(structure)["labels"]
    marked = got.labels < 0
    if want.follows("own-noise-label") and (expected < 0).any():
        marked |= got.labels == got.labels[expected.argmin()]
    message = "The points marked as noise are not those with no core point within eps."
    return holds((marked == (expected < 0)).all(), message, got.labels, expected)


@spec.requirement("dbscan.clusters")
def clusters(case: Case, got: Outputs, want: Expected) -> Finding:
    """Two core points share a cluster exactly when a chain of core points links them."""
    right = want.derive(structure)
    message = "The core points, listed here in order, are not grouped by their links."
    return same_partition(got.labels[right["core"]], right["labels"][right["core"]], message)


@spec.requirement("dbscan.borders")
def borders(case: Case, got: Outputs, want: Expected) -> Finding:
    """A border point joins the cluster of one of the core points within eps of it."""
    right = want.derive(structure)
    near_core, expected = right["near"], right["labels"]
    has_owner = (near_core & (got.labels[:, None] == got.labels)).any(axis=1)
    is_due = near_core.any(axis=1) & (expected >= 0)
    message = "A border point is not in the cluster of any core point near it."
    return holds(has_owner[is_due].all(), message, got.labels, expected)


@spec.requirement(
    "dbscan.core", alone="The labels are right, but core_sample_indices_ is not the core points."
)
def core(case: Case, got: Outputs, want: Expected) -> Finding:
    """core_sample_indices_ lists the points with min_samples neighbours or more."""
    listed, expected = np.sort(got.core, axis=None), np.flatnonzero(want.derive(structure)["core"])
    message = "core_sample_indices_ does not list the core points."
    return holds(np.array_equal(listed, expected), message, listed, expected)


PATCHY = [generated(cases.patchy, 1)]
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.REFIT, count=1, of=PATCHY)
for id, text, source in [
    (
        "one-feature",
        "It is right when there is only one feature.",
        generated(partial(cases.patchy, features=(1, 1)), 1),
    ),
    ("integer-array", "It is right on an array of an integer type.", generated(cases.lattice, 2)),
    ("identical-rows", "Identical rows each count as a neighbour.", generated(cases.stacks, 1)),
    (
        "every-point-core",
        "With min_samples=1 there is no noise.",
        generated(partial(cases.patchy, min_samples=1), 1),
    ),
    (
        "only-noise",
        "With no core point, every point is noise.",
        generated(cases.shared_border, 2, min_samples=[5, 20]),
    ),
    (
        "one-cluster",
        "With a large eps, every point is in one cluster.",
        generated(cases.shared_border, 1, eps=[50.0], min_samples=[8]),
    ),
]:
    spec.situation(f"dbscan.{id}", "edge", text, source)
spec.twist(twists.huge_offset(), twists.tiny_scale(eps=1), of=PATCHY)

LABELS = "self.labels_ = grow_clusters(near, is_core)"
spec.convention(
    "own-noise-label",
    "Noise is not marked by −1, but by a label that no cluster has.",
    edits={LABELS: f"{LABELS} + 1"},
)
spec.convention(
    "self-excluded",
    "A core point needs min_samples other points, one more than usual: it does not count itself, "
    "or the count is compared by > in place of ≥.",
    accepted=False,
    edits={">= min_samples": "> min_samples"},
)

for id, hint, edits, caught_by in FAULTS:
    spec.fault(id, hint, edits, caught_by=f"dbscan.{caught_by}")
spec.fault(
    "border-points-bridge-clusters",
    "Clusters that share a border point are joined, but only core points link a cluster together.",
    {
        EXPAND: "frontier.extend(reached)",
        "cluster = 0": "cluster, near = 0, near & (is_core | is_core[:, None])",
    },
    caught_by="dbscan.clusters",
)
spec.fault(
    "stricter-when-expanding",
    "min_samples neighbours are enough to start a cluster, but more are needed to pass it on: use ≥ in both places.",
    {
        "return near.sum": "global least; least = min_samples; return near.sum",
        EXPAND: "frontier.extend(reached[near[reached].sum(axis=1) > least])",
    },
    caught_by="dbscan.noise",
)
spec.fault(
    "identical-rows-not-counted",
    "The duplicates of a row are not counted among its neighbours, though they lie at distance 0.",
    {WITHIN: f"({WITHIN}) & ((squared > 0) | np.eye(len(X), dtype=bool))"},
    caught_by="dbscan.identical-rows",
)


@spec.symptom(
    "clusters-in-pieces",
    "The noise is right, but clusters are cut into pieces: each must grow until no core point in it "
    "has a neighbour left.",
)
def clusters_in_pieces(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def passes(finding: Finding | None) -> bool:
        return finding is not None and finding.outcome == "pass"

    def joins_none(case: Case, got: Outputs, want: Expected) -> bool:
        right = want.derive(structure)
        pairs = np.c_[got.labels, right["labels"]][right["core"]]
        return len(np.unique(pairs, axis=0)) == len(set(pairs[:, 0]))

    is_cut = not all(passes(clusters(*one)) for one in failed)
    return is_cut and all(passes(noise(*one)) and joins_none(*one) for one in failed)
