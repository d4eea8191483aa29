"""BIRCH: given the rows' order the CF tree is unique, so its subclusters are compared exactly."""

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Spec,
    Twin,
    attribute,
    call,
    close,
    example,
    generated,
    holds,
    same_partition,
    twists,
)
from conformance.kit.observations import N_CLUSTERS
from conformance.specs.clustering import _birch_cases as cases
from conformance.specs.clustering._birch_subclusters import (
    cluster_means,
    covers,
    distances,
    has_subclusters,
    has_these_centres,
)
from conformance.specs.clustering._birch_variants import add_variants
from conformance.specs.clustering._centres import is_settled, picks_the_nearest, whole_numbers
from reference.arrays import Array

# Leaves get the same capacity as other nodes, so that one tree is right with or without that choice.
SMALL = [3, 2, 4, 5]

spec = Spec(
    id="birch",
    title="BIRCH",
    topic="Named: Birch",
    reference="reference.clustering.birch:Birch",
    twin=Twin("sklearn.cluster:Birch"),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            "centres": attribute(
                "subcluster_centers_",
                shape="?d",
                optional=True,
                aliases=("subcluster_centres_", "subcluster_centroids_"),
            ),
            "groups": attribute("subcluster_labels_", shape="?", holds="clusters", optional=True),
            "predicted": call("predict", "X_new", shape="q", holds="clusters", optional=True),
            "distances": call("transform", "X_new", shape="q?", optional=True),
        },
        (
            Parameter("threshold", ("T", "radius", "max_radius")),
            Parameter("branching_factor", ("B", "branching", "max_entries"), optional=True),
            Parameter("n_clusters", N_CLUSTERS.aliases, optional=True),
            Parameter(
                "leaf_capacity",
                ("L", "leaf_size", "max_leaf_size", "max_leaf_entries"),
                optional=True,
            ),
        ),
    ),
    cases=[
        generated(cases.pairs, 2),
        generated(cases.one_leaf, 4, n_clusters=[None, None, None, 3]),
        generated(
            cases.deep_tree,
            8,
            branching_factor=SMALL,
            leaf_capacity=SMALL,
            n_clusters=[None, None, 4],
        ),
        generated(cases.distant_heaps, 3),
        example("iris", cases.iris),
    ],
    domain=cases.is_well_posed,
    library=("sklearn.cluster.Birch",),
)


def replayed(case: Case, got: Outputs, want: Expected, message: str) -> Finding | None:
    if not got.has("centres") and case.params["n_clusters"] is not None:
        return None
    if want.follows("shuffled-rows") and "any_order" not in case.data:
        return covers(case, got.centres if got.has("centres") else cluster_means(case, got))
    return has_subclusters(case, got, want, want.centres, message)


def splits(case: Case) -> bool:
    """Say whether the case is one that shows how nodes split."""
    return "any_order" not in case.data and bool(case.params["branching_factor"] < len(case.X))


