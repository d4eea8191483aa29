"""Binary cross-entropy, averaged or summed."""

from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Tolerance,
    Twin,
    close,
    data,
    example,
    function,
    generated,
    rounding,
)
from reference.arrays import Array

# People keep the logarithm finite by clipping p, or by adding to it, by up to this much.
EPSILON = 1e-5
MAX_EPSILON_EFFECT = 0.2


def forecasts(rng: Random) -> Data:
    """Draw unbalanced labels, with probabilities that lean the right way but are often wrong."""
    y = data.unbalanced_labels(rng, data.between(rng, (5, 25)), 2)
    logits = np.clip(rng.normal(y - 0.5, 1.5), -4, 4)
    return {"y_true": y, "p": data.on_grid(1 / (1 + np.exp(-logits)))}


def one_class(rng: Random, label: int) -> Data:
    p = forecasts(rng)["p"]
    return {"y_true": np.full(len(p), label), "p": p}


def pairs(y_true: list[int], p: list[float]) -> Data:
    return {"y_true": np.array(y_true), "p": np.array(p)}


def given_to_the_truth(case: Case) -> Array:
    return np.where(case.y_true == 1, case.p, 1 - case.p)


spec = Spec(
    id="log_loss",
    title="Log loss",
    topic="Logistic regression",
    reference="reference.evaluation.log_loss:log_loss",
    twin=Twin("sklearn.metrics:log_loss"),
    interface=function("y_true", "p", shape=""),
    cases=[generated(forecasts, 12)],
    axes={"y_true": "n", "p": "n"},
    # Shrinking must not round an ordinary probability to a certain one.
    domain=lambda case: "extreme" in case.data or bool((np.abs(case.p - 0.5) < 0.5).all()),
    library=(
        "sklearn.metrics.log_loss",
        "torch.nn.functional.binary_cross_entropy",
        "torch.nn.BCELoss",
    ),
)


@spec.requirement("log_loss.cross-entropy")
def cross_entropy(case: Case, got: Outputs, want: Expected) -> Finding:
    """Each point costs minus the logarithm of the probability given to its true label."""
    effects = np.minimum(EPSILON / given_to_the_truth(case), MAX_EPSILON_EFFECT)
    effect = effects.sum() if want.follows("summed") else effects.mean()
    # The same effect is a larger number in bits.
    effect /= np.log(2)
    slack = Tolerance(
        rounding(abs(want.value)).value + effect,
        "single-precision rounding, or probabilities moved by 1e-5 to keep the logarithm finite",
    )
    return close(got.value, want.value, "This is not the cross-entropy.", slack)


spec.situation(
    "log_loss.confident",
    "edge",
    "It is right on probabilities within 1e-04 of 0 and of 1.",
    example("sure-of-0", pairs([1, 0, 0], [2**-14, 2**-14, 0.25])),
    example("sure-of-1", pairs([0, 1, 1], [1 - 2**-14, 1 - 2**-14, 0.25])),
    example("sure-and-right", pairs([0, 1], [2**-14, 1 - 2**-14])),
)
spec.situation(
    "log_loss.one-class",
    "edge",
    "Labels that are all alike are scored rightly, or refused.",
    *(generated(partial(one_class, label=label), 1) for label in (0, 1)),
    example("one-point", pairs([1], [0.25])),
    may_refuse=True,
)
spec.situation(
    "log_loss.certain",
    "stress",
    "A certain prediction that is right costs nothing.",
    example("certain", {**pairs([0, 1, 1], [0.0, 1.0, 0.5]), "extreme": True}),
)
spec.situation(
    "log_loss.extreme-tails",
    "stress",
    "A true label that was given a probability of 1e-100 costs its full 230 nats.",
    example("all-but-certain", {**pairs([1, 0], [1e-100, 0.5]), "extreme": True}),
)

spec.convention("averaged", "The points' losses are averaged.", axis="reduction", default=True)
spec.convention(
    "summed", "The points' losses are summed.", axis="reduction", edits={".mean()": ".sum()"}
)
spec.convention(
    "bits",
    "The logarithm is to base 2.",
    accepted=False,
    edits={"return float(": "return np.log2(np.e) * float("},
)

LOGS = "np.log(p), np.log1p(-p)"
LOSSES = "-np.where(y == 1, if_one, if_zero)"
for id, hint, edits in [
    (
        "sign",
        "This is the log-likelihood. The loss is its negative.",
        {LOSSES: "np.where(y == 1, if_one, if_zero)"},
    ),
    (
        "minus-on-first-term-only",
        "The minus sign applies only to y·ln p, and not to (1 − y)·ln(1 − p).",
        {LOGS: "np.log(p), -np.log1p(-p)"},
    ),
    (
        "negatives-cost-nothing",
        "The term (1 − y)·ln(1 − p) is missing, so points of class 0 cost nothing.",
        {LOGS: "np.log(p), 0"},
    ),
    (
        "classes-swapped",
        "p is taken as the probability of class 0, but it is that of class 1.",
        {LOGS: "np.log1p(-p), np.log(p)"},
    ),
    (
        "one-minus-outside-logarithm",
        "The second term has 1 − ln p, where it should have ln(1 − p).",
        {LOGS: "np.log(p), 1 - np.log(p)"},
    ),
    (
        "one-plus-p",
        "The second term has ln(1 + p): log1p needs −p as its argument.",
        {LOGS: "np.log(p), np.log1p(p)"},
    ),
    ("base-ten", "The logarithm is to base 10, not e.", {LOSSES: f"{LOSSES} / np.log(10)"}),
    (
        "sigmoid-applied",
        "p goes through a sigmoid, but it is a probability already.",
        {LOGS: "-np.logaddexp(0, -p), -np.logaddexp(0, p)"},
    ),
    (
        "every-pair-scored",
        "Every label is scored against every p, as when a column is broadcast against a row.",
        {"y == 1, if_one": "y[:, None] == 1, if_one"},
    ),
    (
        "logarithm-of-mean",
        "The probabilities are averaged before the logarithm is taken, not after.",
        {LOSSES: "-np.log(np.where(y == 1, p, 1 - p).mean()) * np.ones(len(y))"},
    ),
    (
        "classes-count-equally",
        "Each class's losses are averaged on their own, so a point of the rare class counts for more.",
        {LOSSES: f"{LOSSES} * len(y) / 2 / np.where(y == 1, y.sum(), len(y) - y.sum())"},
    ),
    (
        "only-first-term-averaged",
        "Only the term y·ln p is divided by n: put brackets around both terms.",
        {"losses.mean()": "(losses / np.where(y == 1, len(y), 1)).sum()"},
    ),
    (
        "only-second-term-averaged",
        "Only the term (1 − y)·ln(1 − p) is divided by n: put brackets around both terms.",
        {"losses.mean()": "(losses / np.where(y == 1, 1, len(y))).sum()"},
    ),
    (
        "classes-averaged-apart",
        "Each class's losses are averaged on their own, and the two averages are added.",
        {"losses.mean()": "(losses / np.where(y == 1, y.sum(), len(y) - y.sum())).sum()"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="log_loss.cross-entropy")
for digits in (2, 3, 4):
    spec.fault(
        f"clipped-at-1e-{digits}",
        f"p is clipped 1e-{digits} away from 0 and 1, which is enough to change the loss.",
        {"    with np": f"    p = np.clip(p, 1e-{digits}, 1 - 1e-{digits})\n    with np"},
        caught_by="log_loss.confident",
    )
