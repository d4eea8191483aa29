"""The inputs that spectral clustering is judged on."""

import numpy as np

from conformance.kit import Case, Random, data
from conformance.specs.clustering._centres import patch
from reference.clustering import kmeans, spectral_clustering

# The first k eigenvalues are this far below the next, relatively, so their vectors span one space.
EIGENGAP = 0.03
# Below this a point is all but isolated, and a constant added for safety would move it.
LEAST_DEGREE = 0.02


def is_well_posed(case: Case) -> bool:
    """Say whether each of the Laplacians, with loops or without, has a clear eigengap."""
    k = case.params["n_clusters"]
    W = spectral_clustering.affinities(case.X.astype(float), case.params["gamma"])
    degrees = W.sum(axis=1)
    if len(W) < 3 * k or degrees.min() < LEAST_DEGREE:
        return False
    L = np.diag(degrees) - W
    scaled = [L, *(L / np.sqrt(np.outer(one, one)) for one in (degrees, degrees + 1))]
    values = np.linalg.eigvalsh(scaled)
    return bool((values[:, k - 1] + 1e-4 < (1 - EIGENGAP) * values[:, k]).all())


def no_clusters(rng: Random, features: data.Span = (2, 3)) -> Case:
    """With no gaps to cut along, every detail of the embedding moves some point across a border."""
    X = patch(rng, (44, 52), features) * rng.choice([0.5, 2])
    reach = np.median(np.sort(kmeans.squared_distances(X, X), axis=1)[:, 5])
    return Case({"X": X}, {"gamma": float(f"{rng.uniform(0.7, 1.6) / reach:.3g}"), "n_clusters": 4})


def several_sets(rng: Random) -> Case:
    """Further data, since k-means may leave a cluster empty once, but not every time."""
    case = no_clusters(rng)
    return case.replace(
        reruns=[{"X": rng.permutation(case.X)[2:], "seed": one} for one in (1, 2, 3)]
    )


def rings(rng: Random) -> Case:
    """One ring inside another, which no straight border separates."""
    sizes, radii = (12, 30), (1.0, 3.2)
    angles = np.concatenate([np.arange(size) * 2 * np.pi / size for size in sizes])
    X = np.repeat(radii, sizes)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    X = rng.permutation(X + rng.normal(0, 0.05, X.shape) + rng.uniform(1, 3, 2))
    return Case({"X": data.on_grid(X)}, {"gamma": 2.0, "n_clusters": 2})


def stripes(rng: Random) -> Case:
    """Three parallel stripes of unequal length, each longer than the gaps between them."""
    sizes = (9, 13, 17)
    X = np.c_[np.concatenate([np.arange(size) for size in sizes]), np.repeat([0, 4, 8], sizes)]
    X = rng.permutation(X + rng.normal(0, 0.1, X.shape))
    return Case({"X": data.on_grid(X)}, {"gamma": 0.6, "n_clusters": 3})


def iris() -> Case:
    return Case({"X": data.named("iris", rows=45)["X"]}, {"gamma": 0.8, "n_clusters": 3})
