"""The input checks that every method shares: bad input gets a message, never a wrong answer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def require(condition: object, message: str) -> None:
    """Raise ValueError with the message unless the condition holds."""
    if not condition:
        raise ValueError(message)


def as_finite(values: ArrayLike, name: str) -> Array:
    """Return a float array of any shape, with no NaN or infinity in it."""
    array = np.asarray(values, dtype=float)
    require(np.isfinite(array).all(), f"{name} contains NaN or infinity")
    return array


def as_matrix(values: ArrayLike, name: str = "X", columns: int | None = None) -> Array:
    """Return a finite, non-empty float matrix with a row per point.

    >>> as_matrix([[1, 2]], columns=3)
    Traceback (most recent call last):
    ValueError: X has 2 columns, but 3 are expected
    """
    X = as_finite(values, name)
    require(X.ndim == 2 and X.size, f"{name} must be a non-empty matrix, not of shape {X.shape}")
    require(
        columns in (None, X.shape[1]),
        f"{name} has {X.shape[-1]} columns, but {columns} are expected",
    )
    return X


def as_labels(values: ArrayLike, name: str = "y", length: int | None = None) -> Array:
    """Return a non-empty vector of labels, which keep their type."""
    y = np.asarray(values)
    require(y.ndim == 1 and y.size, f"{name} must be a non-empty vector, not of shape {y.shape}")
    require(length in (None, y.size), f"{name} has {y.size} entries, but {length} are expected")
    require(y.dtype.kind != "f" or np.isfinite(y).all(), f"{name} contains NaN or infinity")
    return y


def as_vector(values: ArrayLike, name: str = "y", length: int | None = None) -> Array:
    """Return a finite, non-empty float vector."""
    return as_labels(np.asarray(values, dtype=float), name, length)


def as_queries(model: object, X: ArrayLike) -> Array:
    """Return new points for a model whose fit has recorded `n_features_in_`."""
    columns = getattr(model, "n_features_in_", None)
    require(columns is not None, f"this {type(model).__name__} is not fitted: call fit first")
    return as_matrix(X, columns=columns)
