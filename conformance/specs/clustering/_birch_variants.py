"""BIRCH's conventions and known faults, as edits to the reference."""

from conformance.kit import Spec
from conformance.specs.clustering._birch_subclusters import (
    built_in_capacity,
    built_in_leaf_capacity,
    share_that_varies,
)

GAP = "float(difference @ difference)"
RADIUS = "np.sqrt(entry.scatter / entry.n)"
DESCEND = "insert(below, row, threshold, capacity)"
# The paper's merging refinement, made in the node at which a run of splits stops.
REFINE = """
        if len(below) > capacity(below) and len(node) < capacity(node):
            node[at : at + 1] = split(below)
            pairs = [(i, j) for j in range(len(node)) for i in range(j)]
            i, j = min(pairs, key=lambda pair: gap(node[pair[0]], node[pair[1]]))
            if (i, j) != (at, at + 1):
                both = node[i].children + node.pop(j).children
                if len(both) <= (room := capacity(both)):
                    node[i] = parent_of(both)
                    return
                a, b = max(((a, b) for a in both for b in both), key=lambda pair: gap(*pair))
                both.sort(key=lambda one: gap(one, a) - gap(one, b))
                cut = sum(gap(one, a) <= gap(one, b) for one in both)
                cut = min(max(cut, len(both) - room), room)
                node[i : i + 1] = parent_of(both[:cut]), parent_of(both[cut:])
            return"""

FAULTS = [
    (
        "radius-not-rooted",
        "The squared radius is compared with the threshold, not with its square.",
        {RADIUS: "entry.scatter / entry.n"},
        "subclusters",
    ),
    (
        "radius-not-averaged",
        "The radius sums the squared distances to the centre without dividing by their number.",
        {RADIUS: "np.sqrt(entry.scatter)"},
        "subclusters",
    ),
    (
        "radius-over-n-minus-one",
        "The radius divides by n − 1, where the mean squared distance divides by n.",
        {RADIUS: "np.sqrt(entry.scatter / max(entry.n - 1, 1))"},
        "subclusters",
    ),
    (
        "distance-for-radius",
        "The threshold is compared with the row's distance to the centre, not with the radius.",
        {
            "joined = summarise([nearest, row])": "joined = summarise([nearest, row])\n"
            "    joined.scatter = joined.n * ((nearest.centre - row.centre) ** 2).sum()"
        },
        "subclusters",
    ),
    (
        "radius-before-absorbing",
        "The radius is tested before the row is added, but it is the new radius that must fit.",
        {"radius(joined)": "radius(nearest)"},
        "subclusters",
    ),
    (
        "centres-not-weighted",
        "Centres are averaged without regard to how many rows each stands for.",
        {"sizes @ centres / sizes.sum()": "centres.mean(axis=0)"},
        "subclusters",
    ),
    (
        "parents-not-updated",
        "The entries on the way down are not updated when a row is added below them.",
        {"else [parent_of(below)]": "else [nearest]"},
        "tree",
    ),
    (
        "split-down-the-middle",
        "A full node is cut in half as it is stored, not split around its farthest pair.",
        {
            "gaps[second] < gaps[first]": "np.arange(len(node)) >= len(node) // 2",
            "sides[second] = True": "pass",
        },
        "tree",
    ),
    (
        "split-around-the-ends",
        "A full node is split around its first and last entries, not its farthest pair.",
        {"divmod(int(gaps.argmax()), len(node))": "0, len(node) - 1"},
        "tree",
    ),
    (
        "no-tree",
        "No node ever splits, so branching_factor does nothing: this is a list, not a CF tree.",
        {"len(root) > capacity(root)": "False"},
        "tree",
    ),
    (
        "only-the-root-splits",
        "Only the root is ever split, so the nodes below it outgrow branching_factor.",
        {"split(below) if len(below) > capacity(below)": "split(below) if False"},
        "tree",
    ),
]


def add_variants(spec: Spec) -> None:
    """Add the choices that the paper leaves open, and the mistakes."""
    spec.convention(
        "shuffled-rows",
        "The rows are inserted in a random order, so only what holds in every order is judged, and "
        "the splitting of nodes is not. This is seen from the share of fits that change with the seed.",
        axis="insertion",
        estimate=share_that_varies,
    )
    spec.convention(
        "built-in-branching",
        "The branching factor cannot be set, and is found from the subclusters.",
        axis="insertion",
        estimate=built_in_capacity,
        params=lambda case, capacity: {"branching_factor": int(capacity)},
        only_without="branching_factor",
    )
    spec.convention(
        "built-in-leaf-capacity",
        "Leaves have a capacity of their own, which cannot be set and is found from the subclusters.",
        axis="insertion",
        estimate=built_in_leaf_capacity,
        params=lambda case, capacity: {"leaf_capacity": int(capacity)},
        only_with="branching_factor",
        only_without="leaf_capacity",
    )
    spec.convention(
        "average-distance",
        "Entries are compared by the mean squared distance between their rows (the paper's D2).",
        axis="closeness",
        edits={GAP: f"({GAP} + a.scatter / a.n + b.scatter / b.n) * (a is not b)"},
    )
    spec.convention(
        "variance-increase",
        "Entries are compared by the scatter that joining them would add (the paper's D4).",
        axis="closeness",
        edits={GAP: f"{GAP} * a.n * b.n / (a.n + b.n)"},
    )
    spec.convention(
        "manhattan-distance",
        "Entries are compared by the Manhattan distance of their centres (the paper's D1).",
        axis="closeness",
        accepted=False,
        edits={GAP: "float(abs(difference).sum())"},
    )
    spec.convention(
        "diameter-threshold",
        "The threshold bounds the diameter, the root mean square distance between two rows.",
        accepted=False,
        edits={"<= threshold": "<= threshold * np.sqrt((joined.n - 1) / (2 * joined.n))"},
    )
    spec.convention(
        "merging-refinement",
        "After a split, the parent's two closest entries are merged, as in the paper.",
        edits={DESCEND: DESCEND + REFINE},
        where=lambda case: case.params.get("branching_factor", len(case.X)) < len(case.X),
    )
    spec.convention(
        "member-labels",
        "A row is labelled with the subcluster that absorbed it, which need not be the nearest.",
        axis="labels",
    )
    spec.convention(
        "reassigned-labels",
        "After grouping, points go to the nearest group's mean (the paper's fourth phase).",
        axis="labels",
    )
    spec.convention(
        "k-means-groups",
        "The subclusters are grouped by k-means, which may end in a local optimum.",
    )
    for id, hint, edits, caught_by in FAULTS:
        spec.fault(id, hint, edits, caught_by=f"birch.{caught_by}")
