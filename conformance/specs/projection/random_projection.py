"""Random projection: the matrix is read off the unit vectors, and its entries are tested.

Gaussian, ±1, uniform, sparse and orthogonal matrices all pass. The two statistical requirements
each have a false-alarm rate under 3e-8 a case, and so under 1e-6 a run together.
"""

from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Random,
    Spec,
    Tolerance,
    Twin,
    at_most,
    attribute,
    call,
    close,
    data,
    generated,
    holds,
    rounding,
    twists,
    worst,
)
from conformance.kit.observations import N_COMPONENTS, RANDOM_STATE
from conformance.specs.projection._random_matrix import are_same, entries, matrix
from conformance.specs.projection._random_projection_faults import add_faults
from reference.arrays import Array

SURPRISE = Tolerance(18.0, "by Chernoff's bound, chance exceeds this less than 3 times in 1e8")
# With fewer entries, a sparse matrix may be all zeros.
LEAST_FEATURES = 64


def rows(rng: Random, features: int = LEAST_FEATURES) -> Data:
    drawn = data.points(rng, (6, 6), (features, features), offset=3)
    probes = {"basis": np.eye(features), "origin": np.zeros((1, features))}
    return {"X": drawn["X"], "X_new": drawn["X_new"][:4], **probes}


def many_seeds(rng: Random) -> Case:
    """On few components a slip such as 1 / (k − 1) is large, but one matrix is a small sample."""
    return Case(
        rows(rng), reruns=[{"seed": seed} for seed in rng.integers(2**31, size=11).tolist()]
    )


def repeated(rng: Random) -> Case:
    """Fit again: unchanged, to other rows, and with nothing changed but random_state."""
    first = int(rng.integers(1, 1000))
    reruns: list[Data] = [{}, {"X": rows(rng)["X"]}, {"random_state": first + 1}]
    return Case({**rows(rng), "is_repeated": True}, {"random_state": first}, reruns=reruns)


spec = Spec(
    id="random_projection",
    title="Random projection",
    topic="t-SNE",
    reference="reference.projection.random_projection:RandomProjection",
    twin=Twin("sklearn.random_projection:GaussianRandomProjection"),
    interface=Interface(
        "transformer",
        ("X",),
        {
            "images": call("transform", "basis", shape="dk"),
            "origin": call("transform", "origin", shape="k"),
            "projected": call("transform", "X_new", shape="qk"),
            "components": attribute("components_", optional=True),
        },
        (N_COMPONENTS, RANDOM_STATE),
    ),
    cases=[
        generated(partial(rows, features=96), 2, n_components=[40, 24]),
        generated(many_seeds, 2, n_components=[2, 5]),
        generated(repeated, 1, n_components=[4]),
    ],
    domain=lambda case: case.X.shape[1] >= LEAST_FEATURES,
    axes={"basis": "dd", "origin": "od"},
    library=(
        "sklearn.random_projection.GaussianRandomProjection",
        "sklearn.random_projection.SparseRandomProjection",
    ),
)


