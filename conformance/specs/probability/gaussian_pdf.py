"""The Gaussian density in one dimension."""

from collections.abc import Sequence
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
    Trial,
    Twin,
    data,
    function,
    generated,
    twists,
)
from conformance.specs._symptoms import may_be_rounded
from conformance.specs.probability._gaussians import LIBRARY, same_density


def points(rng: Random, spread: float | None = None, reach: tuple[float, float] = (0, 4)) -> Data:
    """Draw points on both sides of the mean, `reach` standard deviations away from it."""
    spread = spread or rng.uniform(*[(0.4, 0.8), (1.3, 3.0)][rng.integers(2)])
    mean = data.on_grid(rng.choice([-1, 1]) * rng.uniform(0.5, 4, 1))[0]
    steps = np.resize([-1, 1], 8) * rng.permutation(np.linspace(*reach, 8))
    x = data.on_grid(mean + spread * steps)
    return {"x": x, "mean": float(mean), "variance": float(np.float32(spread**2))}


def one_number(rng: Random, reach: tuple[float, float] = (0.3, 3)) -> Data:
    drawn = points(rng, reach=reach)
    return {**drawn, "x": float(drawn["x"][0])}


def whole_numbers(rng: Random) -> Data:
    mean = data.between(rng, (-4, -1))
    return {"x": mean + np.arange(-3, 6), "mean": mean, "variance": data.between(rng, (2, 5))}


def standard(rng: Random) -> Data:
    return {"x": data.on_grid(rng.normal(size=6)), "mean": 0.0, "variance": 1.0}


def moved(rng: Random, offset: float = 0.0, scale: float = 1.0) -> Data:
    drawn = points(rng)
    return {
        "x": drawn["x"] * scale + offset,
        "mean": drawn["mean"] * scale + offset,
        "variance": drawn["variance"] * scale**2,
    }


spec = Spec(
    id="gaussian_pdf",
    title="Gaussian density",
    topic="Gaussians",
    reference="reference.probability.gaussian_pdf:gaussian_pdf",
    twin=Twin("conformance.twins.probability:gaussian_pdf"),
    interface=function("x", "mean", "variance", shape="q"),
    cases=[
        generated(partial(points, spread=0.6), 1),
        generated(partial(points, spread=2.5), 1),
        generated(points, 4),
        generated(standard, 1),
        generated(one_number, 6),
    ],
    axes={"x": "q"},
    sizes=lambda case: {"q": np.size(case.x)},
    # An array of one entry would be a number to some candidates, and an array to others.
    domain=lambda case: case.variance > 0 and np.shape(case.x) != (1,),
    library=LIBRARY,
)


@spec.requirement("gaussian_pdf.density")
def density(case: Case, got: Outputs, want: Expected) -> Finding:
    """The value is exp(−(x − μ)² / 2σ²) / √(2πσ²)."""
    exponents = 1 + (case.x - case.mean) ** 2 / case.variance
    return same_density(case, got.value, want.value, exponents, case.variance)


spec.capability("arrays", "an array of points", lambda case: np.ndim(case.x) > 0)
spec.capability("numbers", "a single number", lambda case: np.ndim(case.x) == 0)

spec.situation(
    "gaussian_pdf.integer-array", "edge", "It is right on integers.", generated(whole_numbers, 2)
)
spec.situation(
    "gaussian_pdf.narrow-and-wide",
    "edge",
    "It is right for a small variance, where the density exceeds 1, and for a large one.",
    generated(partial(points, spread=0.02), 1),
    generated(partial(points, spread=40.0), 1),
)
spec.situation(
    "gaussian_pdf.tails",
    "edge",
    "It is right up to six standard deviations from the mean.",
    generated(partial(points, reach=(4, 6)), 1),
    generated(partial(one_number, reach=(5, 6)), 1),
)
spec.situation(
    "gaussian_pdf.extreme-tails",
    "stress",
    "It is right up to thirty standard deviations from the mean.",
    generated(partial(points, reach=(10, 30)), 1),
)
spec.situation(
    "gaussian_pdf.huge-offset",
    "stress",
    "It is right when x and the mean are offset by 1e+09.",
    generated(partial(moved, offset=twists.HUGE_OFFSET), 2),
)
spec.situation(
    "gaussian_pdf.tiny-scale",
    "stress",
    "It is right when the standard deviation is about 1e-08.",
    generated(partial(moved, scale=twists.TINY_SCALE), 2),
)

