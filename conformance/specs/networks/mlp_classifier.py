"""The neural network classifier."""

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    call,
    close,
    picks_the_best,
    rounding,
    worst,
)
from conformance.kit.observations import PREDICTED_LABELS
from conformance.specs.networks._activations import add_other_activations
from conformance.specs.networks._judges import scores
from conformance.specs.networks._networks import network_spec
from conformance.specs.networks._weights import layers_of
from reference.arrays import Array

# A try at a large learning rate may diverge, so finiteness is judged where it is due.
PROBABILITIES = call(
    "predict_proba", "X_new", shape="qc", holds="probabilities", optional=True, finite=False
)
spec = network_spec(
    "classifier",
    "MLPClassifier",
    {"labels": PREDICTED_LABELS, "probabilities": PROBABILITIES},
    [2, 3],
)


def has_two_outputs(case: Case, got: Outputs) -> bool:
    """The labels cannot tell, as a network that has barely been trained may never give a class."""
    if layers := layers_of(got):
        return len(layers[-1][1]) <= 2
    probabilities = got.answer.values.get("probabilities")
    return probabilities is not None and np.size(probabilities) <= 2 * len(case.X_new)


spec.capability(
    "multiclass", "more than two classes", lambda case: case.n_classes > 2, has_two_outputs
)


def shares(values: Array) -> Array:
    return values / values.sum(axis=1, keepdims=True)


@spec.requirement("mlp_classifier.forward", alone="The outputs are not the weights' forward pass.")
def forward(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The labels and probabilities are the forward pass of coefs_ and intercepts_."""
    found = scores(case, got, want)
    if not found:
        return None
    p, slack = want.ref.softmax(found[0]), rounding(found[1])
    p = np.c_[1 - p, p] if p.shape[1] == 1 else p
    message = "This is not the forward pass."
    labels = picks_the_best(got.labels, p, case.classes, slack, message)
    if not got.has("probabilities"):
        return labels
    # A sigmoid per class need not sum to 1, and may or may not be scaled to.
    options = (p, shares(p))
    nearest = min(options, key=lambda one: np.abs(one - got.probabilities).max())
    return worst(labels, close(got.probabilities, nearest, message, slack))


@spec.requirement("mlp_classifier.labels", alone="predict does not choose the most probable class.")
def labels(case: Case, got: Outputs, want: Expected) -> Finding:
    """predict gives the most probable class."""
    message = "A label is not the most probable one."
    return picks_the_best(got.labels, got.probabilities, case.classes, rounding(1), message)


add_other_activations(spec, forward)
SIGMOIDS = {"width = scores.shape[1]": "return (1 + np.tanh(scores / 2)) / 2"}
ERROR = "delta = predicted - targets"
spec.convention(
    "sigmoid-outputs",
    "Each class has a sigmoid output with a cross-entropy of its own.",
    axis="output",
    edits=SIGMOIDS,
)
spec.convention(
    "sigmoid-squared-error",
    "Each class has a sigmoid output, trained on the squared error.",
    axis="output",
    edits=SIGMOIDS | {ERROR: f"{ERROR}; delta = delta * predicted * (1 - predicted)"},
)
spec.convention(
    "softmax-squared-error",
    "The softmax is trained on the squared error.",
    axis="output",
    edits={
        ERROR: f"{ERROR}; delta = predicted * (delta - (delta * predicted).sum(1, keepdims=True))"
    },
)

spec.fault(
    "softmax-over-rows",
    "The softmax is normalised over the rows of the batch, not over the classes.",
    {"odds.sum(axis=1, keepdims=True)": "odds.sum(axis=0 if width > 1 else 1, keepdims=True)"},
    caught_by="mlp_classifier.forward",
)
