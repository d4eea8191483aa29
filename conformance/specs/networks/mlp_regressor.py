"""The neural network regressor."""

from conformance.kit import Case, Expected, Finding, Outputs, call, close, rounding
from conformance.specs.networks._activations import add_other_activations
from conformance.specs.networks._judges import scores
from conformance.specs.networks._networks import network_spec

# A try at a large learning rate may diverge, so finiteness is judged where it is due.
spec = network_spec(
    "regressor",
    "MLPRegressor",
    {"predictions": call("predict", "X_new", shape="q", finite=False)},
    [0],
)


@spec.requirement("mlp_regressor.forward", alone="predict is not the forward pass of the weights.")
def forward(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """predict is the forward pass of coefs_ and intercepts_, with no activation at the output."""
    found = scores(case, got, want)
    if not found:
        return None
    return close(
        got.predictions, found[0][:, 0], "This is not the forward pass.", rounding(found[1])
    )


add_other_activations(spec, forward)
spec.fault(
    "output-activated",
    "The activation is applied to the output too, so predictions cannot leave its range.",
    {
        "[*outputs, outputs[-1] @ W + b]": "[*outputs, g(outputs[-1] @ W + b)]",
        "predicted - targets": "(predicted - targets) * slope(predicted)",
    },
    caught_by="mlp_regressor.forward",
)
