"""Shorthand for the parts of an interface that most methods share."""

from typing import Any

import numpy as np

from conformance.interface import Interface, Observation, Parameter
from conformance.kit.case import Case
from conformance.kit.outputs import Outputs
from conformance.kit.spec import Spec


def call(name: str, *arguments: str, **details: Any) -> Observation:
    """Observe model.name(*arguments). The details are Observation's fields."""
    return Observation("call", name, arguments, **details)


def attribute(name: str, **details: Any) -> Observation:
    """Observe model.name."""
    return Observation("attribute", name, **details)


def function(*inputs: str, parameters: tuple[Parameter, ...] = (), **details: Any) -> Interface:
    """Return the interface of f(*inputs), whose result is observed as `value`.

    An input may be among the case's data or among its parameters.
    """
    return Interface("function", inputs, {"value": Observation("result", **details)}, parameters)


PREDICTED_LABELS = call("predict", "X_new", shape="q", holds="labels")
PREDICTED_VALUES = call("predict", "X_new", shape="q")
PROBABILITIES = call("predict_proba", "X_new", shape="qc", holds="probabilities", optional=True)

RANDOM_STATE = Parameter("random_state", ("seed", "random_seed"), optional=True)
MAX_ITER = Parameter("max_iter", optional=True)
N_CLUSTERS = Parameter("n_clusters", ("k", "K", "num_clusters", "n_centroids", "clusters"))
N_COMPONENTS = Parameter("n_components", ("k", "ncomp", "num_components", "n_dims", "dims"))


def may_be_binary(spec: Spec, labels: str = "labels") -> None:
    """Let a classifier handle two classes only. `labels` names the observation of predict."""

    def is_binary(case: Case, got: Outputs) -> bool:
        # The raw values, as probabilities with too few columns are no usable observation.
        predicted = np.unique(np.asarray(got.answer.values.get(labels, ()), dtype=float))
        shapes = [
            np.shape(value)
            for name, value in got.answer.values.items()
            if spec.interface.observations[name].holds == "probabilities"
        ]
        if shapes:
            return all(len(shape) < 2 or shape[1] <= 2 for shape in shapes)
        return len(predicted) <= 2

    spec.capability(
        "multiclass", "more than two classes", lambda case: case.n_classes > 2, is_binary
    )
