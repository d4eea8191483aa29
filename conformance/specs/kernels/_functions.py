"""What the three kernel functions share. The kernel machines inherit their faults."""

from collections.abc import Mapping, Sequence

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Random,
    Spec,
    Trial,
    Twin,
    close,
    data,
    example,
    generated,
    twists,
)
from conformance.kit.observations import function
from reference.arrays import Array

MODULE = "reference.kernels.functions"
BOTH = ("X", "Y")
GAMMA_NAMES = ("gamma_", "g")
WIDTH_NAMES = ("sigma", "bandwidth")
DEGREE = Parameter("degree", ("p", "d", "power", "deg", "order", "poly_degree"), optional=True)
COEF0 = Parameter("coef0", ("coef", "r", "c0", "const", "constant", "offset"), optional=True)

# An id, a hint and the edits to MODULE.
Mistakes = Sequence[tuple[str, str, Mapping[str, str]]]

POWER = "(gamma * products + coef0) ** degree"
POLYNOMIAL_MISTAKES: Mistakes = [
    (
        "gamma-scales-coef0",
        "In the polynomial kernel gamma multiplies coef0 too. It should scale only ⟨a, b⟩.",
        {POWER: "(gamma * (products + coef0)) ** degree"},
    ),
    (
        "coef0-outside-power",
        "In the polynomial kernel coef0 is added after the power is taken, not before.",
        {POWER: "(gamma * products) ** degree + coef0"},
    ),
    (
        "gamma-outside-power",
        "In the polynomial kernel gamma multiplies the whole power, not ⟨a, b⟩ inside it.",
        {POWER: "gamma * (products + coef0) ** degree"},
    ),
    (
        "power-of-coef0-only",
        "The polynomial kernel lacks its brackets, so only coef0 is raised to the power.",
        {POWER: "gamma * products + coef0**degree"},
    ),
]

DISTANCES = "sum((a[:, None] - b) ** 2 for a, b in zip(A.T, B.T, strict=True))"
EXPONENT = "-gamma * squared_distances"
RBF_MISTAKES: Mistakes = [
    (
        "distance-not-squared",
        "The Gaussian kernel uses the distance ||a − b||, where it should use its square.",
        {EXPONENT: "-gamma * np.sqrt(squared_distances)"},
    ),
    (
        "cross-term-not-doubled",
        "The Gaussian kernel's expanded distance lacks the 2 in ||a||² − 2⟨a, b⟩ + ||b||².",
        {DISTANCES: f"{DISTANCES} + A @ B.T"},
    ),
    (
        "gamma-halved",
        "The Gaussian kernel's exponent has an extra ½. With gamma it is −gamma·||a − b||².",
        {EXPONENT: f"{EXPONENT} / 2"},
    ),
    (
        "divided-by-gamma",
        "The Gaussian kernel divides the squared distance by gamma, where it should multiply.",
        {EXPONENT: "-squared_distances / gamma"},
    ),
]

PAIR = 'return A, as_matrix(Y, "Y", A.shape[1])'
SLIPS: Mistakes = [
    (
        "rows-normalised",
        "Each row is scaled to length 1 first, so the kernel sees only the angles.",
        {PAIR: "return [M / np.linalg.norm(M, axis=1)[:, None] for M in (A, as_matrix(Y))]"},
    ),
    (
        "sets-centred",
        "X and Y are each centred first, so an entry depends on the other rows.",
        {PAIR: "return [M - M.mean(axis=0) for M in (A, as_matrix(Y))]"},
    ),
    (
        "first-two-features",
        "Only the first two features are used.",
        {PAIR: "return A[:, :2], as_matrix(Y)[:, :2]"},
    ),
    ("y-not-used", "Y is not used: X is compared with itself.", {PAIR: "return A, A"}),
    (
        "transposed",
        "The result is transposed: it should have a row for each row of X.",
        {PAIR: "return as_matrix(Y), A"},
    ),
]


def two_sets(rng: Random) -> Data:
    drawn = data.points(rng, rows=(6, 9), features=(1, 5))
    return {"X": drawn["X"], "Y": drawn["X_new"][: data.between(rng, (2, 12))]}


def equal_sizes(rng: Random) -> Data:
    """Here a transposed result, or a product on the wrong side, still has the right shape."""
    drawn = data.points(rng, rows=(4, 4), features=(4, 4))
    return {"X": drawn["X"], "Y": drawn["X_new"][:4]}


def against_itself(rng: Random) -> Data:
    X = data.points(rng, rows=(5, 7), features=(3, 4))["X"]
    return {"X": X, "Y": X}


def single_rows(rng: Random) -> Data:
    return {name: values[:1] for name, values in two_sets(rng).items()}


def zero_and_repeated_rows(rng: Random) -> Data:
    X, Y = two_sets(rng).values()
    return {"X": np.vstack([X, 0 * X[:1], X[:1]]), "Y": np.vstack([X[:1], Y, 0 * Y[:1]])}


def iris() -> Data:
    drawn = data.named("iris", rows=9, standardise=True)
    return {"X": drawn["X"], "Y": drawn["X_new"][:5]}


def is_mirrored(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def mirrors(got: Array, want: Array) -> bool:
        halves = (np.allclose(half(got), half(want), atol=1e-5) for half in (np.triu, np.tril))
        return np.array_equal(got, got.T) and any(halves)

    return all(mirrors(one.got.value, one.want.value) for one in failed)


def kernel_spec(
    id: str,
    title: str,
    formula: str,
    parameters: tuple[Parameter, ...],
    mistakes: Mistakes,
    **choices: Sequence[float],
) -> Spec:
    """Return the spec of the kernel function that has this name here and in scikit-learn."""
    spec = Spec(
        id=id,
        title=title,
        topic="Kernels",
        reference=f"{MODULE}:{id}",
        twin=Twin(f"sklearn.metrics.pairwise:{id}"),
        interface=function(*BOTH, parameters=parameters, shape="nq"),
        cases=[
            generated(two_sets, 12, **choices),
            generated(equal_sizes, 2, **choices),
            generated(against_itself, 2, **choices),
            example("iris", iris, **{name: values[0] for name, values in choices.items()}),
        ],
        axes={"Y": "qd"},
        library=(
            f"sklearn.metrics.pairwise.{id}",
            "sklearn.metrics.pairwise.pairwise_kernels",
            "sklearn.gaussian_process.kernels",
        ),
    )

    def values(case: Case, got: Outputs, want: Expected) -> Finding:
        return close(got.value, want.value, f"An entry is not {formula}.")

    values.__doc__ = f"Entry (i, j) is {formula}, where a is row i of X and b is row j of Y."
    spec.requirement(f"{id}.values")(values)
    spec.twist(twists.integers(BOTH))
    spec.situation(
        f"{id}.single-rows",
        "edge",
        "It is right on one row against one row.",
        generated(single_rows, 1, **choices),
    )
    spec.situation(
        f"{id}.zero-and-repeated-rows",
        "edge",
        "It is right on rows of zeros and on rows that are repeated.",
        generated(zero_and_repeated_rows, 2, **choices),
    )
    spec.twist(twists.huge_offset(BOTH))
    spec.twist(twists.tiny_scale(BOTH, **({"gamma": -2} if "gamma" in choices else {})))
    for name, hint, edits in [*mistakes, *SLIPS]:
        spec.fault(name, hint, edits, caught_by=f"{id}.values")
    spec.symptom(
        "assumes-symmetry", "One triangle is copied to the other, which is right only when Y is X."
    )(is_mirrored)
    return spec
