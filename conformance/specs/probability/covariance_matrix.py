"""The covariance matrix: divided by n or by n − 1, but by the same one throughout."""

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
    Twin,
    close,
    data,
    example,
    function,
    generated,
    twists,
)
from conformance.specs._symptoms import may_be_rounded


def cloud(rng: Random, rows: data.Span = (6, 30), features: data.Span = (2, 5)) -> Data:
    return {"X": data.points(rng, rows, features, stretch=2, offset=3)["X"]}


spec = Spec(
    id="covariance_matrix",
    title="Covariance matrix",
    topic="Discrete probability",
    reference="reference.probability.covariance_matrix:covariance_matrix",
    twin=Twin("sklearn.covariance:empirical_covariance"),
    interface=function("X", shape="dd"),
    cases=[
        generated(cloud, 9),
        generated(partial(cloud, rows=(130, 150), features=(3, 3)), 1),
        example("iris", lambda: {"X": data.named("iris", rows=30)["X"]}),
    ],
    domain=lambda case: bool(np.ptp(case.X, axis=0).any()),
    library=(
        "numpy.cov",
        "numpy.ma.cov",
        "pandas.DataFrame.cov",
        "sklearn.covariance",
        "statistics.covariance",
        "torch.cov",
    ),
)


@spec.requirement("covariance_matrix.entries")
def entries(case: Case, got: Outputs, want: Expected) -> Finding:
    """Entry (i, j) is the average product of the deviations of features i and j."""
    return close(got.value, want.value, "The entries are not the covariances of the features.")


spec.twist(twists.DUPLICATE_ROWS, twists.CONSTANT_FEATURE, twists.ONE_FEATURE, count=1)
spec.twist(twists.integers(scale=2))
spec.situation(
    "covariance_matrix.few-rows",
    "edge",
    "Rows are points even when there are no more of them than there are features.",
    generated(partial(cloud, rows=(4, 4), features=(4, 4)), 1),
    generated(partial(cloud, rows=(3, 3), features=(5, 5)), 1),
    generated(partial(cloud, rows=(2, 2), features=(3, 3)), 1),
)
spec.twist(twists.huge_offset(), twists.tiny_scale())

spec.convention("divisor-n", "The sums of products are divided by n.", axis="divisor", default=True)
spec.convention(
    "divisor-n-1",
    "The sums of products are divided by n − 1.",
    axis="divisor",
    edits={"/ len(X)": "/ (len(X) - 1)"},
)

CENTRED = "shifted - np.mean(shifted, axis=0)"
SCATTER = "deviations.T @ deviations"
OUTER = "np.outer(X.mean(axis=0), X.mean(axis=0))"
RUNNING = "(X - np.cumsum(X, axis=0) / np.arange(1, len(X) + 1)[:, None])"
EARLIER = f"(X - np.vstack([0 * X[0], (X - {RUNNING})[:-1]]))"
for id, hint, edits in [
    ("not-centred", "The mean is not subtracted, so this is E[XXᵀ].", {CENTRED: "X"}),
    (
        "mean-of-all-entries",
        "One mean of all the entries is subtracted, not each column's own: axis=0 is missing.",
        {CENTRED: "X - X.mean()"},
    ),
    (
        "rows-centred",
        "Each row's mean is subtracted, where each column's should be.",
        {CENTRED: "X - X.mean(axis=1, keepdims=True)"},
    ),
    (
        "not-divided",
        "The sums of products are not divided by the number of rows.",
        {"/ len(X)": ""},
    ),
    (
        "divided-by-features",
        "The divisor counts the columns, where it should count the rows.",
        {"/ len(X)": "/ X.shape[1]"},
    ),
    (
        "divided-by-features-less-one",
        "The divisor is the number of columns less one, where it should count the rows.",
        {"/ len(X)": "/ (X.shape[1] - 1)"},
    ),
    (
        "one-subtracted-after-dividing",
        "1 is subtracted from every entry: a / n - 1 is not a / (n - 1).",
        {"/ len(X)": "/ len(X) - 1"},
    ),
    (
        "rows-as-features",
        "The covariances are between rows, not columns. np.cov needs rowvar=False for that.",
        {"X = as_matrix(X)": "X = as_matrix(X).T"},
    ),
    (
        "correlation",
        "The features are standardised, which gives the correlation matrix.",
        {CENTRED: f"({CENTRED}) / X.std(axis=0)"},
    ),
    (
        "diagonal-only",
        "Only the variances are filled in, and every covariance is 0.",
        {SCATTER: f"np.diag(np.diag({SCATTER}))"},
    ),
    (
        "lower-triangle-missing",
        "The entries below the diagonal are left at 0.",
        {SCATTER: f"np.triu({SCATTER})"},
    ),
    (
        "upper-triangle-missing",
        "The entries above the diagonal are left at 0.",
        {SCATTER: f"np.tril({SCATTER})"},
    ),
    (
        "diagonal-doubled",
        "The variances are doubled, as when a triangle is added to its own transpose.",
        {SCATTER: f"{SCATTER} * (1 + np.eye(X.shape[1]))"},
    ),
    (
        "means-not-an-outer-product",
        "E[X] is squared entry by entry, where its outer product E[X]E[X]ᵀ is meant.",
        {SCATTER: "X.T @ X - len(X) * X.mean(axis=0) ** 2"},
    ),
    (
        "means-as-an-inner-product",
        "The inner product E[X]ᵀE[X] is subtracted, where the outer product E[X]E[X]ᵀ is meant.",
        {SCATTER: "X.T @ X - len(X) * X.mean(axis=0) @ X.mean(axis=0)"},
    ),
    (
        "mixed-divisors",
        "XᵀX is divided by n − 1, but E[X]E[X]ᵀ is not scaled by n / (n − 1) to match.",
        {"scatter / len(X)": f"X.T @ X / (len(X) - 1) - {OUTER}"},
    ),
    (
        "diagonal-divided-differently",
        "The variances are divided by n, as np.var does, but the covariances by n − 1. Use one divisor for both.",
        {"scatter / len(X)": "scatter / (len(X) - 1 + np.eye(X.shape[1]))"},
    ),
    (
        "running-mean-before-update",
        "The one-pass update multiplies the deviation from the old mean by itself, not by that from the new mean.",
        {CENTRED: EARLIER},
    ),
    (
        "running-mean-after-update",
        "The one-pass update multiplies the deviation from the new mean by itself, not by that from the old mean.",
        {CENTRED: RUNNING},
    ),
]:
    caught_by = spec.form_id if id == "rows-as-features" else "covariance_matrix.entries"
    spec.fault(id, hint, edits, caught_by=caught_by)
spec.fault(
    "wide-data-transposed",
    "X is transposed when it has more columns than rows, but its rows are the points even then.",
    {"X = as_matrix(X)": "X = as_matrix(X); X = X.T if X.shape[1] > len(X) else X"},
    caught_by="covariance_matrix.few-rows",
)
may_be_rounded(spec)
