"""Ways other than k-means to turn a spectral embedding into labels.

Each returns a score for every point and cluster: a point belongs where its score is highest.
"""

import numpy as np

from reference.arrays import Array


def by_rotation(points: Array, labels: Array) -> Array:
    """Yu and Shi (2003): rotate the rows, at unit length, as near as can be to the labels' axes."""
    rows = points / np.linalg.norm(points, axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    members = labels[:, None] == np.unique(labels)
    return rows @ _nearest_rotation(rows.T @ members)


def by_pivots(points: Array) -> Array:
    """Damle, Minden and Ying (2019): the axes are the rows that a pivoted QR picks."""
    rest, pivots = points, []
    for _ in range(points.shape[1]):
        pivots.append(np.linalg.norm(rest, axis=1).argmax())
        pivot = rest[pivots[-1]]
        rest = rest - np.outer(rest @ pivot, pivot) / (pivot @ pivot)
    return np.abs(points @ _nearest_rotation(points[pivots].T))


def by_sign(points: Array) -> Array:
    """Fiedler (1975): two clusters are the two signs of the second eigenvector."""
    return np.outer(points[:, -1], [1, -1])


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right
