"""The Gaussian density in several dimensions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Twin,
    data,
    example,
    function,
    generated,
    twists,
)
from conformance.specs._symptoms import may_be_rounded
from conformance.specs.probability._gaussians import LIBRARY, same_density
from reference.arrays import Array
from reference.probability.covariance_matrix import covariance_matrix
from reference.probability.multivariate_gaussian_pdf import squared_mahalanobis


def points(
    rng: Random,
    d: int = 3,
    count: int = 7,
    reach: tuple[float, float] = (0, 3.5),
    variances: tuple[float, float] = (0.4, 4.0),
) -> Data:
    """Draw a tilted Gaussian, and points whose Mahalanobis distances span `reach`."""
    rotation = np.linalg.qr(rng.normal(size=(d, d)))[0]
    root = rotation * np.sqrt(np.geomspace(*variances, d) * rng.uniform(0.8, 1.25, d))
    mean = data.on_grid(rng.choice([-1, 1], d) * rng.uniform(0.5, 3, d))
    directions = rng.normal(size=(count, d))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    steps = directions * rng.permutation(np.linspace(*reach[::-1], count))[:, None]
    X, covariance = data.on_grid(mean + steps @ root.T), data.on_grid(root @ root.T)
    return {"X": X, "mean": mean, "covariance": covariance}


def iris() -> Data:
    X = 4 * data.named("iris")["X"][50:100]
    return {"X": X[::5], "mean": X.mean(axis=0), "covariance": covariance_matrix(X)}


def whole_numbers(rng: Random) -> Data:
    drawn = points(rng, variances=(3, 9))
    return {name: np.rint(values).astype(int) for name, values in drawn.items()}


def uncorrelated(rng: Random) -> Data:
    drawn = points(rng)
    return {**drawn, "covariance": np.diag(np.diag(drawn["covariance"]))}


def tiny(rng: Random) -> Data:
    """In this many dimensions the determinant underflows, though the density does not."""
    drawn, by = points(rng, d=24), twists.TINY_SCALE
    return {name: one * by ** (2 if name == "covariance" else 1) for name, one in drawn.items()}


def is_well_conditioned(case: Case) -> bool:
    variances = np.linalg.eigvalsh(case.covariance)
    return bool(variances[0] > variances[-1] / 200)


spec = Spec(
    id="multivariate_gaussian_pdf",
    title="Multivariate Gaussian density",
    topic="Gaussians",
    reference="reference.probability.multivariate_gaussian_pdf:multivariate_gaussian_pdf",
    twin=Twin("conformance.twins.probability:multivariate_gaussian_pdf"),
    interface=function("X", "mean", "covariance", shape="q"),
    cases=[
        *(generated(partial(points, d=d), 2) for d in (2, 3, 4, 5)),
        generated(uncorrelated, 1),
        example("iris", iris),
    ],
    axes={"X": "qd", "mean": "d", "covariance": "dd"},
    domain=is_well_conditioned,
    library=LIBRARY,
)


def sensitivities(case: Case, ref: Any) -> tuple[Array, float]:
    """Return how much an error in the covariance counts at each point, and its least variance."""
    distances = squared_mahalanobis(case.X, case.mean, case.covariance)
    return len(case.mean) + distances, float(np.linalg.eigvalsh(case.covariance)[0])


@spec.requirement("multivariate_gaussian_pdf.density")
def density(case: Case, got: Outputs, want: Expected) -> Finding:
    """The value at each row is exp(−½(x − μ)ᵀΣ⁻¹(x − μ)) / √((2π)ᵈ|Σ|)."""
    exponents, least_variance = want.derive(sensitivities)
    return same_density(case, got.value, want.value, exponents, least_variance)


AWKWARD: list[tuple[str, str, Callable[[Random], Case | Data]]] = [
    ("one-feature", "It is right in one dimension.", partial(points, d=1)),
    ("one-query", "It is right on a batch of one point.", partial(points, count=1)),
    ("square", "It is right with as many points as dimensions.", partial(points, count=3)),
    ("many-features", "It is right with more dimensions than points.", partial(points, d=9)),
    ("integer-array", "It is right on arrays of an integer type.", whole_numbers),
    ("tails", "It is right at a Mahalanobis distance of six.", partial(points, d=2, reach=(4, 6))),
    (
        "narrow",
        "It is right for a narrow Gaussian, whose density exceeds 1.",
        partial(points, d=2, variances=(0.01, 0.5)),
    ),
]
for name, text, make in AWKWARD:
    spec.situation(f"{spec.id}.{name}", "edge", text, generated(make, 1))
spec.situation(
    f"{spec.id}.extreme-tails",
    "stress",
    "It is right at a Mahalanobis distance of thirty.",
    generated(partial(points, reach=(10, 30)), 1),
)
spec.twist(twists.huge_offset(["X", "mean"]))
spec.situation(
    f"{spec.id}.tiny-scale",
    "stress",
    "It is right in 24 dimensions with standard deviations of about 1e-08.",
    generated(tiny, 1),
)

TWO_PI = "0.5 * len(mean) * np.log(2 * np.pi)"
DETERMINANT = "0.5 * log_determinant(covariance)"
DISTANCE = "(whitened**2).sum(axis=0)"
for id, hint, edits in [
    (
        "normaliser-for-two-dimensions",
        "The normaliser has 2π in place of √((2π)ᵈ), which is right only in two dimensions.",
        {TWO_PI: "np.log(2 * np.pi)"},
    ),
    (
        "normaliser-for-one-dimension",
        "2π is not raised to the power of the dimension.",
        {TWO_PI: "0.5 * np.log(2 * np.pi)"},
    ),
    (
        "rows-as-dimension",
        "2π is raised to the number of points, where the number of features is meant.",
        {TWO_PI: "0.5 * len(X) * np.log(2 * np.pi)"},
    ),
    (
        "half-dimension-rounded",
        "The power d/2 is rounded down, which is right only for an even number of features.",
        {TWO_PI: "len(mean) // 2 * np.log(2 * np.pi)"},
    ),
    (
        "two-pi-without-root",
        "The normaliser has (2π)ᵈ outside the square root.",
        {TWO_PI: f"2 * {TWO_PI}"},
    ),
    (
        "power-of-pi-only",
        "The normaliser has 2πᵈ: (2π)ᵈ lacks its brackets.",
        {TWO_PI: "0.5 * np.log(2 * np.pi ** len(mean))"},
    ),
    (
        "determinant-without-root",
        "The normaliser has |Σ|, where it should have its square root.",
        {DETERMINANT: f"2 * {DETERMINANT}"},
    ),
    (
        "determinant-rooted-twice",
        "The normaliser has the fourth root of |Σ|: a Cholesky factor's determinant is already the square root.",
        {DETERMINANT: f"0.5 * {DETERMINANT}"},
    ),
    ("determinant-missing", "The normaliser leaves out |Σ|.", {DETERMINANT: "0"}),
    (
        "determinant-inverted",
        "The density is multiplied by √|Σ|, where it should be divided by it.",
        {DETERMINANT: f"-{DETERMINANT}"},
    ),
    (
        "determinant-of-diagonal",
        "|Σ| is taken as the product of the variances, which ignores the correlations.",
        {DETERMINANT: "0.5 * np.log(np.diag(covariance)).sum()"},
    ),
    (
        "correlations-ignored",
        "Only the diagonal of the covariance is used, as if the features were independent.",
        {
            "np.exp(log_density(X, mean, covariance))": "np.exp(log_density(X, mean, np.diag(np.diag(covariance))))"
        },
    ),
    (
        "covariance-not-inverted",
        "The exponent uses Σ, where it should use Σ⁻¹.",
        {DISTANCE: "((X - mean) @ covariance * (X - mean)).sum(axis=1)"},
    ),
    (
        "distance-of-diagonal",
        "The exponent divides each squared deviation by its variance, and ignores the correlations.",
        {DISTANCE: "((X - mean) ** 2 / np.diag(covariance)).sum(axis=1)"},
    ),
    (
        "cholesky-transposed",
        "The deviations are whitened with the transpose of the Cholesky factor.",
        {"solve(L, ": "solve(L.T, "},
    ),
    (
        "cholesky-diagonal",
        "Only the Cholesky factor's diagonal is used, as when a lower triangle is solved as an upper one.",
        {"solve(L, ": "solve(np.triu(L), "},
    ),
    (
        "eigenvectors-as-rows",
        "The eigenvectors are taken from the rows of eigh's result, but they are its columns.",
        {DISTANCE: "(((X - mean) @ (E := np.linalg.eigh(covariance))[1].T) ** 2 / E[0]).sum(1)"},
    ),
    (
        "distance-not-squared",
        "The exponent has the Mahalanobis distance, where it should have its square.",
        {DISTANCE: f"np.sqrt({DISTANCE})"},
    ),
    ("exponent-not-halved", "The exponent lacks its factor ½.", {DISTANCE: f"2 * {DISTANCE}"}),
    (
        "returns-logarithm",
        "The logarithm of the density is returned, not the density.",
        {"np.exp(log_density(": "(log_density("},
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"{spec.id}.density")
may_be_rounded(spec)
