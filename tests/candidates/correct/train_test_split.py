"""Splits that round in other ways, that take only a share, and that have a fixed seed."""

import random

import numpy as np

__all__ = ["at_a_percentile", "by_mask", "with_lists"]


def with_lists(X, y, test_size=0.2, random_state=None, shuffle=False):
    rows = list(range(len(X)))
    if shuffle:
        random.Random(random_state).shuffle(rows)
    cut = int(len(rows) * test_size)
    return [
        [values[i].tolist() for i in part] for values in (X, y) for part in (rows[cut:], rows[:cut])
    ]


def by_mask(X, y, test_size):
    chosen = np.random.RandomState(42).choice(len(X), round(test_size * len(X)), replace=False)
    is_test = np.isin(np.arange(len(X)), chosen)
    return X[~is_test], X[is_test], y[~is_test], y[is_test]


def at_a_percentile(X, y, test_size, random_state=None):
    draws = np.random.default_rng(random_state).random(len(X))
    is_test = draws >= np.percentile(draws, 100 * (1 - test_size))
    return X[~is_test], X[is_test], y[~is_test], y[is_test]
