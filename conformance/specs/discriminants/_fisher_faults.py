"""Known mistakes in Fisher's discriminant, as edits to the reference."""

from collections.abc import Sequence

from conformance.kit import Case, Outputs, Spec, Trial

WITHIN = "within = pooled_covariance(members)"
BETWEEN = "(shares * offsets.T) @ offsets"
OVERALL = "shares @ means"
TOTAL = "np.atleast_2d(np.cov(np.vstack(members).T))"
SOLVE = "np.linalg.eigh(whiten @ between @ whiten.T)"
# The id, the hint and the edits.
FAULTS = [
    (
        "within-ignored",
        "S_w plays no part, so with two classes the axis is just the difference of the means.",
        {WITHIN: "within = np.eye(len(means.T))"},
    ),
    (
        "within-not-inverted",
        "The axes are multiplied by S_w, where they should be multiplied by its inverse.",
        {"cholesky(within)": "cholesky(np.linalg.inv(within))"},
    ),
    (
        "within-diagonal",
        "Only the diagonal of S_w is used, as if the features were independent.",
        {"cholesky(within)": "cholesky(np.diag(np.diag(within)))"},
    ),
    (
        "within-not-centred",
        "The class means are not subtracted before S_w is formed.",
        {WITHIN: "within = sum(rows.T @ rows for rows in members)"},
    ),
    (
        "within-of-first-class",
        "S_w holds the scatter of the first class alone.",
        {WITHIN: "within = pooled_covariance(members[:1])"},
    ),
    (
        "within-of-last-class",
        "S_w holds the scatter of the last class alone, as when = is written for +=.",
        {WITHIN: "within = pooled_covariance(members[-1:])"},
    ),
    (
        "between-not-weighted",
        "S_b does not weight each class's term by the class's size.",
        {BETWEEN: "offsets.T @ offsets"},
    ),
    (
        "between-weights-squared",
        "S_b weights each class's term by the square of the class's size.",
        {BETWEEN: "(shares**2 * offsets.T) @ offsets"},
    ),
    (
        "between-not-centred",
        "The overall mean is not subtracted from the class means in S_b.",
        {OVERALL: "0"},
    ),
    (
        "mean-of-means",
        "S_b weights the classes by size, but centres them on the plain average of their means.",
        {OVERALL: "means.mean(axis=0)"},
    ),
    (
        "not-mapped-back",
        "The eigenvectors of the whitened problem are used as axes without undoing the whitening.",
        {"whiten.T @ V": "V"},
    ),
    (
        "root-not-mapped-back",
        "The eigenvectors of S_w^(−½) S_b S_w^(−½) are used as axes without multiplying by S_w^(−½).",
        {
            "np.linalg.cholesky(within)": "(lambda e, U: U * e**0.5 @ U.T)(*np.linalg.eigh(within))",
            "whiten.T @ V": "V",
        },
    ),
    (
        "whitening-transposed",
        "The eigenvectors are mapped back with L⁻¹, where its transpose is needed.",
        {"whiten.T @ V": "whiten @ V"},
    ),
    (
        "symmetric-solver",
        "S_w⁻¹S_b is not symmetric, but it is given to eigh, which reads only one triangle.",
        {SOLVE: "np.linalg.eigh(np.linalg.solve(within, between))", "whiten.T @ V": "V"},
    ),
    (
        "product-by-entry",
        "S_w⁻¹ and S_b are multiplied entry by entry, with * where @ is meant.",
        {SOLVE: "np.linalg.eigh(np.linalg.inv(within) * between)", "whiten.T @ V": "V"},
    ),
    (
        "singular-vectors",
        "The axes are singular vectors of S_w⁻¹S_b. It is not symmetric, so they are not its eigenvectors.",
        {
            SOLVE: "[part[..., ::-1] for part in np.linalg.svd(np.linalg.solve(within, between))[1::-1]]",
            "whiten.T @ V": "V",
        },
    ),
    (
        "principal-components",
        "These are the principal components: the labels play no part.",
        {WITHIN: "within = np.eye(len(means.T))", BETWEEN: TOTAL},
    ),
]


def smallest_first(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """With two classes, every axis but the first gives both classes the same mean score."""

    def separates_nothing(case: Case, got: Outputs) -> bool:
        scores = got.training[:, 0]
        gap = scores[case.y == case.y.max()].mean() - scores.mean()
        return abs(gap) < 1e-4 * scores.std()

    binary = [one for one in (*failed, *passed) if one.case.n_classes == 2]
    return bool(binary) and all(separates_nothing(one.case, one.got) for one in binary)


def add_faults(spec: Spec) -> None:
    for id, hint, edits in FAULTS:
        spec.fault(id, hint, edits, caught_by="fisher_discriminant.axes")
    # With two classes this is the same mistake as ignoring S_w.
    spec.fault(
        "product-reversed",
        "The axes are eigenvectors of S_b S_w⁻¹, where they should be those of S_w⁻¹S_b.",
        {"whiten.T @ V": "within @ whiten.T @ V"},
        caught_by="fisher_discriminant.axes",
        where=lambda case: case.n_classes > 2,
    )
    spec.symptom(
        "smallest-first", "The axes are those of the smallest eigenvalues: the order is reversed."
    )(smallest_first)