@spec.requirement("random_projection.linear")
def linear(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """transform multiplies by one and the same matrix at every call."""
    R = matrix(got)
    centre = case.X.mean(axis=0) if want.follows("centred") else np.zeros(R.shape[1])
    slack = rounding(np.abs(R).max() * (np.abs(case.X_new) + np.abs(centre)).sum(axis=1).max())
    message = "New points are not multiplied by the matrix that the unit vectors are."
    return worst(
        close(got.projected, (case.X_new - centre) @ R.T, message, slack),
        close(got.origin, -R @ centre, "The origin is not projected by that matrix.", slack),
    )


@spec.requirement(
    "random_projection.components", alone="components_ is not the matrix that transform uses."
)
def components(case: Case, got: Outputs, want: Expected) -> Finding:
    """components_ is that matrix, or its transpose."""
    R = matrix(got)
    given = got.components if got.components.shape == R.shape else got.components.T
    slack = rounding(np.abs(R).max() + np.abs(got.origin).max())
    return close(given, R, "components_ is not the matrix that transform uses.", slack)


@spec.requirement("random_projection.scale")
def scale(case: Case, got: Outputs, want: Expected) -> Finding:
    """The entries have the mean square 1/k, so that lengths are preserved on average."""
    R, squares = matrix(got), entries(got) ** 2
    if want.follows("orthonormal"):
        return close(R @ R.T, np.eye(len(R)), "The directions are not orthonormal.", rounding(10))
    if want.follows("unit-directions"):
        lengths = np.linalg.norm(R, axis=1)
        return close(lengths, np.ones(len(R)), "The directions are not of length 1.", rounding(10))
    variance = want.ref.entry_variance(*R.shape)
    ratio = squares.mean() / variance
    # The lesser of the exponents for Gaussian entries and for a count of non-zero ones.
    exponent = min(ratio - 1 - np.log(ratio), 1 / ratio - 1 + np.log(ratio))
    count = min(squares.sum() ** 2 / (squares**2).sum(), squares.size / 2)
    message = f"Squared lengths are multiplied by {ratio:.3g} on average."
    return at_most(count * exponent, SURPRISE, message, squares.mean(), variance)


@spec.requirement(
    "random_projection.signs",
    alone="The entries do not have mean 0: draw them from a distribution that is symmetric about 0.",
)
def signs(case: Case, got: Outputs, want: Expected) -> Finding:
    """The entries have mean 0."""
    drawn = entries(got)
    surprise = drawn.sum() ** 2 / (2 * (drawn**2).sum())
    return at_most(surprise, SURPRISE, "The entries lean to one sign.", drawn.mean(), 0.0)


@spec.requirement("random_projection.spread")
def spread(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The directions differ from each other, and together draw on most of the features."""
    R = matrix(got)
    if len(R) < 20:
        return None

    def effective_share(weights: Array) -> float:
        """This is 1 if all weights are equal, and 1/n if one has it all."""
        return float(weights.mean() ** 2 / (weights**2).mean())

    # Independent entries give about 0.7 and 0.9, and the sparsest in use 0.65 and 0.7.
    directions = effective_share(np.linalg.svd(R, compute_uv=False) ** 2)
    features = effective_share((R**2).sum(axis=0))
    return worst(
        holds(directions > 1 / 3, "The directions are largely copies of each other.", directions),
        holds(features > 1 / 3, "Most features are left out of every direction.", features),
    )


@spec.requirement(
    "random_projection.oblivious",
    alone="The matrix depends on the rows given to fit, but it should be drawn without them.",
)
def oblivious(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The matrix does not depend on the rows given to fit."""
    if "is_repeated" not in case.data or not are_same(got, got.reruns[0]):
        return None
    return holds(are_same(got, got.reruns[1]), "The same seed gives another matrix on other rows.")


@spec.requirement("random_projection.seed", alone="random_state does not decide the matrix.")
def seed(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The same random_state gives the same matrix, and another gives another."""
    if "is_repeated" not in case.data or case.params["random_state"] is None:
        return None
    is_fixed = case.runs[3].params["random_state"] == case.params["random_state"]
    return worst(
        holds(are_same(got, got.reruns[0]), "The same random_state gives another matrix."),
        holds(
            is_fixed or not are_same(got, got.reruns[2]), "Another random_state changes nothing."
        ),
    )


spec.twist(
    twists.ONE_QUERY,
    twists.REFIT,
    twists.integers(("X", "X_new")),
    twists.huge_offset(["X_new"]),
    twists.tiny_scale(),
    count=1,
    of=[generated(rows, 1, n_components=[6])],
    judged_by=["random_projection.linear", "random_projection.components"],
)
spec.caveat("The entries are tested for their mean and variance, not for their distribution.")

FITTED = "self.n_features_in_ = d"
PRODUCT = "as_queries(self, X) @ self.components_.T"
spec.convention(
    "orthonormal",
    "It is the orthogonal projection on a random subspace, which shrinks lengths by √(k/d).",
    axis="scale",
    edits={FITTED: f"self.components_ = np.linalg.qr(self.components_.T)[0].T; {FITTED}"},
)
spec.convention(
    "unit-directions",
    "The directions have length 1, not √(d/k), as when entries ±1 are divided by √d and not by "
    "√k. Lengths are not preserved.",
    axis="scale",
    accepted=False,
    edits={
        FITTED: f"self.components_ /= np.linalg.norm(self.components_, axis=1)[:, None]; {FITTED}"
    },
)
spec.convention(
    "centred",
    "The mean of the rows given to fit is subtracted first, which changes no distance.",
    edits={
        "rng = np": "self.mean_ = np.mean(X, axis=0); rng = np",
        PRODUCT: "(as_queries(self, X) - self.mean_) @ self.components_.T",
    },
)

add_faults(spec)
