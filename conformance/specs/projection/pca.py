"""PCA: where the variances differ, everything is unique but the sign of each axis."""

from functools import partial

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Spec,
    Tolerance,
    Twin,
    attribute,
    call,
    close,
    data,
    example,
    generated,
    holds,
    twists,
    worst,
)
from conformance.kit.observations import N_COMPONENTS
from conformance.specs.projection import _pca_cases as cases
from conformance.specs.projection._pca_mistakes import ADD_MEAN, CENTRE, FAULTS, FIT
from conformance.specs.projection._pca_symptoms import add_symptoms, linear_maps
from reference.arrays import Array

spec = Spec(
    id="pca",
    title="Principal component analysis",
    topic="PCA",
    reference="reference.projection.pca:PCA",
    twin=Twin("sklearn.decomposition:PCA", {"svd_solver": "full"}),
    interface=Interface(
        "transformer",
        ("X",),
        {
            "scores": call("transform", "X", shape="nk"),
            "new_scores": call("transform", "X_new", shape="qk"),
            "restored": call("inverse_transform", "new_scores", shape="qd", optional=True),
            "components": attribute("components_", optional=True),
            "variances": attribute("explained_variance_", optional=True),
            "ratios": attribute(
                "explained_variance_ratio_", optional=True, aliases=("explained_variance_ratio",)
            ),
        },
        (N_COMPONENTS,),
    ),
    cases=[
        generated(cases.ellipsoid, 6, n_components=[2, 3, 1]),
        generated(cases.every_axis, 2),
        generated(cases.widening_features, 2, n_components=[2, 3]),
        generated(cases.square, 1, n_components=[2]),
        example("iris", partial(data.named, "iris", rows=30), n_components=2),
        example("digits", partial(data.named, "digits", rows=30, features=6), n_components=3),
    ],
    domain=cases.is_well_posed,
    budget=Budget(iterations=(1_000, 10_000)),
    library=(
        "sklearn.decomposition.PCA",
        "sklearn.decomposition.IncrementalPCA",
        "sklearn.decomposition.KernelPCA",
        "sklearn.decomposition.TruncatedSVD",
        "statsmodels.multivariate.pca.PCA",
        "mlxtend.feature_extraction.PrincipalComponentAnalysis",
    ),
)


def along_axes(observed: Array, expected: Array, message: str) -> Finding:
    reason = "0.3% of the largest value: an axis that far off loses about 1e-5 of its variance"
    return close(observed, expected, message, Tolerance(3e-3 * np.abs(expected).max(), reason))


def spectrum(observed: Array, expected: Array, case: Case, message: str) -> Finding:
    """Compare the kept values. Listing those of the dropped axes after them is no mistake."""
    is_whole = observed.size in (case.X.shape[1], len(case.X), len(case.X) - 1)
    listed = observed.ravel()[: len(expected) if is_whole else None]
    reason = "0.1% of the largest variance, which is what an iterative eigensolver may leave"
    return close(listed, expected, message, Tolerance(1e-3 * np.abs(expected).max(), reason))


def signs(got: Outputs, want: Expected) -> Array:
    """Return -1 for each axis that the candidate points the other way, else 1."""
    return np.where((got.scores * want.scores).sum(axis=0) < 0, -1.0, 1.0)


@spec.requirement("pca.scores", converges=True)
def scores(case: Case, got: Outputs, want: Expected) -> Finding:
    """The scores are the centred rows' coordinates along the axes of largest variance, in order."""
    message = "The scores of the training rows are not the principal ones, under any signs."
    return along_axes(got.scores, want.scores * signs(got, want), message)


@spec.requirement(
    "pca.new-points",
    converges=True,
    alone="transform is right on the training rows, but does not apply the same map to others.",
)
def new_points(case: Case, got: Outputs, want: Expected) -> Finding:
    """New points are centred and projected as the training rows are."""
    message = "The scores of new points do not come from the fitted mean and axes."
    return along_axes(got.new_scores, want.new_scores * signs(got, want), message)


@spec.requirement(
    "pca.components",
    converges=True,
    alone="components_ does not hold the unit axes that transform projects on.",
)
def components(case: Case, got: Outputs, want: Expected) -> Finding:
    """components_ holds the unit axes that transform uses, as rows or as columns."""
    expected = want.components * signs(got, want)[:, None]
    (k, d), given = expected.shape, np.atleast_2d(got.components)
    layouts = [one[:k] for one in (given, given.T) if one.shape[1:] == (d,)] or [given]
    message = "components_ is not the principal axes, with the signs that transform uses."
    return min((along_axes(one, expected, message) for one in layouts), key=lambda one: one.excess)


