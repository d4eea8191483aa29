"""t-SNE: place the points in a few dimensions so that their neighbours stay the same.

    p(j|i) ∝ exp(-βᵢ ||xᵢ - xⱼ||²)     with βᵢ set so that the row has the given perplexity
    pᵢⱼ = (p(j|i) + p(i|j)) / 2n
    qᵢⱼ = wᵢⱼ / Σ w                     with wᵢⱼ = 1 / (1 + ||yᵢ - yⱼ||²) and wᵢᵢ = 0

Gradient descent on KL(P || Q) ends at a local optimum, and which one depends on the start.
The kernel w has one degree of freedom in any number of dimensions, and KL is in nats.
"""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_matrix, require

# The search for each ln β covers ±SEARCH around the data's own scale.
SEARCH, BISECTIONS = 40.0, 32
# At first P is exaggerated, which lets groups form and pass through each other.
EXAGGERATION, EARLY_STEPS = 12.0, 100


def conditional_affinities(X: Array, perplexity: float) -> Array:
    """Return p(j|i), a row per i. A row's perplexity is exp(entropy), and falls as β rises.

    Perplexity 2 among two neighbours needs them to be equally likely:

    >>> conditional_affinities(np.array([[0.0], [1.0], [3.0]]), 2.0).round(3).tolist()
    [[0.0, 0.5, 0.5], [0.5, 0.0, 0.5], [0.5, 0.5, 0.0]]
    """
    others = ~np.eye(len(X), dtype=bool)
    D = np.asarray(sum((column[:, None] - column) ** 2 for column in X.T))
    # Measuring from the nearest neighbour changes no ratio, and keeps exp from underflowing.
    D = np.where(others, D - D.min(axis=1, where=others, initial=np.inf, keepdims=True), 0.0)
    beta, reach = np.full((len(X), 1), 1 / (D.mean() or 1.0)), SEARCH
    for _ in range(BISECTIONS):
        weights = np.exp(-beta * D) * others
        total = weights.sum(axis=1, keepdims=True)
        rows = weights / total
        entropy = np.log(total) + beta * (rows * D).sum(axis=1, keepdims=True)
        reach /= 2
        beta = beta * np.exp(np.where(entropy > np.log(perplexity), reach, -reach))
    return rows


def affinities(X: Array, perplexity: float) -> Array:
    """Return P, which is symmetric and sums to 1."""
    conditional = conditional_affinities(X, perplexity)
    return (conditional + conditional.T) / (2 * len(X))


def kernel(Y: Array) -> tuple[Array, Array]:
    """Return w, and how steeply it falls: -d ln(w) / d||yᵢ - yⱼ||², which here is w again."""
    norms, ones = (Y**2).sum(axis=1, keepdims=True), np.ones((len(Y), 1))
    # ||a - b||² = -2a·b + ||a||² + ||b||² as one product, as this is where the time goes.
    squared = np.hstack([-2 * Y, norms, ones]) @ np.hstack([Y, ones, norms]).T
    W = slope = 1 / (1 + squared)
    np.fill_diagonal(W, 0.0)
    return W, slope


def forces(P: Array, Y: Array) -> tuple[Array, Array]:
    """Return the two parts of ∂KL/∂yᵢ = 4 Σⱼ pᵢⱼ wᵢⱼ (yᵢ - yⱼ) - 4 Σⱼ qᵢⱼ wᵢⱼ (yᵢ - yⱼ).

    The first draws neighbours together, and the second pushes all points apart.
    """
    W, slope = kernel(Y)

    def pull(strengths: Array) -> Array:
        return 4 * (strengths.sum(axis=1, keepdims=True) * Y - strengths @ Y)

    return pull(P * slope), pull(W * slope) / normaliser(W)


def normaliser(W: Array) -> float:
    """Return the sum that turns w into Q: over all pairs, not row by row."""
    return float(W.sum())


def kl_divergence(P: Array, Y: Array) -> float:
    """Return Σ p ln(p / q), in which a pair with p = 0 adds nothing."""
    W, _ = kernel(Y)
    counted = (P > 0) & (W > 0)
    p, q = P[counted], W[counted] / normaliser(W)
    return float((p * np.log(p / q)).sum())


def descend(P: Array, Y: Array, max_iter: int) -> Array:
    """Descend with momentum. A coordinate's gain grows while it keeps moving downhill."""
    velocity, gains = np.zeros_like(Y), np.ones_like(Y)
    early = min(EARLY_STEPS, max_iter // 2)
    for step in range(max_iter):
        exaggeration, momentum = (EXAGGERATION, 0.5) if step < early else (1, 0.8)
        attraction, repulsion = forces(P, Y)
        gradient = exaggeration * attraction - repulsion
        gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        # A row of P sums to about 1/n, so this step moves a point about as far as its neighbours.
        velocity = momentum * velocity - len(Y) / (4 * exaggeration) * gains * gradient
        Y = Y + velocity
        # Exaggeration can shrink unclustered data to a speck, which rounding would flatten.
        Y = (Y - Y.mean(axis=0)) * max(1.0, 1e-4 / Y.std(axis=0).max())
    return Y


class TSNE:
    """Starts from a small random cloud. There is no map for new points, so no transform."""

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float = 30.0,
        max_iter: int = 500,
        random_state: int | None = None,
    ) -> None:
        self.n_components, self.perplexity = n_components, perplexity
        self.max_iter, self.random_state = max_iter, random_state

    def fit_transform(self, X: ArrayLike) -> Array:
        X = as_matrix(X)
        n = len(X)
        require(1 <= self.perplexity <= n - 1, f"{n} points allow a perplexity from 1 to {n - 1}")
        require(self.n_components >= 1, "n_components must be at least 1")
        require(self.max_iter >= 1, "max_iter must be at least 1")
        P = affinities(X, self.perplexity)
        start = np.random.default_rng(self.random_state).normal(0, 1e-2, (n, self.n_components))
        self.embedding_ = descend(P, start, self.max_iter)
        self.kl_divergence_ = kl_divergence(P, self.embedding_)
        return self.embedding_
