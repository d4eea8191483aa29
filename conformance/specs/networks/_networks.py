"""What the two networks' specs share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from conformance.interface import Role
from conformance.kit import (
    Case,
    Data,
    Interface,
    Observation,
    Parameter,
    Spec,
    Twin,
    attribute,
    generated,
    twists,
)
from conformance.kit.case import CaseSource
from conformance.kit.observations import RANDOM_STATE
from conformance.kit.spec import Shows
from conformance.specs.networks import _cases as cases
from conformance.specs.networks import _judges as judges
from conformance.specs.networks._weights import fits
from reference.networks.mlp import ACTIVATIONS

PARAMETERS = (
    Parameter(
        "hidden_layer_sizes", ("hidden_layers", "hidden_sizes", "hidden_dims"), optional=True
    ),
    Parameter("activation", optional=True),
    Parameter("learning_rate_init", ("learning_rate", "lr", "eta", "step_size")),
    Parameter(
        "max_iter", ("epochs", "n_epochs", "num_epochs", "n_iter", "n_iters", "n_iterations")
    ),
    Parameter("alpha", ("l2", "weight_decay", "reg_lambda", "lam", "lambda_"), optional=True),
    Parameter("batch_size", optional=True),
    Parameter("momentum", optional=True),
    Parameter("solver", ("optimizer",), optional=True),
    RANDOM_STATE,
)
WEIGHTS = {
    "weights": attribute("coefs_", holds="plain", optional=True),
    "biases": attribute("intercepts_", holds="plain", optional=True),
}
SHAPES = [[5], [6, 5], [5, 6, 7]]


def network_spec(
    role: Role, name: str, observations: dict[str, Observation], classes: Sequence[int]
) -> Spec:
    """Return the spec of the class with this name, less the requirement on its predictions."""
    id = f"mlp_{role}"

    def source(make: Any, count: int, which: int = 0, **details: Any) -> CaseSource:
        choices = {key: details.pop(key) for key in list(details) if key not in ("needs", "size")}
        usual: Data = {"hidden_layer_sizes": SHAPES[:1], "activation": ["tanh"]}
        return generated(partial(make, classes=classes[which], **details), count, **usual | choices)

    each: Data = {"activation": list(ACTIVATIONS), "hidden_layer_sizes": SHAPES[:2]}
    spec = Spec(
        id=id,
        title=f"Neural network {role}",
        topic="Named: neural networks",
        reference=f"reference.networks.mlp:{name}",
        twin=Twin(f"sklearn.neural_network:{name}"),
        interface=Interface(role, ("X", "y"), observations | WEIGHTS, PARAMETERS),
        cases=[
            # No gradient is judged on these, so they show a fixed activation even if that is wrong.
            source(cases.steps, 3, size=cases.LONG_STEP, **each),
            source(cases.steps, 3, **each),
            source(cases.steps, 3, -1, **each),
            source(cases.steps, 3, activation=["relu"]),
            source(cases.steps, 1, needs=["hidden_layer_sizes"], hidden_layer_sizes=SHAPES[2:]),
            source(cases.steps, 1, needs=["alpha"], alpha=[0.8]),
            source(cases.steps, 1, needs=["batch_size"], batch_size=[4]),
            source(cases.steps, 1, needs=["momentum", "batch_size"]),
            source(cases.exclusive_or, 1, hidden_layer_sizes=[[12]]),
        ],
        domain=cases.is_whole,
        library=("sklearn.neural_network", "torch.nn", "torch.autograd", "keras", "tensorflow"),
    )
    for judge, alone in [
        (judges.architecture, "The layers do not have the sizes that are called for."),
        (judges.symmetry, "The hidden units start alike, and so stay alike. Start at random."),
        (judges.gradient, ""),
        (judges.penalty, "alpha does not make the weights decay as an L2 penalty should."),
        (judges.simultaneous, "A layer is changed before the error is passed back through it."),
        (judges.epochs, "The number or the length of the steps does not follow max_iter."),
        (judges.nonlinear, "The model is linear: no activation acts between its layers."),
    ]:
        spec.requirement(f"{id}.{judge.__name__}", alone=alone)(judge)
    spec.caveat(
        "The gradient was not checked: that takes repeatable initial weights, and coefs_ and "
        "intercepts_ or other arrays that give its predictions. Learning exclusive-or "
        "shows that the model is not linear, but not that it is a "
        "network, nor that its backpropagation is right.",
        lambda got: not fits(got),
    )
    spec.caveat("Only the first steps of plain descent are judged.", lambda got: bool(fits(got)))

    plain = [source(cases.steps, 1)]
    labels = [twists.OTHER_LABELS] if role == "classifier" else []
    spec.twist(twists.REFIT, twists.ONE_QUERY, *labels, count=1, of=plain)
    whole = "It is right on arrays of an integer type."
    spec.situation(f"{id}.integer-array", "edge", whole, source(cases.whole_numbers, 1))
    spec.situation(
        f"{id}.huge-scores",
        "stress",
        "The outputs are right when the scores are huge.",
        source(cases.far_queries, 2, -1, activation=["relu", "logistic"]),
    )
    _conventions(spec)
    for fault, hint, edits in FAULTS:
        spec.fault(fault, hint, edits, caught_by=f"{id}.gradient", where=cases.is_steps)
    spec.fault(
        "no-activation",
        "No activation acts between the layers, so the model is linear.",
        {"g(outputs[-1] @ W + b))": "outputs[-1] @ W + b)", " * slope(h)": ""},
        caught_by=f"{id}.forward",
        where=cases.is_steps,
    )
    for symptom, hint, shows in SYMPTOMS:
        spec.symptom(symptom, hint)(shows)
    return spec


def _conventions(spec: Spec) -> None:
    def uses(activation: str, case: Case) -> bool:
        return bool(case.params["activation"] == activation)

    spec.capability(
        "deep", "several hidden layers", lambda case: len(case.params["hidden_layer_sizes"]) > 1
    )
    for name in ACTIVATIONS:
        spec.capability(f"{name}-activation", f"the {name} activation", partial(uses, name))
        spec.convention(
            f"{name}-only",
            f"With no activation to choose, it uses {name}.",
            axis="activation",
            default=name == "tanh",
            params=partial(lambda name, case: {"activation": name}, name),
            only_without="activation",
        )
    spec.convention(
        "sampled-rows",
        "With no batch_size to set, it draws or weighs the rows in a way of its own.",
        axis="steps",
        only_without="batch_size",
    )
    spec.convention(
        "normalised-steps",
        "With no solver to choose, it scales each weight's step, as Adam does. Only the signs of "
        "the gradient could be checked.",
        axis="steps",
        only_without="solver",
    )


BACK = "(delta @ W.T) * slope(h)"
BIAS = "delta.mean(axis=0)"
RESULT = "return found[::-1]"
FAULTS = [
    (
        "activation-slope-missing",
        "The error is passed back without being multiplied by the activation's derivative.",
        {BACK: "delta @ W.T"},
    ),
    (
        "activation-applied-twice",
        "The derivative applies the activation to values that have been through it already.",
        {BACK: "(delta @ W.T) * slope(ACTIVATIONS[activation][0](h))"},
    ),
    (
        "activation-in-place-of-slope",
        "The error is multiplied by the activation itself, not by its derivative.",
        {BACK: "(delta @ W.T) * h"},
    ),
    (
        "tanh-slope-not-squared",
        "The derivative of tanh is taken as 1 − h, where it is 1 − h².",
        {"1 - h**2": "1 - h"},
    ),
    (
        "sigmoid-slope-for-tanh",
        "tanh is given the sigmoid's derivative h(1 − h), where its own is 1 − h².",
        {"1 - h**2": "h * (1 - h)"},
    ),
    (
        "relu-slope-always-one",
        "ReLU's derivative tests its output with ≥ 0, which always holds. Test with > 0.",
        {"h: h > 0": "h: h >= 0"},
    ),
    (
        "bias-gradient-summed",
        "The biases' gradients are summed over the rows, while the weights' are averaged.",
        {BIAS: "delta.sum(axis=0)"},
    ),
    (
        "bias-gradient-averaged-twice",
        "The biases' gradients are divided by the number of rows once more than the weights' are.",
        {BIAS: f"{BIAS} / n"},
    ),
    (
        "bias-gradient-one-number",
        "A layer's bias gradient is taken over all entries at once, with no axis=0.",
        {BIAS: "np.full(delta.shape[1], delta.mean())"},
    ),
    ("biases-not-trained", "The biases are never updated.", {BIAS: f"0 * {BIAS}"}),
    (
        "hidden-layers-not-trained",
        "Only the last layer is updated.",
        {BACK: f"0 * {BACK}"},
    ),
    (
        "gradient-ascent",
        "The steps go up the gradient, not down it.",
        {RESULT: "return [(-W, -b) for W, b in found[::-1]]"},
    ),
]
# From the most specific to the least.
SYMPTOMS: list[tuple[str, str, Shows]] = [
    (
        "penalty-gradient",
        "The steps are right until alpha is set. The penalty should add a positive multiple of "
        "each weight to that weight's gradient.",
        judges.only_penalty_is_wrong,
    ),
    (
        "bias-steps",
        "The weight matrices move rightly, but the biases do not: a bias's gradient is its unit's "
        "error, taken over the rows as the weights' gradient is.",
        partial(judges.is_right_only_in, judges.MATRICES),
    ),
    *(
        (
            f"{name}-derivative",
            f"The hidden layers' steps are wrong with the {name} activation only: look at its "
            "derivative.",
            partial(judges.only_slope_is_wrong, name),
        )
        for name in ACTIVATIONS
    ),
    (
        "hidden-steps",
        "The last layer moves along its gradient, but the hidden layers do not keep in step with "
        "it: look at how the error is passed back and scaled.",
        partial(judges.is_right_only_in, judges.LAST_LAYER),
    ),
]
