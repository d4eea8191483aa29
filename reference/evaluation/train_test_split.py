"""Sets rows aside, so that a model is scored on points that it was not fitted to."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, require


def count_test_rows(n: int, test_size: float) -> int:
    """Return a whole test_size as it is, and a share of the n rows rounded up.

    >>> count_test_rows(10, 0.25), count_test_rows(10, 4)
    (3, 4)
    """
    if isinstance(test_size, Integral):
        return int(test_size)
    require(0 < test_size < 1, "test_size must be a count, or a share between 0 and 1")
    # 0.07 × 100 is a little over 7 in floating point.
    exact = round(test_size * n, 9)
    return math.ceil(exact)


def stratified(order: Array, groups: Array, n_test: int) -> Array:
    """Reorder the rows so that the last n_test hold each group in proportion.

    Each group gets the whole part of its share, and the largest remainders get one more.
    """
    _, index, sizes = np.unique(groups[order], return_inverse=True, return_counts=True)
    quotas, remainders = np.divmod(sizes * n_test, len(order))
    quotas[np.argsort(-remainders, kind="stable")[: n_test - quotas.sum()]] += 1
    is_test = np.zeros(len(order), dtype=bool)
    for group, quota in enumerate(quotas):
        is_test[np.flatnonzero(index == group)[:quota]] = True
    return np.concatenate([order[~is_test], order[is_test]])


def train_test_split(
    X: ArrayLike,
    y: ArrayLike,
    test_size: float = 0.25,
    random_state: int | None = None,
    shuffle: bool = True,
    stratify: ArrayLike | None = None,
) -> tuple[Array, Array, Array, Array]:
    """Return X_train, X_test, y_train, y_test. Unshuffled, the test rows are the last ones.

    `stratify` gives each row a group, usually its class, whose share both parts keep.

    >>> parts = train_test_split([[1], [2], [3], [4]], [0, 0, 1, 1], shuffle=False)
    >>> [part.tolist() for part in parts]
    [[[1.0], [2.0], [3.0]], [[4.0]], [0, 0, 1], [1]]
    """
    X = as_matrix(X)
    n = len(X)
    y = as_labels(y, length=n)
    n_test = count_test_rows(n, test_size)
    require(0 < n_test < n, f"a test set of {n_test} of the {n} rows leaves one part empty")
    rng = np.random.default_rng(random_state)
    order = rng.permutation(n) if shuffle else np.arange(n)
    if stratify is not None:
        require(shuffle, "a stratified split must be shuffled")
        order = stratified(order, as_labels(stratify, "stratify", length=n), n_test)
    train, test = order[:-n_test], order[-n_test:]
    return X[train], X[test], y[train], y[test]
