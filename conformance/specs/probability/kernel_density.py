"""Kernel density estimation: the density is unique, so it is compared directly."""

from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    Twin,
    at_most,
    call,
    close,
    data,
    example,
    generated,
    twists,
)
from reference.arrays import Array
from reference.probability.kernel_density import KERNELS

RELATIVE = Tolerance(1e-4, "single-precision rounding in an exponent, as a share of the density")
# Below this, the constant that people add to keep a logarithm finite would show.
FAINT = 1e-4


def cloud(rng: Random, features: data.Span = (2, 3)) -> Data:
    return data.points(rng, rows=(8, 24), features=features)


def line(rng: Random) -> Data:
    return cloud(rng, features=(1, 1))


def four_or_five_features(rng: Random) -> Data:
    return cloud(rng, features=(4, 5))


def at_the_points(rng: Random) -> Data:
    X = cloud(rng)["X"]
    return {"X": X, "X_new": X}


def off_a_segment() -> Data:
    t = np.linspace(0, 1, 81)
    return {"X": np.c_[t, 1 - t], "X_new": np.array([[2.0, 2.0]])}


def is_clear_of_edges(case: Case) -> bool:
    """No query is at the very end of a kernel's reach, by distance or along an axis."""
    offsets = (case.X_new[:, None] - case.X) / case.params["bandwidth"]
    reach = np.append(np.linalg.norm(offsets, axis=2), np.abs(offsets))
    return case.params["kernel"] in ("gaussian", "exponential") or np.abs(reach - 1).min() > 1e-4


# No bandwidth is a multiple of the data's grid, so no point lies on the face of a cubic window.
GAUSSIAN = generated(cloud, 5, bandwidth=[0.6, 1.45, 0.35, 0.9, 2.3], kernel=["gaussian"])
OTHERS = [name for name in KERNELS if name != "gaussian"]

spec = Spec(
    id="kernel_density",
    title="Kernel density estimation",
    topic="Named: density estimation",
    reference="reference.probability.kernel_density:KernelDensity",
    twin=Twin("sklearn.neighbors:KernelDensity", {"leaf_size": 1000}),
    interface=Interface(
        "density",
        ("X",),
        {
            "densities": call(
                "score_samples",
                "X_new",
                shape="q",
                finite=False,
                aliases=("logpdf", "log_density", "pdf", "density", "evaluate", "predict"),
            ),
            "total": call("score", "X_new", optional=True, finite=False),
        },
        (
            Parameter("bandwidth", ("h", "bw", "sigma", "width", "window_size")),
            Parameter("kernel", optional=True),
        ),
    ),
    cases=[
        GAUSSIAN,
        generated(line, 2, bandwidth=[0.4, 1.3], kernel=["gaussian"]),
        generated(four_or_five_features, 1, bandwidth=[0.9], kernel=["gaussian"]),
        generated(line, 4, kernel=OTHERS, bandwidth=[0.7, 1.4]),
        generated(cloud, 8, kernel=OTHERS, bandwidth=[1.6, 2.2, 1.3]),
        example("iris", partial(data.named, "iris", rows=30), bandwidth=0.47, kernel="gaussian"),
    ],
    domain=is_clear_of_edges,
    library=(
        "sklearn.neighbors.KernelDensity",
        "scipy.stats.gaussian_kde",
        "statsmodels.nonparametric",
    ),
)


def as_logs(values: Array, want: Expected) -> Array:
    return np.log(values) if want.follows("plain-density") else values


@spec.requirement("kernel_density.density")
def density(case: Case, got: Outputs, want: Expected) -> Finding:
    """The density is the average of a kernel of unit mass on each point."""
    observed, expected = (np.exp(as_logs(one.densities, want)) for one in (got, want))
    errors = np.abs(observed - expected) / (expected + FAINT)
    message = "The values are not those of the average of the kernels."
    return at_most(errors.max(), RELATIVE, message, got.densities, want.densities)