@spec.requirement(
    "birch.subclusters", essential="Expose subcluster_centers_, or take n_clusters=None."
)
def subclusters(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A row joins its nearest subcluster if their joint radius is within the threshold."""
    message = "The subclusters are not those that the rows, taken in order, make."
    return None if splits(case) else replayed(case, got, want, message)


@spec.requirement(
    "birch.tree", essential="Take branching_factor: without it, a list cannot be told from a tree."
)
def tree(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Full nodes split around their farthest pair, and rows descend by the nearest entries."""
    message = "The subclusters are not those of a CF tree with this branching factor."
    return replayed(case, got, want, message) if splits(case) else None


def group_of_each_centre(case: Case, got: Outputs) -> Array | None:
    """Return the subclusters' labels: as exposed, or else as the points nearest to each show."""
    if got.has("groups"):
        return got.groups if len(got.groups) == len(got.centres) else None
    return np.asarray(got.labels[distances(case.X, got.centres).argmin(axis=0)])


@spec.requirement(
    "birch.labels", alone="The subclusters are right, but points do not take their labels."
)
def labels(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A point has the label of its nearest subcluster."""
    gaps, message = distances(case.X, got.centres), "A point lacks its nearest subcluster's label."
    if case.params["n_clusters"] is None:
        if want.follows("member-labels"):
            return has_these_centres(case, cluster_means(case, got), got.centres, message)
        return same_partition(got.labels, gaps.argmin(axis=1), message)
    if want.follows("member-labels") or want.follows("reassigned-labels"):
        return None
    if (groups := group_of_each_centre(case, got)) is None:
        return holds(False, "subcluster_labels_ does not have one label per subcluster.")
    return picks_the_nearest(got.labels, gaps, groups, message)


@spec.requirement(
    "birch.groups", alone="The subclusters are not grouped into n_clusters by their distances."
)
def groups(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The subclusters are grouped into n_clusters, and distant heaps are kept apart."""
    k, used = case.params["n_clusters"], len(np.unique(got.labels))
    if k is None:
        return None
    # A group may be the nearest to no point, and k-means may leave one empty.
    if used > k or used < min(k, 2):
        return holds(False, f"{used} clusters are made where {k} are asked for.", used, k)
    if "y" not in case.data or (want.follows("k-means-groups") and is_stuck(case, got)):
        return holds(True, "")
    return same_partition(got.labels, case.y, "The clusters are not the distant heaps.")


def is_stuck(case: Case, got: Outputs) -> bool:
    """Say whether the groups are a local optimum of k-means on the subclusters' centres."""
    if not got.has("centres") or (named := group_of_each_centre(case, got)) is None:
        return False
    return len(np.unique(named)) == case.params["n_clusters"] and is_settled(got.centres, named)


@spec.requirement("birch.predict", alone="predict does not give the nearest subcluster's label.")
def predict(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """New points take the label of their nearest subcluster."""
    if want.follows("reassigned-labels") and case.params["n_clusters"] is not None:
        return None
    gaps = distances(case.X_new, got.centres)
    message = "A new point lacks its nearest subcluster's label."
    if got.has("groups") and len(got.groups) == len(got.centres):
        return picks_the_nearest(got.predicted, gaps, got.groups, message)
    if case.params["n_clusters"] is None:
        return picks_the_nearest(got.predicted, gaps, np.arange(len(got.centres)), message)
    return None


@spec.requirement(
    "birch.transform", alone="transform does not give the distances to the subclusters' centres."
)
def transform(case: Case, got: Outputs, want: Expected) -> Finding:
    """transform gives the distance to each subcluster's centre."""
    expected = distances(case.X_new, got.centres)
    # Squares are compared, as a root magnifies the rounding of an expanded square near zero.
    message = "The squares of transform are not the squared distances to the centres."
    return close(got.distances * np.abs(got.distances), expected**2, message)


LEAF = [generated(cases.one_leaf, 1)]
spec.twist(
    twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.REFIT, twists.ONE_QUERY, count=1, of=LEAF
)
spec.twist(whole_numbers(threshold=1), count=1, of=LEAF)
spec.situation(
    "birch.one-feature",
    "edge",
    "It is right when there is only one feature.",
    generated(lambda rng: cases.one_leaf(rng, features=(1, 1)), 1),
)
spec.situation(
    "birch.extreme-thresholds",
    "edge",
    "A tiny threshold leaves each row alone, and a huge one makes a single subcluster.",
    generated(cases.pairs, 2, threshold=[0.02, 100.0]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(threshold=1), count=1, of=LEAF)

spec.capability(
    "ungrouped",
    "n_clusters=None, which leaves the subclusters ungrouped",
    lambda case: case.params["n_clusters"] is None,
)


add_variants(spec)
spec.caveat(
    "The grouping into n_clusters is judged on distant heaps, where every linkage agrees. The rows "
    "are taken to be inserted in the order given, and the tree never to be rebuilt."
)
spec.caveat(
    "With no subcluster_centers_, the subclusters are judged through the labels alone.",
    when=lambda got: not got.has("centres"),
)
