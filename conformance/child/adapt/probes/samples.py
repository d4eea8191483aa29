"""The tiny problems on which a candidate is tried while its calls are worked out."""

from typing import Any, NamedTuple

import numpy as np

from conformance.child.adapt.contract import is_supervised
from conformance.interface import Interface, component


class Values(NamedTuple):
    """A parameter's usual value in a probe, and another that should change the answers."""

    usual: Any
    other: Any
    # Values of other parameters without which this one has no effect.
    given: dict[str, Any] = {}  # noqa: RUF012


VALUES = {
    "alpha": Values(0.01, 0.5),
    "C": Values(10.0, 1.0),
    "kernel": Values("linear", "rbf"),
    "gamma": Values(0.5, 4.0, {"kernel": "rbf"}),
    "degree": Values(2, 3, {"kernel": "poly"}),
    "coef0": Values(1.0, 0.1, {"kernel": "poly"}),
    "n_neighbors": Values(3, 1),
    "max_depth": Values(4, 1),
    "criterion": Values("entropy", "gini", {"max_depth": 2}),
    "min_samples_split": Values(2, 25),
    "min_samples_leaf": Values(1, 12),
    "max_features": Values(2, 1),
    "n_estimators": Values(5, 2),
    "n_clusters": Values(2, 4),
    "n_components": Values(2, 1),
    "linkage": Values("complete", "single"),
    "eps": Values(2.0, 0.3),
    "min_samples": Values(3, 25),
    "perplexity": Values(5.0, 2.0),
    "bandwidth": Values(2.0, 0.5),
    "threshold": Values(1.5, 0.1),
    "branching_factor": Values(50, 2, {"threshold": 0.5, "leaf_capacity": 2}),
    "leaf_capacity": Values(50, 2, {"threshold": 0.5}),
    "max_iter": Values(300, 1),
    "learning_rate_init": Values(0.1, 0.001),
    "random_state": Values(1, 2),
    "test_size": Values(0.25, 0.5),
    "estimator": Values(component("conformance.components:LeastSquares"), None),
}
# Passed for a required argument whenever a case leaves its value open.
DEFAULTS = {
    "max_iter": 300,
    "learning_rate": 0.01,
    "tol": 1e-6,
    "max_depth": 1000,
    "random_state": 0,
}

_ROWS = np.array(
    [[0.5, -1.0, 0.25], [1.5, 0.5, -0.5], [-0.75, 1.0, 1.25], [0.0, 0.25, 2.0], [1.0, 1.0, 0.5]]
)
_LABELS = np.array([0, 1, 1, 0, 1, 1, 1, 0, 0])
INPUTS = {
    "X": _ROWS,
    "Y": _ROWS[:4, ::-1] / 2,
    "x": _ROWS[:, 0],
    "z": _ROWS[:, 0],
    "y": _LABELS[:5],
    "labels": _LABELS,
    "parent_labels": _LABELS,
    "children": [_LABELS[:4], _LABELS[4:]],
    "y_true": _LABELS,
    "y_pred": np.array([0, 1, 0, 0, 1, 0, 0, 1, 0]),
    "p": np.linspace(0.2, 0.7, len(_LABELS)),
    "label": 1,
    "mean": 0.25,
    "variance": 4.0,
    "covariance": np.diag([1.0, 2.0, 0.5]),
    "likelihoods": np.exp(_ROWS[:, :2]),
    "priors": np.array([0.25, 0.75]),
}


class Sample(NamedTuple):
    """Data for a fit, and the answer that any method gives on X_new, where that is plain."""

    data: dict[str, Any]
    truth: Any = None
    # Values that suit it better than the usual ones.
    params: dict[str, Any] = {}  # noqa: RUF012

    def changed(self, **data: Any) -> Sample:
        return self._replace(data=self.data | data)


def easy_sample(interface: Interface) -> Sample:
    """Return a problem that even an unconverged model, or one with no intercept, gets right."""
    if interface.role == "function":
        given = INPUTS | ({"mean": _ROWS[0]} if "covariance" in interface.inputs else {})
        return Sample({name: given[name] for name in interface.inputs if name in given})
    if interface.role == "classifier":
        gives_odds = any(one.holds == "probabilities" for one in interface.observations.values())
        return _two_classes(overlap=gives_odds)
    if interface.role == "regressor":
        X = np.random.default_rng(0).normal(0.1, 0.7, size=(24, 3))
        y = X @ [1.5, -1.0, 0.25] + 0.75
        return Sample({"X": X, "y": y, "X_new": X[:13]}, y[:13])
    takes_labels = "y" in interface.inputs
    return _blobs(2, spread=0.5)._replace(params={"n_components": 1} if takes_labels else {})


def hard_sample(interface: Interface) -> Sample:
    """Return a noisy problem, on which every parameter changes the answers."""
    if interface.role == "function":
        return easy_sample(interface)
    if not is_supervised(interface):
        return _blobs(3, spread=1.0)
    rng = np.random.default_rng(1)
    X = rng.normal(size=(30, 3))
    y = X @ [1.0, -0.7, 0.4] + rng.normal(size=len(X))
    targets = (y > 0).astype(int) if interface.role == "classifier" else y
    return Sample({"X": X, "y": targets, "X_new": rng.normal(size=(80, 3))})


def shapeless_sample(interface: Interface) -> Sample:
    """Return a problem with so little structure that each kernel or linkage has its own answer."""
    if interface.role != "clusterer":
        return hard_sample(interface)
    return _blobs(1, spread=1.0)._replace(params={"n_clusters": 5})


def in_the_plane(sample: Sample) -> Sample:
    """Return the sample with its first two features only."""
    return sample.changed(X=sample.data["X"][:, :2], X_new=sample.data["X_new"][:, :2])


def three_class_sample() -> Sample:
    """Return classes so far apart that any tree of depth 2 or more tells all three."""
    return _blobs(3, spread=0.2)


def _two_classes(overlap: bool) -> Sample:
    """The classes lie on one side of the origin, so a model that ignores one gets it wrong.

    A likelihood needs overlap to have a maximum, while a perceptron needs none to stop.
    """
    rng = np.random.default_rng(0)
    y = np.tile([0, 1, 1, 0], 6)
    X = np.where(y[:, None], [1.3, 0.2], [0.2, 1.3]) + rng.uniform(-0.25, 0.25, (len(y), 2))
    X_new, truth = X[:13], y[:13]
    if overlap:
        strays = np.array([[0.7, 0.5], [1.0, 0.8]])
        X, y = np.r_[X, strays, strays[:, ::-1] + 0.01], np.r_[y, 0, 0, 1, 1]
    return Sample({"X": X, "y": y, "X_new": X_new}, truth)


def _blobs(count: int, spread: float) -> Sample:
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(30) % count)
    centres = np.array([[2.0, 7.0, 3.0], [7.0, 3.0, 4.0], [5.0, 6.0, 7.0]])
    X = centres[y] + spread * rng.normal(size=(len(y), 3))
    return Sample({"X": X, "y": y, "X_new": X[:13]}, y[:13])