@spec.requirement(
    "pca.variances",
    converges=True,
    alone="The axes are right, but explained_variance_ is not the variance along each.",
)
def variances(case: Case, got: Outputs, want: Expected) -> Finding:
    """explained_variance_ holds the largest eigenvalues of the covariance, in order."""
    message = "explained_variance_ is not the variance along each axis."
    return spectrum(got.variances, want.variances, case, message)


@spec.requirement(
    "pca.ratios",
    converges=True,
    alone="The axes are right, but explained_variance_ratio_ is not their share of the variance.",
)
def ratios(case: Case, got: Outputs, want: Expected) -> Finding:
    """explained_variance_ratio_ is each axis's share of the total variance."""
    message = "explained_variance_ratio_ is not each variance over the total."
    return spectrum(got.ratios, want.ratios, case, message)


@spec.requirement(
    "pca.inverse",
    converges=True,
    alone="transform is right, but inverse_transform does not undo it.",
)
def inverse(case: Case, got: Outputs, want: Expected) -> Finding:
    """inverse_transform takes a point's scores to its nearest point in the fitted subspace."""
    restored, mean = got.restored, case.X.mean(axis=0)
    message = "Measured from the mean, the restored points are not the projections."
    return along_axes(restored - mean, want.restored - mean, message)


def any_best_axes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Recover the linear map, and compare only what every choice among tied axes shares."""
    Xc = case.X - case.X.mean(axis=0)
    ours, theirs = linear_maps(case, got, want)
    is_linear = np.ptp(got.scores - Xc @ theirs, axis=0).max() < 1e-3 * np.ptp(want.scores)
    return worst(
        holds(is_linear, "The scores are not a linear function of the rows.", got.scores),
        along_axes(theirs.T @ theirs, ours.T @ ours, "The axes are not orthonormal."),
        along_axes(np.cov(got.scores.T), np.cov(want.scores.T), "The scores' covariance is wrong."),
    )


ELLIPSOIDS = [generated(cases.ellipsoid, 2, n_components=[2, 3])]
spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.REFIT, count=1, of=ELLIPSOIDS)
spec.twist(twists.ONE_QUERY, twists.FAR_QUERY, twists.integers(scale=2), count=1, of=ELLIPSOIDS)
spec.situation(
    "pca.wide",
    "edge",
    "It is right with more features than rows.",
    generated(cases.wide, 1, n_components=[2]),
)
spec.situation(
    "pca.collinear",
    "edge",
    "It is right when one feature is a combination of others.",
    generated(cases.collinear, 1, n_components=[2]),
)
spec.situation(
    "pca.one-feature",
    "edge",
    "A single feature is centred, or refused.",
    generated(cases.line, 1, n_components=[1]),
    may_refuse=True,
)
spec.situation(
    "pca.tied-variances",
    "edge",
    "Where variances tie, it takes one of the best axes.",
    example("box", cases.box, n_components=2),
    judged_by=["pca.variances", "pca.ratios"],
    judge=any_best_axes,
)
spec.twist(
    twists.huge_offset(), twists.tiny_scale(), of=[generated(cases.tall, 2, n_components=[2])]
)
spec.situation(
    "pca.far-line",
    "stress",
    "The numbers 1e9 + (0, …, 9) have the variance of 0, …, 9.",
    example("ten-steps", cases.ten_steps, n_components=1),
)

PROJECT = "return centred @ self.components_.T"
RESTORE = "scores @ self.components_"
spec.convention(
    "divides-by-n",
    "Variances are divided by n, not by n − 1.",
    edits={"/ (len(Xc) - 1)": "/ len(Xc)"},
)
spec.convention(
    "uncentred-scores",
    "The axes come from centred data, but transform does not subtract the mean.",
    accepted=False,
    edits={CENTRE: "centred = X", ADD_MEAN: ""},
)
spec.convention(
    "whitened",
    "Each score is divided by its standard deviation.",
    accepted=False,
    edits={
        PROJECT: f"{PROJECT} / np.sqrt(self.explained_variance_)",
        "return scores": "return np.sqrt(self.explained_variance_) * scores",
    },
)
for id, divisor, ddof in [("standardised", "n", 0), ("standardised-unbiased", "n − 1", 1)]:
    spec.convention(
        id,
        f"Each feature is first divided by its standard deviation (over {divisor}), so the axes "
        "are those of the correlation matrix.",
        axis="scaling",
        accepted=False,
        edits={
            f"variances, axes = {FIT}": f"self.scale_ = X.std(0, ddof={ddof}) + (X.std(0) == 0); "
            "variances, axes = principal_axes((X - self.mean_) / self.scale_)",
            "return centred": "return 1 / self.scale_ * centred",
            RESTORE: f"{RESTORE} * self.scale_",
        },
    )

for id, hint, edits, caught_by in FAULTS:
    spec.fault(id, hint, edits, caught_by=f"pca.{caught_by}")
add_symptoms(spec)