DIVISOR = "/ (2 * variance)"
NORMALISER = "np.sqrt(2 * np.pi * variance)"
for id, hint, edits in [
    (
        "variance-taken-as-deviation",
        "The last argument is treated as the standard deviation σ, but it is the variance σ².",
        {DIVISOR: "/ (2 * variance**2)", NORMALISER: f"{NORMALISER} * np.sqrt(variance)"},
    ),
    (
        "variance-taken-as-precision",
        "The last argument is treated as the precision 1/σ², but it is the variance σ².",
        {DIVISOR: "/ 2 * variance", NORMALISER: f"{NORMALISER} / variance"},
    ),
    (
        "exponent-times-variance",
        "The exponent is multiplied by the variance: a / 2 * variance is not a / (2 * variance).",
        {DIVISOR: "/ 2 * variance"},
    ),
    (
        "exponent-variance-squared",
        "The exponent divides by the square of the variance, which is already σ².",
        {DIVISOR: "/ (2 * variance**2)"},
    ),
    (
        "exponent-uses-deviation",
        "The exponent divides by 2σ, where it should divide by 2σ².",
        {DIVISOR: "/ (2 * np.sqrt(variance))"},
    ),
    (
        "epsilon-too-large",
        "1e-4 is added to both divisors, which is enough to change the density.",
        {DIVISOR: "/ (2 * variance + 1e-4)", NORMALISER: "np.sqrt(2 * np.pi * variance + 1e-4)"},
    ),
    ("exponent-not-halved", "The exponent lacks its factor ½.", {DIVISOR: "/ variance"}),
    ("exponent-sign", "The exponent lacks its minus sign.", {"-(deviation**2)": "deviation**2"}),
    (
        "variance-outside-root",
        "The normaliser is σ²√(2π): the variance belongs under the square root.",
        {NORMALISER: "np.sqrt(2 * np.pi) * variance"},
    ),
    (
        "normaliser-without-root",
        "The normaliser is 2πσ², with no square root.",
        {NORMALISER: "2 * np.pi * variance"},
    ),
    (
        "two-pi-outside-root",
        "The normaliser is 2πσ: 2π belongs under the square root.",
        {NORMALISER: "2 * np.pi * np.sqrt(variance)"},
    ),
    (
        "normaliser-without-variance",
        "The normaliser is √(2π), which is right only for a variance of 1.",
        {NORMALISER: "np.sqrt(2 * np.pi)"},
    ),
    (
        "normaliser-times-deviation",
        "The density is multiplied by σ, where it should be divided by it.",
        {NORMALISER: "np.sqrt(2 * np.pi / variance)"},
    ),
    ("not-normalised", "The exponential is not divided by √(2πσ²).", {NORMALISER: "1"}),
    (
        "returns-logarithm",
        "The logarithm of the density is returned, not the density.",
        {"np.exp(exponent) / normaliser": "exponent - np.log(normaliser)"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="gaussian_pdf.density")
may_be_rounded(spec)


@spec.symptom(
    "variance-padded",
    "A constant that is large enough to change the density is added to the variance.",
)
def variance_is_padded(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def fits(constant: float, case: Case, got: Outputs, want: Expected) -> bool:
        padded = want.ref.gaussian_pdf(case.x, case.mean, case.variance + constant)
        return np.allclose(got.value, padded, rtol=1e-6, atol=0)

    return any(all(fits(10.0**-power, *one) for one in failed) for power in range(6))
