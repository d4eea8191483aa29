"""Known mistakes in agglomerative clustering, as edits to the reference."""

START = 'squared if linkage == "ward" else np.sqrt(squared)'
SIZES = "size_a * size_b / (size_a + size_b)"
SHARE = "self.sizes[a] / (self.sizes[a] + self.sizes[b])"
SQUARED = "sum((column[:, None] - column) ** 2 for column in X.T)"
# Each mistake, with a linkage under which it shows.
FAULTS = [
    (
        "ward-without-sizes",
        "Ward's cost lacks the factor |A||B| / (|A| + |B|), which makes it centroid linkage.",
        {SIZES: "0.5"},
        "ward",
    ),
    (
        "ward-midpoint",
        "A merged cluster's centre is the midpoint of the two centres, not weighted by their sizes.",
        {SHARE: f'0.5 if self.linkage == "ward" else {SHARE}'},
        "ward",
    ),
    (
        "ward-distance-not-squared",
        "Ward's size factor multiplies the distance between the means, not its square.",
        {f"{SIZES} * self.gaps": f"{SIZES} * np.sqrt(abs(self.gaps))"},
        "ward",
    ),
    (
        "ward-update-on-distances",
        "Ward's update formula is applied to distances, but it holds for squared distances.",
        {START: "np.sqrt(squared)"},
        "ward",
    ),
    (
        "ward-sizes-not-divided",
        "Ward's size factor is |A||B|, with no division by |A| + |B|.",
        {SIZES: "size_a * size_b"},
        "ward",
    ),
    (
        "ward-total-not-rise",
        "Ward's cost is the merged cluster's whole sum of squares, not the rise that merging causes.",
        {
            f"return {SIZES} * self.gaps": f"return {SIZES} * self.gaps + (self.own[:, None] + self.own)",
            "np.fill_diagonal(": "self.own = np.zeros(len(X)); np.fill_diagonal(",
            "self.gaps[a] = self": "self.own[a] = self.costs()[a, b]; self.gaps[a] = self",
        },
        "ward",
    ),
    (
        "ward-update-keeps-own-gap",
        "Ward's update leaves out the term that subtracts the gap between the two merged clusters.",
        {" - share * (1 - share) * self.gaps[a, b]": ""},
        "ward",
    ),
    (
        "average-of-two-averages",
        "Average linkage takes the plain mean of the two old distances, not weighted by the sizes.",
        {SHARE: f'0.5 if self.linkage == "average" else {SHARE}'},
        "average",
    ),
    (
        "average-of-squares",
        "Average linkage averages squared distances, not distances.",
        {START: "squared"},
        "average",
    ),
    (
        "average-over-summed-sizes",
        "Average linkage divides the sum of the distances by |A| + |B|, but there are |A||B| pairs.",
        {
            "return self.gaps": "return self.gaps / (1 / self.sizes[:, None] + 1 / self.sizes)"
            ' if self.linkage == "average" else self.gaps'
        },
        "average",
    ),
    (
        "average-between-means",
        "Average linkage uses the distance between the means, not the mean of the distances.",
        {
            START: 'squared if linkage in ("ward", "average") else np.sqrt(squared)',
            'if self.linkage == "average":': "if False:",
        },
        "average",
    ),
    (
        "single-and-complete-swapped",
        "Single linkage takes the greatest distance and complete linkage the least.",
        {
            'self.linkage == "complete"': "self.linkage == 'single'",
            'self.linkage == "single"': "self.linkage == 'complete'",
        },
        "single",
    ),
    (
        "complete-takes-least",
        "Complete linkage takes the least distance between the clusters, not the greatest.",
        {"np.maximum": "np.minimum"},
        "complete",
    ),
    (
        "manhattan-distance",
        "Points are compared by Manhattan distance, not Euclidean distance.",
        {SQUARED: "abs(X[:, None] - X).sum(axis=2) ** 2"},
        "complete",
    ),
    (
        "first-two-features",
        "The distance uses only the first two features.",
        {"in X.T)": "in X.T[:2])"},
        "single",
    ),
]

SIZE_UPDATED_FIRST = {
    SHARE: f'1 / (2 - {SHARE}) if self.linkage == "average" else {SHARE}',
}
ZEROS_SKIPPED = {
    "return self.gaps": "return np.where(self.gaps > 0, self.gaps, np.inf)",
    f"{SIZES} * self.gaps": f"{SIZES} * np.where(self.gaps > 0, self.gaps, np.inf)",
}
