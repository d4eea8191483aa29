"""Quadratic discriminant analysis."""

from conformance.kit import Twin
from conformance.specs._log_odds import add_log_odds_symptoms
from conformance.specs.discriminants._gaussian_classifier import add_shared_faults, build
from reference.discriminants.qda import QDA

spec = build(
    QDA,
    "Quadratic discriminant analysis",
    Twin("sklearn.discriminant_analysis:QuadraticDiscriminantAnalysis"),
    shapes=[
        (2, (30, 45), (2, 3)),
        (3, (50, 65), (2, 3)),
        (2, (16, 20), (2, 2)),
        (2, (55, 70), (4, 4)),
        (4, (60, 75), (2, 2)),
        (3, (60, 75), (3, 3)),
    ],
)

spec.convention(
    "divisor-n", "A class's scatter is divided by its size.", axis="divisor", default=True
)
spec.convention(
    "divisor-n-1",
    "A class's scatter is divided by its size less one.",
    axis="divisor",
    edits={"_matrix(rows) for": "_matrix(rows) * len(rows) / (len(rows) - 1) for"},
)

add_shared_faults(spec, "np.log(prior)")

DETERMINANT = "0.5 * log_determinant(covariance)"
DISTANCES = "squared_mahalanobis(X, mean, covariance)"
OWN = "[covariance_matrix("
SIZES = "np.array([len(rows) for rows in members])"


def whitened_by(matrix: str) -> str:
    """Return the distances' text for a wrong stand-in for L, the Cholesky factor."""
    solved = f"np.linalg.solve({matrix.format(L='np.linalg.cholesky(covariance)')}, (X - mean).T)"
    return f"({solved} ** 2).sum(axis=0)"


for id, hint, edits in [
    (
        "prior-halved",
        "The log prior counts half as much as it should, compared with the log-density.",
        {"np.log(prior)": "0.5 * np.log(prior)"},
    ),
    ("determinant-missing", "The term −½ ln |Σ| is missing.", {DETERMINANT: "0"}),
    (
        "determinant-sign",
        "The term ½ ln |Σ| is added, where it should be subtracted.",
        {DETERMINANT: f"-{DETERMINANT}"},
    ),
    (
        "determinant-not-halved",
        "The term ln |Σ| lacks its factor ½.",
        {DETERMINANT: f"2 * {DETERMINANT}"},
    ),
    (
        "determinant-halved-twice",
        "ln |Σ| counts half as much as it should. From a Cholesky factor L, it is 2 Σ ln Lᵢᵢ.",
        {DETERMINANT: f"0.5 * {DETERMINANT}"},
    ),
    (
        "determinant-not-logged",
        "|Σ| itself is subtracted, where its logarithm should be.",
        {DETERMINANT: "0.5 * np.linalg.det(covariance)"},
    ),
    (
        "determinant-of-diagonal",
        "|Σ| is taken as the product of the variances, which ignores the correlations.",
        {DETERMINANT: "0.5 * np.log(np.diag(covariance)).sum()"},
    ),
    (
        "distance-not-halved",
        "The squared Mahalanobis distance lacks its factor ½.",
        {DISTANCES: f"2 * {DISTANCES}"},
    ),
    (
        "distance-not-squared",
        "The Mahalanobis distance is used, where its square should be.",
        {DISTANCES: f"np.sqrt({DISTANCES})"},
    ),
    (
        "covariance-not-inverted",
        "The distance uses Σ, where it should use Σ⁻¹.",
        {DISTANCES: "((X - mean) @ covariance * (X - mean)).sum(axis=1)"},
    ),
    (
        "cholesky-transposed",
        "The deviations are whitened with the transpose of the Cholesky factor.",
        {DISTANCES: whitened_by("{L}.T")},
    ),
    (
        "cholesky-diagonal",
        "Only the Cholesky factor's diagonal is used, as when a lower triangle is solved as an upper one.",
        {DISTANCES: whitened_by("np.triu({L})")},
    ),
    (
        "eigenvectors-as-rows",
        "The rows of eigh's matrix are taken as the eigenvectors of Σ, but they are its columns.",
        {
            DISTANCES: "(lambda e, V: ((X - mean) @ V.T) ** 2 @ (1 / e))(*np.linalg.eigh(covariance))"
        },
    ),
    (
        "shared-covariance",
        "The classes share one pooled covariance, which is LDA. In QDA each has its own.",
        {
            "for one in covariances]": "for one in "
            f"[np.average(covariances, axis=0, weights={SIZES})] * len(members)]"
        },
    ),
    (
        "total-covariance",
        "Every class is given the covariance of all the rows, not that of its own.",
        {
            " rows in members]\n        name": " rows in [np.vstack(members)] * len(members)]\n        name"
        },
    ),
    (
        "centred-on-overall-mean",
        "Each class's covariance is taken about the mean of all the rows, not about its own.",
        {OWN: "[np.outer(*[rows.mean(0) - np.vstack(members).mean(0)] * 2) + covariance_matrix("},
    ),
    (
        "divided-by-all-rows",
        "Each class's scatter is divided by the number of all rows, not by the class's size.",
        {OWN: "[len(rows) / sum(map(len, members)) * covariance_matrix("},
    ),
    (
        "scatter-not-divided",
        "Each class's scatter is not divided by the class's size.",
        {OWN: "[len(rows) * covariance_matrix("},
    ),
]:
    spec.fault(id, hint, edits, caught_by="qda.posterior")
add_log_odds_symptoms(spec, "the priors and the term −½ ln |Σ|")
