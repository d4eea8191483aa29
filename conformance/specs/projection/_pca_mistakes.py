"""Known mistakes in PCA: (id, hint, edits to the reference, the requirement that fails)."""

FIT = "principal_axes(X - self.mean_)"
CENTRE = "centred = X - self.mean_"
ADD_MEAN = " + self.mean_"
AXES = "self.components_ = axes[:k]"
VARIANCES = "self.explained_variance_ = variances[:k]"
RATIOS = "variances[:k] / variances.sum()"
COVARIANCE = "np.atleast_2d(np.cov(X.T))"
FAULTS = [
    (
        "axes-of-uncentred-data",
        "The axes come from XᵀX with the mean left in, so the first one points at the mean.",
        {FIT: "principal_axes(X)"},
        "scores",
    ),
    (
        "never-centred",
        "The data is never centred, so the first axis points at the mean.",
        {"X.mean(axis=0)": "np.zeros(X.shape[1])"},
        "scores",
    ),
    (
        "mean-of-all-entries",
        "One mean is taken over all entries, with no axis=0, in place of one per feature.",
        {"X.mean(axis=0)": "X.mean()"},
        "scores",
    ),
    (
        "smallest-variances-first",
        "The axes of smallest variance are kept: eigh returns its eigenvalues in rising order.",
        {AXES: f"variances, axes = variances[::-1], axes[::-1]; {AXES}"},
        "scores",
    ),
    (
        "kept-axes-reversed",
        "The right axes are kept, but in rising order of variance.",
        {AXES: f"variances[:k] = variances[:k][::-1].copy(); {AXES}[::-1]"},
        "scores",
    ),
    (
        "eigenvalues-not-sorted",
        "The eigenvectors are taken in the order that eig returns, which is not sorted.",
        {AXES: f"variances, V = map(np.real, np.linalg.eig({COVARIANCE})); axes = V.T; {AXES}"},
        "scores",
    ),
    (
        "eigenvectors-as-rows",
        "Rows of the eigenvector matrix are taken as axes, but the eigenvectors are its columns.",
        {AXES: f"self.components_ = np.linalg.eigh({COVARIANCE})[1][:, ::-1][:k]"},
        "scores",
    ),
    (
        "axes-of-correlations",
        "The axes come from the correlation matrix, though the data is not standardised.",
        {FIT: "principal_axes((X - self.mean_) / (X.std(0, ddof=1) + (X.std(0) == 0)))"},
        "scores",
    ),
    (
        "singular-vectors-as-columns",
        "Columns of the SVD's third factor are taken as axes, but it is Vᵀ: the axes are its rows.",
        {AXES: "self.components_ = np.linalg.svd(X - self.mean_)[2].T[:k]"},
        "scores",
    ),
    (
        "first-axis-skipped",
        "The axis of largest variance is skipped.",
        {AXES: f"variances, axes = np.roll(variances, -1), np.roll(axes, -1, axis=0); {AXES}"},
        "scores",
    ),
    (
        "mean-added-but-not-subtracted",
        "transform does not subtract the mean, though inverse_transform adds it.",
        {CENTRE: "centred = X"},
        "scores",
    ),
    (
        "centres-on-the-batch",
        "transform subtracts the mean of the rows that it is given, not the mean from fit.",
        {CENTRE: "centred = X - np.mean(X, 0)"},
        "new-points",
    ),
    (
        "singular-values-not-squared",
        "The variances use the singular values s, where they need s².",
        {"s**2 /": "s /"},
        "variances",
    ),
    (
        "variances-not-divided",
        "explained_variance_ holds sums of squares: they are not divided by n − 1.",
        {VARIANCES: "self.explained_variance_ = np.sum(((X - self.mean_) @ axes[:k].T) ** 2, 0)"},
        "variances",
    ),
    (
        "variances-are-deviations",
        "explained_variance_ holds standard deviations, not their squares.",
        {VARIANCES: f"{VARIANCES} ** 0.5"},
        "variances",
    ),
    (
        "ratio-of-kept-variance",
        "explained_variance_ratio_ divides by the variance of the kept axes, not by the total.",
        {RATIOS: "variances[:k] / variances[:k].sum()"},
        "ratios",
    ),
    (
        "ratio-of-singular-values",
        "explained_variance_ratio_ is a share of the singular values, not of their squares.",
        {RATIOS: "variances[:k] ** 0.5 / (variances**0.5).sum()"},
        "ratios",
    ),
    (
        "ratio-of-unlike-variances",
        "explained_variance_ratio_ divides variances over n − 1 by a total over n, as from np.var.",
        {RATIOS: "variances[:k] / np.var(X, axis=0).sum()"},
        "ratios",
    ),
    (
        "ratio-accumulated",
        "explained_variance_ratio_ holds running totals, not each axis's own share.",
        {RATIOS: "variances[:k].cumsum() / variances.sum()"},
        "ratios",
    ),
    (
        "mean-not-restored",
        "inverse_transform does not add the mean back.",
        {ADD_MEAN: ""},
        "inverse",
    ),
]
