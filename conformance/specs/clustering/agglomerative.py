"""Agglomerative clustering: any partition that cheapest merges lead to is right."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Trial,
    Twin,
    attribute,
    close,
    data,
    example,
    generated,
    holds,
    rounding,
    same_partition,
    twists,
)
from conformance.kit.observations import N_CLUSTERS
from conformance.specs.clustering import _merges as merges
from conformance.specs.clustering._agglomerative_faults import (
    FAULTS,
    SIZE_UPDATED_FIRST,
    ZEROS_SKIPPED,
)
from conformance.specs.clustering._exposing import exposing
from reference.clustering.agglomerative import LINKAGES, AgglomerativeClustering

REFERENCE = "reference.clustering.agglomerative:AgglomerativeClustering"


def cloud(rng: Random, linkage: str = "ward", rows: data.Span = (16, 22)) -> Case:
    """With no gaps in the data, each linkage cuts it in its own way."""
    X = data.points(rng, rows=rows, stretch=1.5, offset=3)["X"] * rng.choice([0.5, 1, 4])
    return Case({"X": X}, {"n_clusters": data.between(rng, (2, 6)), "linkage": linkage})


def lattice(rng: Random, linkage: str, cut_in_tie: bool) -> Case:
    """Many distances tie. There are few points, as every tie is followed."""
    while True:
        X = np.c_[np.divmod(rng.choice(25, 9, replace=False), 5)].astype(float)
        k = data.between(rng, (3, 7) if cut_in_tie else (3, 4))
        heights = AgglomerativeClustering(k, linkage).fit(X).distances_
        if not cut_in_tie or heights[-k] == heights[1 - k]:
            return Case({"X": X}, {"n_clusters": k, "linkage": linkage})


spec = Spec(
    id="agglomerative",
    title="Agglomerative clustering",
    topic="Named: agglomerative clustering and Ward",
    reference=REFERENCE,
    twin=Twin("sklearn.cluster:AgglomerativeClustering", {"compute_distances": True}),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "children": attribute("children_", holds="plain", optional=True),
            "heights": attribute("distances_", finite=False, optional=True),
        },
        (N_CLUSTERS, Parameter("linkage", ("method", "link", "linkage_type"), optional=True)),
    ),
    cases=[
        *(exposing(REFERENCE, edits, partial(cloud, linkage=one)) for *_, edits, one in FAULTS),
        generated(cloud, 6, linkage=["single", "complete", "average"], n_clusters=[2, 5, 9, 3]),
        example("iris", partial(data.named, "iris", rows=20), n_clusters=3, linkage="ward"),
        example("digits", partial(data.named, "digits", rows=20), n_clusters=5, linkage="ward"),
    ],
    domain=lambda case: len(case.X) >= max(case.params["n_clusters"], 2),
    library=(
        *(
            f"sklearn.cluster.{name}"
            for name in (
                "AgglomerativeClustering",
                "FeatureAgglomeration",
                "ward_tree",
                "linkage_tree",
            )
        ),
        *(f"scipy.cluster.hierarchy.{name}" for name in ("linkage", "fclusterdata", *LINKAGES)),
    ),
)


@spec.requirement("agglomerative.count")
def count(case: Case, got: Outputs, want: Expected) -> Finding:
    """It makes n_clusters clusters."""
    made, k = len(np.unique(got.labels)), case.params["n_clusters"]
    return holds(made == k, f"{made} clusters are made where {k} are asked for.", made, k)


@spec.requirement("agglomerative.partition")
def partition(case: Case, got: Outputs, want: Expected) -> Finding:
    """The clusters come from always merging a cheapest pair, with ties broken in any way."""
    message = f"No sequence of cheapest {case.params['linkage']} merges gives these clusters."
    finding = same_partition(got.labels, want.labels, message)
    is_tie = finding.outcome == "fail" and merges.can_be_reached(got.labels, case, want.ref)
    return holds(True, message) if is_tie else finding


@spec.requirement(
    "agglomerative.tree", alone="The labels are right, but children_ is not the tree of the merges."
)
def tree(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """children_, where it numbers its nodes as scikit-learn does, holds the cheapest merges."""
    made = merges.branches(got.children, len(case.X))
    if not made or want.derive(merges.has_ties):
        return None
    right = merges.branches(want.children, len(case.X)) or set()
    message = "children_ joins clusters that no cheapest merge joins."
    return holds(
        made <= right and len(got.children) == len(made), message, got.children, want.children
    )


@spec.requirement(
    "agglomerative.heights", alone="The labels are right, but distances_ is not the merges' costs."
)
def heights(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """distances_, where it has an entry per merge, holds the cost of each."""
    n, k = len(case.X), case.params["n_clusters"]
    if got.heights.shape not in ((n - 1,), (n - k,)) or want.derive(merges.has_ties):
        return None
    expected = np.sort(want.heights[: len(got.heights)])
    message = "distances_ does not hold the costs of the merges."
    return close(np.sort(got.heights), expected, message, rounding(want.heights.max(), 10))


# One per linkage, so that a candidate with a single linkage meets every twist.
SMALL = [generated(partial(cloud, linkage=one, rows=(12, 14)), 1) for one in LINKAGES]
spec.twist(
    twists.DUPLICATE_ROWS,
    twists.CONSTANT_FEATURE,
    twists.ONE_FEATURE,
    twists.REFIT,
    count=4,
    of=SMALL,
)
spec.twist(
    twists.integers(scale=3),
    count=4,
    of=[generated(partial(cloud, linkage=one, rows=(14, 14)), 1) for one in ("ward", "average")],
)
spec.situation(
    "agglomerative.ties",
    "edge",
    "Where costs tie, it still merges one cheapest pair at a time.",
    *(
        generated(partial(lattice, linkage=one, cut_in_tie=is_tied), 1)
        for one in LINKAGES
        for is_tied in (False, True)
    ),
)
spec.situation(
    "agglomerative.extreme-counts",
    "edge",
    "It can make one cluster, or one per point.",
    generated(partial(cloud, rows=(6, 6)), 3, n_clusters=[1, 6, 5]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), count=4, of=SMALL)


def uses(linkage: str, case: Case) -> bool:
    return bool(case.params["linkage"] == linkage)


for linkage in LINKAGES:
    spec.capability(f"{linkage}-linkage", f"{linkage} linkage", partial(uses, linkage))

for id, text, height in [
    ("height-is-rise", "the rise in the sum of squares", "paid"),
    ("height-is-twice-rise", "twice the rise in the sum of squares", "2 * paid"),
    ("height-is-root-of-rise", "the root of the rise in the sum of squares", "np.sqrt(paid)"),
]:
    spec.convention(
        id,
        f"For Ward, distances_ holds {text}.",
        axis="height",
        edits={"np.sqrt(2 * paid)": height},
    )

for id, hint, edits, _ in FAULTS:
    spec.fault(id, hint, edits, caught_by="agglomerative.partition")
spec.fault(
    "size-updated-first",
    "Average linkage weights the first cluster by its size after the merge: update the sizes last.",
    SIZE_UPDATED_FIRST,
    caught_by="agglomerative.partition",
)
spec.fault(
    "identical-rows-not-merged",
    "Pairs at distance 0 are skipped along with the diagonal, so identical rows are not merged first.",
    ZEROS_SKIPPED,
    caught_by="agglomerative.duplicate-rows",
)


@spec.symptom(
    "cut-at-a-height",
    "Where merges tie at the cut, the number of clusters is wrong: stop after n − n_clusters "
    "merges, not at a height.",
)
def cut_at_a_height(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def is_miscut_in_tie(case: Case, got: Outputs, want: Expected) -> bool:
        k = case.params["n_clusters"]
        return len(np.unique(got.labels)) != k and np.isclose(*want.heights[[-k, 1 - k]]).item()

    return all(is_miscut_in_tie(*one) for one in failed)


@spec.symptom(
    "identical-rows-parted",
    "Identical rows end in different clusters, as when a distance of 0 is taken for the diagonal.",
)
def identical_rows_parted(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def are_parted(case: Case, got: Outputs) -> bool:
        distinct, labelled = (
            len(np.unique(A, axis=0)) for A in (case.X, np.c_[case.X, got.labels])
        )
        return bool(case.params["n_clusters"] <= distinct < labelled)

    return all(are_parted(one.case, one.got) for one in failed)