@spec.requirement("kernel_density.total", alone="score is not the sum of the rows' log densities.")
def total(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """score is the log-likelihood: the sum of the log densities."""
    logs = as_logs(got.densities, want)
    if got.total.size != 1 or logs.min() < np.log(FAINT):
        return None
    slack = Tolerance(RELATIVE.value * len(logs), RELATIVE.reason)
    return close(got.total.squeeze(), logs.sum(), "score is not the sum of the logs.", slack)


def tails(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A plain density has no digits left this far out, so only logs are judged."""
    if want.follows("plain-density"):
        return None
    return close(got.densities, want.densities, "The log density is wrong far from the data.")


spec.twist(twists.DUPLICATE_ROWS, twists.REFIT, count=1, of=[GAUSSIAN])
spec.twist(twists.ONE_QUERY, twists.integers(), count=1, of=[GAUSSIAN])
spec.situation(
    "kernel_density.training-points",
    "edge",
    "At a training point, that point's own kernel counts.",
    generated(at_the_points, 1, bandwidth=[0.7], kernel=["gaussian"]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(bandwidth=1), of=[GAUSSIAN])
spec.situation(
    "kernel_density.tails",
    "stress",
    "The log density is right far out in the tails.",
    example("segment", off_a_segment, bandwidth=0.1, kernel="gaussian"),
    example("segment", off_a_segment, bandwidth=0.02, kernel="gaussian"),
    judged_by=[],
    judge=tails,
)

for name in KERNELS:
    spec.capability(
        f"{name}-kernel",
        f"the {name} kernel",
        partial(lambda name, case: case.params["kernel"] == name, name),
    )

spec.convention(
    "plain-density",
    "It returns the density, not its logarithm.",
    edits={"return self._logs(X)\n": "return np.exp(self._logs(X))\n"},
)
LOGS = "logs = log_kernel("
spec.convention(
    "product-kernel",
    "The kernel is a product of one-dimensional kernels, one per feature.",
    edits={LOGS: "logs = log_kernel(kernel, abs(offsets), 1).sum(axis=2); _ = log_kernel("},
)
spec.convention(
    "covariance-scaled",
    "The bandwidth is a factor on the data's covariance, as in SciPy's gaussian_kde.",
    axis="scale",
    accepted=False,
    edits={
        "    n, d = X.shape\n": "    n, d = X.shape; L = np.linalg.cholesky(np.atleast_2d(np.cov(X.T)))\n"
        "    L, h = L / np.linalg.det(L) ** (1 / d), h * np.linalg.det(L) ** (1 / d)\n"
        "    queries, X = queries @ np.linalg.inv(L).T, X @ np.linalg.inv(L).T\n"
    },
)
spec.convention(
    "parzen-window",
    "With no kernel to choose, it counts the points in a cube of side bandwidth.",
    axis="scale",
    params=lambda case: {"kernel": "tophat", "bandwidth": case.params["bandwidth"] / 2},
    only_without="kernel",
)

VOLUME, AVERAGE = " - d * log(h)", " - log(n)"
for id, hint, edits, caught_by in [
    (
        "bandwidth-not-to-power-d",
        "The sum is divided by h, where d features need hᵈ.",
        {VOLUME: " - log(h)"},
        "density",
    ),
    (
        "not-divided-by-bandwidth",
        "The kernels are stretched by h but not divided by hᵈ, so their mass is not 1.",
        {VOLUME: ""},
        "density",
    ),
    ("not-averaged", "The kernels are summed but not divided by n.", {AVERAGE: ""}, "density"),
    (
        "divided-by-n-minus-one",
        "The sum is divided by n − 1, not by n.",
        {AVERAGE: " - log(max(n - 1, 1))"},
        "density",
    ),
    (
        "divided-by-query-count",
        "The sum is divided by the number of queries, not by that of training points.",
        {AVERAGE: " - log(len(queries))"},
        "density",
    ),
    (
        "gaussian-constant-for-one-dimension",
        "The Gaussian is divided by √(2π), where d features need its d-th power.",
        {"d / 2 * log(2 * pi)": "log(2 * pi) / 2"},
        "density",
    ),
    (
        "gaussian-lacks-half",
        "The Gaussian's exponent lacks its ½.",
        {"-(u**2) / 2": "-(u**2)"},
        "density",
    ),
    (
        "distance-not-squared",
        "The Gaussian's exponent holds the distance, not its square.",
        {"-(u**2) / 2": "-u / 2"},
        "density",
    ),
    (
        "bandwidth-as-variance",
        "The bandwidth is used as a variance, but it is a standard deviation.",
        {"self.points_, self.bandwidth,": "self.points_, self.bandwidth**0.5,"},
        "density",
    ),
    (
        "epanechnikov-constant-for-one-dimension",
        "The Epanechnikov kernel keeps the factor ¾, which is right for one feature only.",
        {"(d + 2) / 2": "0.75 * np.exp(log_ball)"},
        "density",
    ),
    (
        "mean-of-logs",
        "The kernels' logarithms are averaged. Average the kernels, then take the logarithm.",
        {"np.logaddexp.reduce(logs, axis=1)": "logs.mean(axis=1) + log(n)"},
        "density",
    ),
    (
        "features-independent",
        "Each feature gets an estimate of its own, and these are multiplied. Multiply within each point's kernel, then average.",
        {
            "np.logaddexp.reduce(logs, axis=1)": "(np.logaddexp.reduce(log_kernel(kernel, abs(offsets), 1), axis=1) - log(n)).sum(axis=1) + log(n)"
        },
        "density",
    ),
    (
        "repeated-rows-merged",
        "A row that is repeated gets one kernel, where each copy should have its own.",
        {"as_matrix(X).copy()": "np.unique(as_matrix(X), axis=0)"},
        "duplicate-rows",
    ),
    (
        "score-averaged",
        "score is the mean of the log densities, not their sum.",
        {"_logs(X).sum()": "_logs(X).mean()"},
        "total",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"kernel_density.{caught_by}")
