"""Tests of whether a value behaves as one of the contract's optional answers does."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.probes.values import shaped


def is_class_one(finder: Finder, value: Any) -> bool:
    is_classifier = finder.fit.plan.interface.role == "classifier"
    return is_classifier and shaped(value, finder.fit.lengths()["q"]) is not None


def keeps_clusters(finder: Finder, reader: str) -> bool:
    """A call that clusters its argument anew would split rows that lie close together."""
    point = finder.fit.X[0]
    rows = point + 1e-3 * np.random.default_rng(0).normal(size=(7, len(point)))
    labels = shaped(finder.fit.value(reader, rows), len(rows))
    return labels is not None and np.ptp(labels) == 0


def _are_centres(finder: Finder, found: Found, value: Any) -> bool:
    fit = finder.fit
    X, lengths = fit.X, fit.lengths()
    centres = shaped(value, lengths["k"], lengths["d"])
    if centres is None or not ((X.min(axis=0) <= centres) & (centres <= X.max(axis=0))).all():
        return False
    if "labels_" not in found.readers:
        return True
    # Starting centres are rows of X, and may be kept under a name like that of the final ones.
    distances = np.linalg.norm(X[:, None] - centres, axis=2)
    labels = found.labels
    return bool(
        distances.min() > 0 and labels is not None and (labels == distances.argmin(axis=1)).all()
    )


def _are_weights(finder: Finder, found: Found, value: Any) -> bool:
    weights = shaped(value, finder.fit.lengths()["k"])
    return weights is not None and bool((weights >= 0).all() and np.isclose(weights.sum(), 1))


def _are_covariances(finder: Finder, found: Found, value: Any) -> bool:
    lengths = finder.fit.lengths()
    matrices = shaped(value, lengths["k"], lengths["d"], lengths["d"])
    if matrices is not None:
        return np.allclose(matrices, matrices.swapaxes(1, 2))
    # Variances alone must be those of the sample's clusters, as deviations have the same shape.
    X, y = finder.fit.X, finder.fit.sample.data["y"]
    variances = shaped(value, lengths["k"], lengths["d"])
    due = np.array([X[y == label].var(axis=0) for label in np.unique(y)])
    return variances is not None and any(
        np.allclose(variances, one, rtol=0.2, atol=0) for one in (due, due[::-1])
    )


def _are_probabilities(finder: Finder, found: Found, value: Any) -> bool:
    q = finder.fit.lengths()["q"]
    if is_class_one(finder, value):
        value = np.c_[1 - shaped(value, q), shaped(value, q)]
    table = shaped(value, q, 2)
    if table is None or (table < 0).any() or not np.allclose(table.sum(axis=1), 1):
        return False
    is_classifier = finder.fit.plan.interface.role == "classifier"
    return not is_classifier or bool((table.argmax(axis=1) == finder.fit.sample.truth).all())


Proof = Callable[[Finder, Found, Any], bool]
PROOFS: dict[str, tuple[Proof, str]] = {
    "cluster_centers_": (_are_centres, "each row is labelled with the nearest of them"),
    "means_": (_are_centres, "a point among the data for each component"),
    "weights_": (_are_weights, "a share for each component, and they add up to 1"),
    "covariances_": (_are_covariances, "a symmetric matrix, or the variances, of each component"),
    "predict_proba": (_are_probabilities, "its rows add up to 1"),
}
