"""Correct t-SNE that works otherwise than the reference."""

import numpy as np

__all__ = ["LargeFixedStep"]


class LargeFixedStep:
    """Searches for each σ in bits, then takes plain momentum steps of a size that is not settable.

    Its divergence is one step old.
    """

    def __init__(self, n_components, perplexity):
        self.k, self.perplexity = n_components, perplexity

    def fit_transform(self, X):
        n = len(X)
        D = ((X[:, None] - X) ** 2).sum(2) + np.diag(np.full(n, np.inf))
        low, high = np.zeros((n, 1)), np.full((n, 1), 100.0)
        for _ in range(20):
            sigma = (low + high) / 2
            C = np.exp((D.min(1, keepdims=True) - D) / (2 * sigma**2))
            C /= C.sum(1, keepdims=True)
            wide = 2 ** -(C * np.log2(C + 1e-12)).sum(1, keepdims=True) > self.perplexity
            low, high = np.where(wide, low, sigma), np.where(wide, sigma, high)
        P = np.maximum((C + C.T) / (2 * n), 1e-12)
        Y, velocity = np.random.normal(0, 1e-2, (n, self.k)), 0
        for step in range(400):
            norms = (Y**2).sum(1)
            W = 1 / (1 + norms[:, None] + norms - 2 * Y @ Y.T) - np.eye(n)
            Q = np.maximum(W / W.sum(), 1e-12)
            F = ((4 if step < 50 else 1) * P - Q) * W
            velocity = 0.8 * velocity - 100 * 4 * (np.diag(F.sum(1)) - F) @ Y
            Y = Y + velocity
        self.kl_divergence_ = (P * np.log(P / Q)).sum()
        return Y
