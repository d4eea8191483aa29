"""Known mistakes in t-SNE, as edits to the reference: (id, hint, edits)."""

TARGET = "entropy > np.log(perplexity)"
DISTANCES = "for column in X.T))"
KERNEL = "W = slope = 1 / (1 + squared)"
DIVERGENCE = "(p * np.log(p / q)).sum()"
STANDARDISED = {"in X.T": "in (X / (X.std(0) + (X.std(0) == 0))).T"}
ONE_SIDED = {"(conditional + conditional.T)": "2 * conditional"}
UNWEIGHTED = {KERNEL: "W, slope = 1 / (1 + squared), np.ones_like(squared)"}

# Each of these moves the points at which the forces balance.
IN_THE_FORCES = [
    (
        "entropy-in-nats",
        "The entropy is in nats but is matched to log₂(perplexity), so the perplexity is too high.",
        {TARGET: "entropy > np.log2(perplexity)"},
    ),
    (
        "entropy-in-bits",
        "The entropy is in bits but is matched to ln(perplexity), so the perplexity is too low.",
        {TARGET: "entropy / np.log(2) > np.log(perplexity)"},
    ),
    (
        "one-bandwidth",
        "All points share one Gaussian width, but each needs its own to reach the perplexity.",
        {TARGET: "entropy.mean() > np.log(perplexity)"},
    ),
    (
        "distances-not-squared",
        "P is built from distances, but the Gaussian needs squared distances.",
        {DISTANCES: f"{DISTANCES} ** 0.5"},
    ),
    (
        "distances-squared-twice",
        "P is built from squared distances that are squared again.",
        {DISTANCES: f"{DISTANCES} ** 2"},
    ),
    (
        "own-neighbour",
        "Each point counts as its own neighbour in the search for its width, but p(i|i) must be 0.",
        {
            "~np.eye(len(X), dtype=bool)": "np.ones((len(X), len(X)), dtype=bool)",
            "return rows": "np.fill_diagonal(rows, 0); return rows / rows.sum(1, keepdims=True)",
        },
    ),
    (
        "diagonal-in-normaliser",
        "Q's normaliser includes each point's similarity to itself: zero the diagonal before summing.",
        {"float(W.sum())": "float(W.sum()) + len(W)"},
    ),
    (
        "gaussian-kernel",
        "Q uses a Gaussian kernel, as in SNE, not the heavy-tailed 1 / (1 + ||yᵢ − yⱼ||²).",
        {KERNEL: "W, slope = np.exp(-squared), np.ones_like(squared)"},
    ),
]

IN_THE_DIVERGENCE = [
    (
        "divergence-reversed",
        "kl_divergence_ is KL(Q || P), not KL(P || Q).",
        {DIVERGENCE: "(q * np.log(q / np.maximum(p, 1e-12))).sum()"},
    ),
    (
        "divergence-is-cross-entropy",
        "kl_divergence_ is the cross-entropy −Σ p ln q: the term Σ p ln p is missing.",
        {DIVERGENCE: "-(p * np.log(q)).sum()"},
    ),
    (
        "divergence-over-half-the-pairs",
        "kl_divergence_ counts each pair once, but P sums to 1 over both (i, j) and (j, i).",
        {DIVERGENCE: f"{DIVERGENCE} / 2"},
    ),
]
