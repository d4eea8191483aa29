"""Affinity propagation's known faults, as edits to the reference."""

SIMILARITY = "-squared_distances(points, others)"
MEAN_PREFERENCE = {"np.median(S)": "np.mean(S)"}
OWN_SUPPORT = {"total - support)": "total - 0 * support)"}

FAULTS = [
    (
        "distance-not-squared",
        "The similarity is the negative distance, not the negative squared distance.",
        {SIMILARITY: "-np.sqrt(squared_distances(points, others))"},
        "clusters",
    ),
    (
        "mean-preference",
        "The default preference is the mean similarity, not the median.",
        MEAN_PREFERENCE,
        "clusters",
    ),
    (
        "zero-preference-as-none",
        "A preference of 0 is taken for no preference: test it with `is None`.",
        {"if preference is None else": "if not preference else"},
        "zero-preference",
    ),
    # Several mistakes give these same labels, so the hint names them all.
    (
        "exemplars-never-emerge",
        "At most a far-off point becomes an exemplar: the messages never make one. Check that "
        "r(i, k) subtracts the best a(i, j) + s(i, j) over j ≠ k, that a(i, k) takes r(k, k) even "
        "when negative, and that r(k, k) + a(k, k) decides.",
        {"offers = A + S": "offers = S"},
        "clusters",
    ),
    (
        "own-support-counted",
        "The sum in a(i, k) includes r(i, k) itself, but it must leave out j = i.",
        OWN_SUPPORT,
        "clusters",
    ),
    (
        "negative-support-counted",
        "The sums in the availabilities add up r(j, k), where they need max(0, r(j, k)).",
        {"np.maximum(R, 0)": "R.copy()"},
        "clusters",
    ),
    (
        "availability-not-capped",
        "a(i, k) lacks its min(0, …), so it can be positive.",
        {"np.minimum(0, R": "np.minimum(np.inf, R"},
        "clusters",
    ),
    (
        "exemplars-join-others",
        "An exemplar is labelled by its preference, and so may join another: it belongs to itself.",
        {
            "self.labels_ = self.predict(X)": "S = with_preference(self.affinity_matrix_, self.preference); "
            "self.labels_ = S[:, chosen].argmax(axis=1) if len(chosen) else self.predict(X)"
        },
        "clusters",
    ),
    (
        "damping-reversed",
        "damping weighs the new message, but it is the share of the old one that is kept.",
        {"damping * old + (1 - damping) * new": "(1 - damping) * old + damping * new"},
        "messages",
    ),
]
