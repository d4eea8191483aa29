"""The sigmoid: one formula, judged entry by entry."""

from collections.abc import Sequence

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
    Trial,
    Twin,
    close,
    data,
    example,
    function,
    generated,
)


def vector(rng: Random) -> Data:
    return {"z": data.on_grid(rng.normal(0.5, 3, data.between(rng, (5, 12))))}


def wide_vector(rng: Random) -> Data:
    return {"z": data.on_grid(rng.permutation(np.linspace(-15, 15, 21)) + rng.uniform(-0.5, 0.5))}


def matrix(rng: Random) -> Data:
    return {"z": data.on_grid(rng.normal(0, 3, (4, 3)))}


spec = Spec(
    id="sigmoid",
    title="Sigmoid",
    topic="Logistic regression",
    reference="reference.linear.sigmoid:sigmoid",
    twin=Twin("scipy.special:expit"),
    interface=function("z"),
    cases=[
        generated(vector, 4),
        generated(wide_vector, 2),
        example("zero", {"z": np.array([-1.0, 0.0, 1.0])}),
    ],
    axes={"z": "n"},
    library=("scipy.special.expit", "scipy.stats.logistic"),
)


@spec.requirement("sigmoid.value")
def value(case: Case, got: Outputs, want: Expected) -> Finding:
    """It gives 1 / (1 + e⁻ᶻ) for each entry."""
    slack = Tolerance(
        2e-6, "single-precision rounding of a probability, or a clip a millionth from 0 and 1"
    )
    return close(
        got.value.squeeze(), want.value.squeeze(), "The values are not 1 / (1 + e⁻ᶻ).", slack
    )


def relative_value(case: Case, got: Outputs, want: Expected) -> Finding:
    slack = Tolerance(1e-5, "single-precision rounding, relative to each value")
    return close(
        got.value / want.value, np.ones(len(case.z)), "A tiny probability loses its digits.", slack
    )


spec.situation(
    "sigmoid.matrix", "edge", "A matrix keeps its shape.", generated(matrix, 1), may_refuse=True
)
spec.situation(
    "sigmoid.integer-array",
    "edge",
    "It is right on arrays of an integer type.",
    example("integers", {"z": np.arange(-3, 4)}),
)
spec.situation(
    "sigmoid.saturation",
    "edge",
    "It levels off at 0 and 1.",
    example("large", {"z": np.array([-80.0, -40, 40, 80])}),
)
spec.situation(
    "sigmoid.overflow",
    "stress",
    "It does not overflow.",
    example("huge", {"z": np.array([-1e4, -800, 800, 1e4])}),
)
spec.situation(
    "sigmoid.tail",
    "stress",
    "Tiny probabilities keep their digits.",
    example("tail", {"z": np.array([-40.0, -300])}),
    judge=relative_value,
)

RESULT = "np.where(z >= 0, 1 / (1 + small), small / (1 + small))"
for id, hint, formula in [
    (
        "sign-of-exponent",
        "The exponent lacks its minus sign, so the curve falls instead of rising.",
        "1 / (1 + np.exp(z))",
    ),
    (
        "missing-parentheses",
        "1 / 1 + exp(−z) lacks the parentheses around its denominator.",
        "1 + np.exp(-z)",
    ),
    (
        "negative-branch",
        "The branch for z < 0 gives σ(|z|), where it should give 1 − σ(|z|).",
        "1 / (1 + small)",
    ),
    (
        "tanh-not-halved",
        "The tanh form needs z / 2: σ(z) = (1 + tanh(z / 2)) / 2.",
        "(1 + np.tanh(z)) / 2",
    ),
    (
        "zero-in-neither-branch",
        "z = 0 falls in neither branch, so it gives 0 and not ½.",
        "(z != 0) / (1 + np.exp(-z))",
    ),
    ("base-two", "The exponential has base 2, not e.", "1 / (1 + 2.0**-z)"),
]:
    spec.fault(id, hint, {RESULT: formula}, caught_by="sigmoid.value")


@spec.symptom(
    "clipped", "z, or the result, is clipped too tightly: the curve stops short of 0 and 1."
)
def clipped(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """It is the sigmoid between its own lowest and highest values, and flat outside them."""
    got, want = (
        np.concatenate([one[side].value.ravel() for one in (*failed, *passed)]) for side in (1, 2)
    )
    return len(np.unique(got)) > 10 and np.allclose(got, want.clip(got.min(), got.max()), atol=2e-6)
