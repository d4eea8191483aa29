"""The Gaussian kernel."""

from conformance.kit import Parameter
from conformance.specs.kernels import _functions as shared
from conformance.specs.kernels._functions import DISTANCES, EXPONENT

spec = shared.kernel_spec(
    "rbf_kernel",
    "Gaussian (RBF) kernel",
    "exp(−gamma·||a − b||²)",
    (Parameter("gamma", (*shared.GAMMA_NAMES, *shared.WIDTH_NAMES)),),
    [
        *shared.RBF_MISTAKES,
        (
            "gamma-as-width",
            "gamma is used as the width σ in exp(−||a − b||² / 2σ²), but gamma is 1 / 2σ².",
            {EXPONENT: "-squared_distances / (2 * gamma**2)"},
        ),
        (
            "gamma-squared",
            "gamma is squared along with the distance.",
            {EXPONENT: "-(gamma**2) * squared_distances"},
        ),
        (
            "square-outside-exponential",
            "The exponential is squared, where the distance inside it should be.",
            {EXPONENT: "-2 * gamma * np.sqrt(squared_distances)"},
        ),
        (
            "exponent-sign",
            "The exponent lacks its minus sign, so the kernel grows with the distance.",
            {EXPONENT: "gamma * squared_distances"},
        ),
        (
            "distance-squared-twice",
            "A distance that is already squared is squared again.",
            {EXPONENT: f"{EXPONENT} ** 2"},
        ),
        (
            "multiplied-by-variance",
            "The squared distance is multiplied by σ², as when / (2 * sigma**2) lacks its brackets.",
            {EXPONENT: "-squared_distances / (4 * gamma)"},
        ),
        (
            "cross-term-added",
            "The expanded distance adds 2⟨a, b⟩, where it should subtract it.",
            {DISTANCES: f"{DISTANCES} + 4 * A @ B.T"},
        ),
        (
            "square-of-sum",
            "The differences are summed and then squared, not squared and then summed.",
            {DISTANCES: "(A[:, None] - B).sum(axis=2) ** 2"},
        ),
        (
            "manhattan-distance",
            "The distance is the sum of absolute differences, where it should be Euclidean.",
            {DISTANCES: "abs(A[:, None] - B).sum(axis=2) ** 2"},
        ),
        (
            "diagonal-zeroed",
            "The distances on the diagonal are set to 0, which is right only when Y is X.",
            {DISTANCES: f"{DISTANCES} * (1 - np.eye(len(A), len(B)))"},
        ),
        (
            "summed-outside-exponential",
            "The sum over the features is taken after the exponential, not inside it.",
            {f"np.exp({EXPONENT})": "np.exp(-gamma * (A[:, None] - B) ** 2).sum(axis=2)"},
        ),
        (
            "averaged-over-features",
            "The squared differences are averaged over the features, not summed.",
            {DISTANCES: f"{DISTANCES} / A.shape[1]"},
        ),
    ],
    gamma=[0.3, 0.05, 1.0, 2.0, 0.125],
)

spec.convention(
    "unhalved-width",
    "It takes the width σ of exp(−||a − b||² / σ²), with no 2 in the denominator.",
    params=lambda case: {"gamma": 2 * case.params["gamma"]},
    only_with="renamed:gamma",
)
