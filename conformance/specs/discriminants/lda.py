"""Linear discriminant analysis."""

from conformance.kit import Twin
from conformance.specs._log_odds import add_log_odds_symptoms
from conformance.specs.discriminants._gaussian_classifier import add_shared_faults, build
from reference.discriminants.lda import LDA

spec = build(
    LDA,
    "Linear discriminant analysis",
    Twin("sklearn.discriminant_analysis:LinearDiscriminantAnalysis"),
    shapes=[
        (2, (25, 40), (2, 3)),
        (3, (30, 45), (2, 3)),
        (2, (10, 14), (2, 2)),
        (2, (35, 50), (4, 5)),
        (4, (40, 55), (2, 4)),
        (3, (14, 18), (3, 3)),
    ],
)

spec.convention("divisor-n", "The pooled scatter is divided by n.", axis="divisor", default=True)
for id, text, factor in [
    (
        "divisor-n-k",
        "The pooled scatter is divided by n less the number of classes.",
        "sizes.sum() / (sizes - 1).sum()",
    ),
    ("divisor-n-1", "The pooled scatter is divided by n − 1.", "sizes.sum() / (sizes.sum() - 1)"),
    (
        "unbiased-class-covariances",
        "Each class's covariance is divided by its size less one, and weighted by its share.",
        "len(rows) / (len(rows) - 1)",
    ),
]:
    edits = {"_matrix(rows) for": f"_matrix(rows) * {factor} for"}
    spec.convention(id, text, axis="divisor", edits=edits)

add_shared_faults(spec, "np.log(priors)")

POOLED = "np.average(covariances, axis=0, weights=sizes)"
WEIGHTS = "np.linalg.solve(covariance, means.T)"
AT_ZERO = {"origin = means[0]": "origin = 0"}
for id, hint, edits in [
    (
        "total-covariance",
        "The covariance is that of all the rows about one mean. Centre each class on its own.",
        {
            " rows in members]\n    return": " rows in [np.vstack(members)] * len(sizes)]\n    return"
        },
    ),
    (
        "covariances-not-weighted",
        "The classes' covariances are averaged without weighting them by the classes' sizes.",
        {POOLED: "np.mean(covariances, axis=0)"},
    ),
    (
        "covariances-summed",
        "The classes' covariances are added up, where they should be averaged by size.",
        {POOLED: "np.sum(covariances, axis=0)"},
    ),
    (
        "scatter-not-divided",
        "The pooled scatter is not divided by the number of rows, so the priors count for too much.",
        {POOLED: f"{POOLED} * sizes.sum()"},
    ),
    (
        "divisor-for-two-classes",
        "The pooled scatter is divided by n − 2 however many classes there are, not by n − K.",
        {POOLED: f"{POOLED} * sizes.sum() / (sizes.sum() - 2)"},
    ),
    (
        "bias-corrected-twice",
        "Covariances that are divided by nₖ − 1 are weighted by nₖ / (n − K). The weights should be (nₖ − 1) / (n − K).",
        {POOLED: "np.tensordot(sizes**2 / (sizes - 1), covariances, 1) / (sizes - 1).sum()"},
    ),
    (
        "first-class-covariance",
        "The first class's covariance stands in for the pooled one.",
        {POOLED: "covariances[0]"},
    ),
    (
        "last-class-covariance",
        "The last class's covariance stands in for the pooled one, as when = is written for +=.",
        {POOLED: "covariances[-1]"},
    ),
    (
        "covariance-per-class",
        "Each class has a covariance of its own, which is QDA. In LDA they share one.",
        {
            "pooled = pooled": "self.members = members; pooled = pooled",
            "def discriminants(": "def discriminants(self, X):\n"
            "        from reference.discriminants.qda import QDA\n"
            "        each = QDA()\n"
            "        each.estimate(self.members)\n"
            "        return each.discriminants(X)\n"
            "    def unused(",
        },
    ),
    (
        "covariance-unused",
        "The covariance plays no part: distances are Euclidean.",
        {WEIGHTS: "means.T"},
    ),
    (
        "covariance-inverted-twice",
        "Σ⁻¹ is applied twice, as when sphering divides by the eigenvalues and not by their roots.",
        {WEIGHTS: "np.linalg.solve(covariance @ covariance, means.T)"},
    ),
    (
        "covariance-not-inverted",
        "The discriminant uses Σ, where it should use Σ⁻¹.",
        {WEIGHTS: "covariance @ means.T"},
    ),
    (
        "offset-not-halved",
        "The term μᵀΣ⁻¹μ lacks its factor ½.",
        {**AT_ZERO, "-0.5 * (": "-("},
    ),
    (
        "offset-sign",
        "The term ½μᵀΣ⁻¹μ is added, where it should be subtracted.",
        {**AT_ZERO, "-0.5 * (": "0.5 * ("},
    ),
    (
        "offset-missing",
        "The term −½μᵀΣ⁻¹μ is missing, so the boundary is right only near the origin.",
        {**AT_ZERO, "-0.5 * (": "0 * ("},
    ),
    (
        "no-threshold",
        "The projection is compared with zero, so the boundary always passes through the origin.",
        {**AT_ZERO, "X @ W + b": "X @ W"},
    ),
    (
        "offset-without-covariance",
        "The constant term is −½μᵀμ, with no Σ⁻¹ in it.",
        {**AT_ZERO, "means * W.T": "means * means"},
    ),
    (
        "distance-not-halved",
        "The squared Mahalanobis distance counts about double against the log prior: the distance needs a factor ½, and the logarithm must be the natural one.",
        {WEIGHTS: f"2 * {WEIGHTS}"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="lda.posterior")
add_log_odds_symptoms(spec, "the priors and the term −½μᵀΣ⁻¹μ")
