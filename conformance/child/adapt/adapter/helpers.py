"""Functions whose source is copied into the adapters that need them."""

# mypy: allow-untyped-defs

import copy
import inspect

import numpy as np


def by_class(p, X_new):
    """Return a column per class, also when p is only the probability of class 1."""
    p = np.reshape(p, (len(X_new), -1))
    return np.c_[1 - p, p] if p.shape[1] == 1 else p


def extended(X, scores, X_new, standardised=False):
    """Apply to X_new the affine map that takes X to its scores. Of several, the least is taken."""
    X, scores = np.asarray(X, float), np.asarray(scores)
    scale = np.where(standardised & (np.ptp(X, axis=0) > 0), X.std(axis=0), 1)
    Z, Z_new = ((rows - X.mean(axis=0)) / scale for rows in (X, X_new))
    slope = np.linalg.lstsq(Z, scores - scores.mean(axis=0), rcond=1e-10)[0]
    return scores.mean(axis=0) + Z_new @ slope


def from_merges(merges, n_clusters):
    """Turn a table of merges, numbered as SciPy numbers them, into a label per row."""
    n = len(merges) + 1
    labels = np.arange(n)
    for step, (first, second, *_) in enumerate(merges[: n - n_clusters]):
        labels[np.isin(labels, (first, second))] = n + step
    return labels


def from_groups(groups, X):
    """Turn a list of row numbers per cluster into a label per row. Rows in none get -1."""
    labels = np.full(len(X), -1)
    for label, rows in enumerate(groups):
        labels[list(rows)] = label
    return labels


def from_points(groups, X):
    """Turn a list of points per cluster into a label per row. Rows in none get -1."""
    labels = {tuple(point): label for label, points in enumerate(groups) for point in points}
    return [labels.get(tuple(row), -1) for row in X]


def from_cells(table):
    """Turn counts kept as table[i][j] or table[i, j] into a matrix, in the classes' order."""
    if all(isinstance(row, dict) for row in table.values()):
        table = {(i, j): count for i, row in table.items() for j, count in row.items()}
    classes = sorted({one for pair in table for one in pair})
    return [[table.get((i, j), 0) for j in classes] for i in classes]


def beside(original, name):
    """Return a function of the candidate's own module."""
    module = inspect.getmodule(original)
    return getattr(module, name, None) or original.__init__.__globals__[name]


def copied(original, **values):
    """Return a copy of an instance, with these attributes changed."""
    model = copy.deepcopy(original)
    for name, value in values.items():
        setattr(model, name, value)
    return model


def reconfigured(original, **values):
    """Return a copy of an instance, with these parameters changed."""
    model = copy.deepcopy(original)
    model.set_params(**values)
    return model


ALL = {
    one.__name__: one
    for one in (
        by_class,
        extended,
        from_merges,
        from_groups,
        from_points,
        from_cells,
        beside,
        copied,
        reconfigured,
    )
}
