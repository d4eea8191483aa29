"""Correct dictionary learning that works otherwise than the reference."""

import numpy as np

__all__ = ["GradientSteps", "LeastSquaresAtoms"]


class GradientSteps:
    """Proximal steps on the codes and projected steps on the atoms. The loss has no factor ½."""

    def __init__(self, n_components, alpha, max_iter=40):
        self.k, self.threshold, self.max_iter = n_components, alpha / 2, max_iter

    def improve(self, X, U, steps):
        D = self.components_
        step = 1 / np.linalg.norm(D, 2) ** 2
        for _ in range(steps):
            U = U + step * (X - U @ D) @ D.T
            U = U - np.clip(U, -step * self.threshold, step * self.threshold)
        return U

    def fit(self, X):
        D = X[np.random.permutation(len(X))[: self.k]] + np.random.normal(0, 0.1, X.shape[1])
        U = np.zeros((len(X), self.k))
        self.components_ = D = D / np.linalg.norm(D, axis=1, keepdims=True)
        for _ in range(self.max_iter):
            U = self.improve(X, U, 10)
            D = self.refit(X, U, D)
            self.components_ = D = D / np.linalg.norm(D, axis=1, keepdims=True)

    def refit(self, X, U, D):
        return D + U.T @ (X - U @ D) / np.linalg.norm(U, 2) ** 2

    def transform(self, X):
        return self.improve(X, np.zeros((len(X), self.k)), 5 * self.max_iter)


class LeastSquaresAtoms(GradientSteps):
    """The method of optimal directions, on the loss with its factor ½."""

    def __init__(self, n_components, alpha, max_iter=40):
        super().__init__(n_components, 2 * alpha, max_iter)

    def refit(self, X, U, D):
        return np.linalg.solve(U.T @ U + 1e-8 * np.eye(self.k), U.T @ X + 1e-8 * D)
