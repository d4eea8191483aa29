"""What both ways of combining two-class models need of them."""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_labels, as_matrix, require


def as_problem(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """Return X, the classes in order, and each row's position among them."""
    X = as_matrix(X)
    classes, index = np.unique(as_labels(y, length=len(X)), return_inverse=True)
    require(len(classes) > 1, "y must hold at least two classes")
    return X, classes, index


def fit_copy(estimator: Any, X: Array, is_positive: Array) -> Any:
    """Return a copy of the estimator, fitted to labels 0 and 1."""
    model = copy.deepcopy(estimator)
    model.fit(X, is_positive.astype(int))
    return model


def score(model: Any, X: Array) -> Array:
    """Return the model's confidence in label 1, which is positive where it predicts that label."""
    if hasattr(model, "decision_function"):
        return np.ravel(model.decision_function(X))
    return model.predict_proba(X)[:, 1] - 0.5
