"""The inputs that mean shift is judged on, and the modes that they have."""

from typing import Any

import numpy as np

from conformance.kit import Case, Random, data
from reference.arrays import Array
from reference.clustering import dbscan, mean_shift

# All in bandwidths. No point is this near a window's edge, and no step is this short, so neither
# rounding nor a stopping rule can change where a window ends.
EDGE, SHORTEST_STEP = 2e-5, 5e-3
# Positions this close are one mode.
SAME = 1e-2
# Modes this close may be merged.
MERGEABLE = 1.02


def starts(case: Case) -> Array:
    seeds = case.params.get("seeds")
    return np.asarray(case.X if seeds is None else seeds, dtype=float)


def is_well_posed(case: Case) -> bool:
    X, h, positions = case.X.astype(float), case.params["bandwidth"], starts(case)
    if positions.shape[1] != X.shape[1] or not mean_shift.windows(positions, X, h).any():
        return False
    while len(positions):
        moved = mean_shift.shift(positions, X, h)
        steps = np.linalg.norm(moved - positions, axis=1) / h
        is_moving = steps > EDGE
        if np.abs(mean_shift.distances(positions, X) / h - 1).min() < EDGE:
            return False
        if (steps[is_moving] < SHORTEST_STEP).any():
            return False
        positions = moved[is_moving]
    return True


def landscape(case: Case, ref: Any) -> dict[str, Array]:
    """Return where each window ends, and the groups of ends that a chain of merges may join.

    `low` and `high` are the corners of each group's box, which holds any average of its modes.
    """
    X, h = case.X.astype(float), case.params["bandwidth"]
    ends = ref.climb(starts(case), X, h)
    ends = ends[ref.windows(ends, X, h).any(axis=1)]
    near = ref.distances(ends, ends) <= MERGEABLE * h
    # Only modes are merged. A faulty climb may end elsewhere, and each such end stands alone.
    if np.abs(ref.shift(ends, X, h) - ends).max() > SAME * h:
        near = ref.distances(ends, ends) <= EDGE * h
    groups = dbscan.grow_clusters(near, np.ones(len(ends), dtype=bool))
    members = [ends[groups == group] for group in np.unique(groups)]
    low, high = (np.array([pick(one, axis=0) for one in members]) for pick in (np.min, np.max))
    return {"ends": ends, "groups": groups, "low": low, "high": high}


def heaps(rng: Random, features: data.Span = (2, 4)) -> Case:
    """Draw touching heaps, each wider than a window."""
    made = data.classes(rng, 3, rows=(22, 28), features=features, separation=3.5, offset=3)
    # People round modes to two decimals to merge them, which must be a small share of a window.
    scale = rng.choice([2, 4])
    X, X_new = made["X"] * scale, made["X_new"] * scale
    bandwidth = np.quantile(mean_shift.distances(X, X), rng.uniform(0.2, 0.3))
    return Case({"X": X, "X_new": X_new}, {"bandwidth": float(f"{bandwidth:.4g}")})


def distinct_modes(rng: Random) -> Case:
    """Draw heaps with no two modes close enough to merge, so that the centres are unique."""
    while True:
        case = heaps(rng)
        found = landscape(case, mean_shift)
        if len(found["low"]) > 1 and np.allclose(found["low"], found["high"]):
            return case


def neighbouring_modes(rng: Random) -> Case:
    """Three tight heaps in a row, too far apart to share a window or to be merged."""
    # A window may start half a bandwidth off the data, and must still see only one heap.
    along = np.repeat([0, 1.78, 3.65], [7, 5, 6])
    X = np.c_[along, 0.2 * along] + rng.uniform(-0.1, 0.1, (18, 2)) + rng.uniform(1, 3, 2)
    X = data.on_grid(rng.permutation(2 * X))
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"bandwidth": 2.0})


def long_slope(rng: Random) -> Case:
    """Points that grow denser along a line, so that the first window has far to climb."""
    along = 3.2 * np.log(np.linspace(1, 14, 26) + rng.uniform(-0.1, 0.1, 26)) / np.log(14)
    X = np.c_[along, rng.uniform(-0.1, 0.1, 26)] + rng.uniform(1, 3, 2)
    X = data.on_grid(rng.permutation(3 * X))
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"bandwidth": 3.0})


def seeded(rng: Random, stray: bool = False) -> Case:
    """Start one window off the data points, and perhaps another far from them all."""
    case = distinct_modes(rng)
    h = case.params["bandwidth"]
    seed = rng.choice(case.X) + h * rng.uniform(-0.3, 0.3, case.X.shape[1])
    seeds = data.on_grid(np.array([seed + 50 * h, seed] if stray else [seed]))
    return case.with_params(seeds=seeds).replace(needs=("seeds",))


def orphans(rng: Random) -> Case:
    return long_slope(rng).with_params(cluster_all=False).replace(needs=("cluster_all",))


def lone_points(rng: Random) -> Case:
    X = data.on_grid(rng.uniform(0, 1, (5, 2)) + 4 * np.arange(5)[:, None])
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"bandwidth": 1.0})


def several_seeds(rng: Random) -> Case:
    """Start a window beside each of three lone points, and none near the other two."""
    case = lone_points(rng)
    seeds = data.on_grid(rng.permutation(case.X)[:3] + rng.uniform(0.2, 0.5, (3, 2)))
    return case.with_params(seeds=seeds).replace(needs=("seeds",))
