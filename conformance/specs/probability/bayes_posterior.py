"""Bayes' rule for classes."""

from collections.abc import Callable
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
    function,
    generated,
    rounding,
    twists,
)
from conformance.specs._symptoms import may_be_rounded


def table(rng: Random, classes: int = 3, count: int = 6) -> Data:
    """Draw densities, some of them above 1, and clearly unequal priors."""
    likelihoods = data.on_grid(np.exp(rng.uniform(-2, 1, (count, classes))))
    shares = rng.permutation(np.geomspace(1, rng.uniform(2, 6), classes))
    priors = data.on_grid(shares / shares.sum())
    priors[0] += 1 - priors.sum()
    return {"likelihoods": likelihoods, "priors": priors}


def rescaled(rng: Random, by: float) -> Data:
    """Scale every other row, which changes no posterior."""
    drawn = table(rng)
    drawn["likelihoods"][::2] *= by
    return drawn


def impossible_points(rng: Random) -> Data:
    drawn = table(rng)
    drawn["likelihoods"][[0, 1, 1, 4], [2, 0, 1, 1]] = 0
    return drawn


def impossible_class(rng: Random) -> Data:
    return {**table(rng), "priors": rng.permutation([0.0, 0.25, 0.75])}


def rare_class(rng: Random) -> Data:
    drawn = table(rng, classes=2)
    likelihoods = drawn["likelihoods"] * [2**10, 1]
    return {"likelihoods": likelihoods, "priors": np.array([2**-11, 1 - 2**-11])}


def is_possible(case: Case) -> bool:
    return case.priors.sum() == 1 and (case.likelihoods * case.priors).any(axis=1).all()


spec = Spec(
    id="bayes_posterior",
    title="Bayes posterior",
    topic="Bayesian discriminants",
    reference="reference.probability.bayes_posterior:bayes_posterior",
    twin=Twin("conformance.twins.probability:bayes_posterior"),
    interface=function("likelihoods", "priors", shape="qc"),
    cases=[generated(partial(table, classes=classes), 3) for classes in (2, 3, 5)],
    axes={"likelihoods": "qc", "priors": "c"},
    domain=is_possible,
)


@spec.requirement("bayes_posterior.rule")
def rule(case: Case, got: Outputs, want: Expected) -> Finding:
    """Each entry is likelihood times prior, over the sum of those products in its row."""
    evidence = (case.likelihoods @ case.priors).min()
    slack = Tolerance(
        rounding(1).value + min(1e-6 / evidence, 1e-3),
        "single-precision rounding, or 1e-6 added to the evidence",
    )
    return close(got.value, want.value, "These are not the posteriors.", slack)


spec.capability("multiclass", "more than two classes", lambda case: len(case.priors) > 2)

AWKWARD: list[tuple[str, str, Callable[[Random], Case | Data]]] = [
    ("square", "It is right with as many points as classes.", partial(table, count=3)),
    ("one-query", "It is right on a batch of one point.", partial(table, count=1)),
    ("zero-likelihood", "A likelihood of 0 gives a posterior of 0.", impossible_points),
    ("zero-prior", "A prior of 0 gives a posterior of 0.", impossible_class),
    ("rare-class", "It is right when one prior is small.", rare_class),
    ("small-likelihoods", "It is right on small likelihoods.", partial(rescaled, by=2**-7)),
]
for name, text, make in AWKWARD:
    spec.situation(f"bayes_posterior.{name}", "edge", text, generated(make, 1))
spec.twist(twists.integers(["likelihoods"], scale=8))
spec.situation(
    "bayes_posterior.extreme-likelihoods",
    "stress",
    "It is right on likelihoods of about 1e-271 and 1e+271.",
    generated(partial(rescaled, by=2.0**-900), 1),
    generated(partial(rescaled, by=2.0**900), 1),
)

JOINT = "likelihoods * priors"
EVIDENCE = "joint.sum(axis=1, keepdims=True)"
for id, hint, edits in [
    ("priors-ignored", "The priors are not used.", {JOINT: "likelihoods"}),
    ("priors-added", "The priors are added, not multiplied.", {JOINT: "likelihoods + priors"}),
    ("priors-twice", "The priors are multiplied in twice.", {JOINT: f"{JOINT} * priors"}),
    (
        "priors-divided",
        "The likelihoods are divided by the priors.",
        {JOINT: "likelihoods / priors"},
    ),
    ("priors-reversed", "The priors are taken in reverse order.", {JOINT: f"{JOINT}[::-1]"}),
    (
        "priors-not-logged",
        "The priors are added to the log-likelihoods without taking their logarithm.",
        {JOINT: "likelihoods * np.exp(priors)"},
    ),
    (
        "likelihoods-not-logged",
        "The likelihoods are treated as if they were already logarithms.",
        {JOINT: "np.exp(likelihoods) * priors"},
    ),
    (
        "softmax-of-joint",
        "Likelihood times prior goes through a softmax, where it should be divided by its sum.",
        {JOINT: f"np.exp({JOINT})"},
    ),
    (
        "likelihoods-normalised-per-class",
        "Each class's likelihoods are first made to sum to 1 over the points.",
        {JOINT: f"{JOINT} / likelihoods.sum(axis=0)"},
    ),
    (
        "likelihoods-clipped",
        "Likelihoods are clipped at 1, but a density may be larger.",
        {JOINT: "np.minimum(likelihoods, 1) * priors"},
    ),
    ("not-normalised", "Likelihood times prior is not divided by the evidence.", {EVIDENCE: "1"}),
    (
        "normalised-over-points",
        "The sum runs over the points, where it should run over the classes.",
        {EVIDENCE: "joint.sum(axis=0)"},
    ),
    (
        "normalised-over-everything",
        "One sum of the whole table is used, where each row needs its own.",
        {EVIDENCE: "joint.sum()"},
    ),
    (
        "evidence-without-priors",
        "The evidence adds up the likelihoods without weighting them by the priors.",
        {EVIDENCE: "likelihoods.sum(axis=1, keepdims=True)"},
    ),
    (
        "normalised-by-largest",
        "Each row is divided by its largest entry, not by its sum.",
        {EVIDENCE: "joint.max(axis=1, keepdims=True)"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="bayes_posterior.rule")
may_be_rounded(spec)
