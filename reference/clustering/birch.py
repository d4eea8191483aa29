"""BIRCH (Zhang, Ramakrishnan and Livny, 1996): one pass sums the rows up in a CF tree.

Each row goes down to the nearest entry of each node. The leaf entry that it reaches, a subcluster,
absorbs it if their joint radius, √(Σ||xᵢ - centre||² / n), is at most the threshold; otherwise
the row starts a new subcluster. A node with more than branching_factor entries splits around
its farthest pair, and the tree grows at the root. Leaves may have a limit of their own,
leaf_capacity (the paper's L). Ties go to the first entry.

Ward's method may then group the subclusters. A point takes the label of its nearest subcluster.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, as_queries, require
from reference.clustering.agglomerative import AgglomerativeClustering
from reference.clustering.kmeans import squared_distances


@dataclass(eq=False)
class Entry:
    """The clustering feature (CF) of some rows and, above the leaves, the node that holds them.

    The paper keeps n, LS = Σx and SS = Σ||x||². Here centre = LS / n and
    scatter = SS - ||LS||² / n say the same, and lose no digits far from the origin.
    """

    n: int
    centre: Array
    scatter: float = 0.0
    children: list[Entry] = field(default_factory=list)


# Gives the number of entries that a node may hold.
Capacity = Callable[[list[Entry]], int]


def summarise(entries: list[Entry]) -> Entry:
    """Return the feature of all the entries' rows, which follows from their features alone.

    >>> summarise([Entry(1, np.array([0.0])), Entry(2, np.array([3.0]), scatter=2.0)])
    Entry(n=3, centre=array([2.]), scatter=8.0, children=[])
    """
    sizes = np.array([one.n for one in entries])
    centres = np.array([one.centre for one in entries])
    centre = sizes @ centres / sizes.sum()
    between = sizes @ ((centres - centre) ** 2).sum(axis=1)
    return Entry(int(sizes.sum()), centre, float(sum(one.scatter for one in entries) + between))


def radius(entry: Entry) -> float:
    """Return the root mean square distance from the rows to their centre."""
    return float(np.sqrt(entry.scatter / entry.n))


def gap(a: Entry, b: Entry) -> float:
    """Return the squared distance between two entries' centres."""
    difference = a.centre - b.centre
    return float(difference @ difference)


def parent_of(node: list[Entry]) -> Entry:
    """Return the entry that stands for a node in the node above."""
    parent = summarise(node)
    parent.children = node
    return parent


def split(node: list[Entry]) -> list[Entry]:
    """Share the entries between the two that are farthest apart, and return a parent for each."""
    gaps = np.array([[gap(a, b) for b in node] for a in node])
    first, second = divmod(int(gaps.argmax()), len(node))
    sides = gaps[second] < gaps[first]
    # Even if all the entries coincide, neither half is empty.
    sides[second] = True
    return [parent_of([node[i] for i in np.flatnonzero(sides == side)]) for side in (False, True)]


def insert(node: list[Entry], row: Entry, threshold: float, capacity: Capacity) -> None:
    """Add a row at or below this node. If the node overflows, its caller splits it."""
    at = int(np.argmin([gap(entry, row) for entry in node]))
    nearest = node[at]
    if below := nearest.children:
        insert(below, row, threshold, capacity)
        node[at : at + 1] = split(below) if len(below) > capacity(below) else [parent_of(below)]
        return
    joined = summarise([nearest, row])
    if radius(joined) <= threshold:
        node[at] = joined
    else:
        node.append(row)


def build_tree(X: Array, threshold: float, capacity: Capacity) -> list[Entry]:
    """Insert the rows in order, and return the root node."""
    root = [Entry(1, X[0])]
    for x in X[1:]:
        insert(root, Entry(1, x), threshold, capacity)
        if len(root) > capacity(root):
            root = split(root)
    return root


def subclusters(node: list[Entry]) -> list[Entry]:
    """Return the leaf entries at or below this node."""
    return [leaf for entry in node for leaf in subclusters(entry.children) or [entry]]


class Birch:
    """With n_clusters=None, or too few subclusters, each subcluster is a cluster.

    0 and 2 have radius 1. With 4 it would be 1.63, so 4 starts a subcluster, which 5 joins:

    >>> Birch(threshold=1.5).fit([[0], [2], [4], [5]]).subcluster_centers_.tolist()
    [[1.0], [4.5]]
    """

    def __init__(
        self,
        threshold: float = 0.5,
        branching_factor: int = 50,
        n_clusters: int | None = None,
        leaf_capacity: int | None = None,
    ) -> None:
        self.threshold, self.branching_factor = threshold, branching_factor
        self.n_clusters, self.leaf_capacity = n_clusters, leaf_capacity

    def capacity(self, node: list[Entry]) -> int:
        if node[0].children or self.leaf_capacity is None:
            return self.branching_factor
        return self.leaf_capacity

    def fit(self, X: ArrayLike) -> Self:
        X, k = as_matrix(X), self.n_clusters
        require(self.threshold > 0, "threshold must be positive")
        require(self.branching_factor >= 2, "branching_factor must be at least 2")
        require(
            self.leaf_capacity is None or self.leaf_capacity >= 1,
            "leaf_capacity must be at least 1",
        )
        self.root_ = build_tree(X, self.threshold, self.capacity)
        centres = np.array([leaf.centre for leaf in subclusters(self.root_)])
        self.subcluster_centers_, self.subcluster_labels_ = centres, np.arange(len(centres))
        if k is not None and k < len(centres):
            self.subcluster_labels_ = AgglomerativeClustering(k).fit(centres).labels_
        self.n_features_in_ = X.shape[1]
        self.labels_ = self.predict(X)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the distance from each point to each subcluster's centre."""
        return np.sqrt(squared_distances(as_queries(self, X), self.subcluster_centers_))

    def predict(self, X: ArrayLike) -> Array:
        nearest = self.transform(X).argmin(axis=1)
        return self.subcluster_labels_[nearest]
