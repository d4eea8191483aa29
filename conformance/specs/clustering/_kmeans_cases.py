"""The inputs that k-means is judged on."""

import numpy as np

from conformance.kit import Case, Data, Random, data
from reference.clustering import kmeans

# A start leaves a cluster empty less than one time in ten, so all of these do so under 1e-6.
CLOUDS = 6
LONG_PATH = 6


def is_well_posed(case: Case) -> bool:
    k, init = case.params["n_clusters"], case.params["init"]
    has_room = len({row.tobytes() for row in case.X}) >= max(k, 2) and len(case.X) >= 2 * k
    return has_room and (init is None or np.shape(init) == (k, case.X.shape[1]))


def cloud(rng: Random) -> Data:
    """With no gaps in the data many points lie near a border, where a wrong distance shows."""
    return data.points(rng, rows=(40, 60), stretch=2, offset=4)


def several_clouds(rng: Random) -> Case:
    small = [data.points(rng, rows=(18, 18), features=(2, 2)) for _ in range(CLOUDS)]
    seeds = rng.integers(2**31, size=CLOUDS).tolist()
    return Case(small[0], reruns=[{**small[i], "seed": seeds[i]} for i in range(1, CLOUDS)])


def slow_start(rng: Random) -> Case:
    """Start with every centre at one end of a cloud, many steps from a fixed point."""
    while True:
        drawn = data.points(rng, rows=(50, 50), features=(3, 3), stretch=2, offset=4)
        X = drawn["X"]
        init = X[np.argsort(X @ rng.normal(size=3))[:4]]
        path = [kmeans.lloyd(X, init, steps)[1] for steps in range(LONG_PATH + 1)]
        if (path[-1] != path[-2]).any() and all(len(set(labels)) == 4 for labels in path):
            return Case(drawn, {"n_clusters": 4, "init": init})


def false_rest(rng: Random) -> Case:
    """At one step points change places but no cluster changes size, and the end is still far."""
    while True:
        drawn = data.points(rng, rows=(30, 30), features=(2, 2), stretch=1.2, offset=4)
        X = drawn["X"]
        for init in rng.choice(X, (8, 3)):
            before, (centres, after) = kmeans.assign(X, init), kmeans.lloyd(X, init, 1)
            if sorted(before) == sorted(after) and len(set(after)) == 3:
                moved = kmeans.update(X, after, centres)
                gain = 1 - kmeans.inertia(X, after, moved) / kmeans.inertia(X, after, centres)
                if gain > 0.01:
                    return Case(drawn, {"n_clusters": 3, "init": init}, needs=("init",))


def mirrored_shell(rng: Random) -> Case:
    """Points near a sphere, each with its opposite.

    From most starts the two clusters soon hold half of them each, while their border still turns.
    """
    Z = rng.normal(size=(24, 6))
    Z *= 3 * np.linspace(1, 1.3, 6) / np.linalg.norm(Z, axis=1, keepdims=True)
    X = data.on_grid(rng.permutation(np.vstack([Z, -Z])) + rng.uniform(-3, 3, 6))
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"n_clusters": 2})


def one_step(rng: Random) -> Case:
    first, *others = (slow_start(rng) for _ in range(3))
    reruns = [{**one.data, "init": one.params["init"]} for one in others]
    return first.with_params(max_iter=1).replace(reruns=reruns, needs=("init", "max_iter"))


def poor_optimum(rng: Random) -> Case:
    """Five heaps and three centres, one of which has to serve three heaps."""
    heaps = np.array([[0, 0], [3, 0], [20, 0], [20, 6], [26, 3]]) + rng.uniform(-3, 3, 2)
    X = data.on_grid(rng.permutation(np.repeat(heaps, 4, axis=0)) + rng.normal(0, 0.1, (20, 2)))
    init = data.on_grid(np.array([heaps[0], heaps[1], heaps[2:].mean(axis=0)]))
    drawn = {"X": X, "X_new": data.queries(rng, X), "stays_in": "the start"}
    return Case(drawn, {"n_clusters": 3, "init": init}, needs=("init",))


def two_heaps(rng: Random) -> Case:
    """Half of all random starts put both centres on the same point."""
    X = np.repeat(data.on_grid(np.array([[1, 2], [9, 5]]) + rng.normal(size=(2, 2))), 4, axis=0)
    seeds = rng.integers(2**31, size=9).tolist()
    return Case({"X": X}, reruns=[{"seed": seed, "X": rng.permutation(X)} for seed in seeds])


def stranded_centre(rng: Random) -> Case:
    drawn = cloud(rng)
    init = np.vstack([drawn["X"][:2], drawn["X"].max(axis=0) + 50])
    return Case(drawn, {"n_clusters": 3, "init": init}, needs=("init",))


def outlier() -> Case:
    X = np.array([0, 1, 2, 3, 4, 5, 1000.0])[:, None]
    return Case({"X": X, "X_new": X}, {"n_clusters": 3, "init": X[[0, 1, 6]]}, needs=("init",))
