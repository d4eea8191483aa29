"""The polynomial kernel."""

import numpy as np

from conformance.kit import Parameter, example
from conformance.specs.kernels import _functions as shared
from conformance.specs.kernels._functions import POWER

spec = shared.kernel_spec(
    "polynomial_kernel",
    "Polynomial kernel",
    "(gamma·⟨a, b⟩ + coef0)^degree",
    (
        shared.DEGREE,
        Parameter("gamma", (*shared.GAMMA_NAMES, "scale", "alpha"), optional=True),
        Parameter("coef0", (*shared.COEF0.aliases, "c", "bias"), optional=True),
    ),
    [
        *shared.POLYNOMIAL_MISTAKES,
        (
            "coef0-subtracted",
            "coef0 is subtracted, where it should be added.",
            {POWER: "(gamma * products - coef0) ** degree"},
        ),
        (
            "divided-by-gamma",
            "The inner product is divided by gamma, where it should be multiplied.",
            {POWER: "(products / gamma + coef0) ** degree"},
        ),
        (
            "gamma-squared",
            "gamma is applied twice, as when it scales both X and Y.",
            {POWER: "(gamma**2 * products + coef0) ** degree"},
        ),
        (
            "times-degree",
            "The bracket is multiplied by the degree, not raised to it: the operator is **.",
            {POWER: "(gamma * products + coef0) * degree"},
        ),
        (
            "absolute-value",
            "The bracket loses its sign, which odd degrees keep.",
            {POWER: f"abs{POWER}"},
        ),
        (
            "negative-clipped",
            "A negative bracket is replaced by zero.",
            {POWER: "np.maximum(gamma * products + coef0, 0) ** degree"},
        ),
        (
            "zero-coef0-replaced",
            "coef0 = 0 is taken for a missing value and replaced by 1.",
            {POWER: "(gamma * products + (coef0 or 1)) ** degree"},
        ),
    ],
    degree=[3, 2, 1, 4, 5],
    gamma=[0.5, 1.0, 0.25, 2.0],
    coef0=[1.5, 0.0, 1.0, 0.5],
)
LECTURE = {"X": np.array([[1.0, 2.0]]), "Y": np.array([[3.0, 4.0]])}
spec.cases = [*spec.cases, example("lecture", LECTURE, degree=2, gamma=1.0, coef0=0.0)]

spec.convention(
    "cubic",
    "With no degree to set, the degree is 3.",
    params=lambda case: {"degree": 3},
    only_without="degree",
)
spec.convention(
    "plus-one",
    "With no coef0 to set, 1 is added to the inner product.",
    params=lambda case: {"coef0": 1.0},
    only_without="coef0",
)
spec.convention(
    "gamma-per-feature",
    "With no gamma to set, the inner product is divided by the number of features.",
    params=lambda case: {"gamma": 1 / case.X.shape[1]},
    only_without="gamma",
)
