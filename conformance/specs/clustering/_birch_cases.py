"""The inputs that BIRCH is judged on."""

import numpy as np

from conformance.kit import Case, Random, data
from conformance.specs.clustering._centres import patch
from reference.arrays import Array
from reference.clustering import birch

# No choice turns on a change this small, relative to the threshold.
MARGIN = 5e-4


def sizes(X: Array, threshold: float, capacity: int) -> list[int]:
    root = birch.build_tree(X, threshold, lambda node: capacity)
    return [leaf.n for leaf in birch.subclusters(root)]


def is_well_posed(case: Case) -> bool:
    """Say whether the tree is the same when the points and the threshold are nudged both ways."""
    threshold, capacity = case.params["threshold"], case.params["branching_factor"]
    nudge = 0.1 * threshold * np.cos(np.arange(case.X.size) ** 2).reshape(case.X.shape)
    one, other = (
        sizes(case.X + by * nudge, threshold * (1 + by), capacity) for by in (MARGIN, -MARGIN)
    )
    return one == other and len(one) >= (case.params["n_clusters"] or 1)


def _case(rng: Random, X: Array, threshold: float, **params: int | None) -> Case:
    """Scale the case, so that the threshold falls on either side of 1."""
    scale = rng.choice([0.5, 1, 4, 8])
    X = data.on_grid(X * scale)
    params = {"n_clusters": None, "branching_factor": 50, "leaf_capacity": 50, **params}
    threshold = float(f"{threshold * scale:.4g}")
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"threshold": threshold, **params})


def one_leaf(rng: Random, features: data.Span = (2, 4)) -> Case:
    """Draw crowded points, few enough that no node splits. The rerun shows any shuffling."""
    X = patch(rng, (22, 28), features)
    case = _case(rng, X, 0.2 * X.shape[1] * rng.uniform(0.9, 1.3))
    return case.replace(reruns=[{"seed": int(rng.integers(2**30))}])


def deep_tree(rng: Random) -> Case:
    """Draw enough subclusters to split inner nodes, which then lead some rows to a farther leaf."""
    case = _case(rng, patch(rng, (40, 46), (2, 2)), rng.uniform(0.24, 0.3), branching_factor=3)
    return case.replace(needs=("branching_factor",))


def pairs(rng: Random) -> Case:
    """Distant pairs, of radius just under or just over the threshold. Order does not matter."""
    radii = np.array([0.45, 0.8, 0.97, 1.03, 1.3])[:, None]
    directions = rng.normal(size=(5, 3))
    arms = radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    places = 8 * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]])
    X = rng.permutation(np.vstack([places + arms, places - arms])) / 4
    case = _case(rng, X, 0.25)
    return case.with_data(any_order=True)


def distant_heaps(rng: Random) -> Case:
    """Heaps of several subclusters each, so far apart that every linkage groups them alike."""
    k = data.between(rng, (2, 4))
    heap = data.unbalanced_labels(rng, 24, k)
    places = 9 * np.array([[0, 0], [1, 0.1], [0.1, 1], [1.1, 1.2]]) - 3
    X = places[heap] + rng.uniform(-1, 1, (24, 2))
    return _case(rng, X, 0.4, n_clusters=k).with_data(y=heap).replace(needs=("n_clusters",))


def iris() -> Case:
    made = data.named("iris", rows=30)
    params = {"threshold": 0.47, "n_clusters": None, "leaf_capacity": 50}
    return Case({"X": made["X"], "X_new": made["X_new"]}, params)
