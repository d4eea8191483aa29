"""Correct logistic regressions that work otherwise than the reference."""

import numpy as np

__all__ = ["HiddenPenalty", "PredictOnly"]


class HiddenPenalty:
    """Softmax with a score per class, by Böhning's bound, with a penalty that cannot be set."""

    def fit(self, X, y):
        self.classes, y = np.unique(y, return_inverse=True)
        A, T = np.c_[X, np.ones(len(X))], np.eye(len(self.classes))[y]
        bound = np.linalg.inv(A.T @ A / (2 * len(A)) + 0.03 * np.eye(A.shape[1]))
        self.W = np.zeros((A.shape[1], T.shape[1]))
        for _ in range(60):
            self.W -= bound @ (A.T @ (self.predict_proba(X) - T) / len(A) + 0.03 * self.W)

    def predict_proba(self, X):
        scores = X @ self.W[:-1] + self.W[-1]
        weights = np.exp(scores - scores.max(1, keepdims=True))
        return weights / weights.sum(1, keepdims=True)

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(1)]


class PredictOnly:
    """Two classes, no penalty, and a descent that is far from converged at its defaults."""

    def __init__(self, learning_rate=0.001, max_iter=20, tol=1e-3):
        self.learning_rate, self.max_iter, self.tol = learning_rate, max_iter, tol

    def fit(self, X, y):
        if set(y) != {0, 1}:
            raise ValueError("the labels must be 0 and 1")
        A = np.c_[X, np.ones(len(X))]
        self.w = np.zeros(A.shape[1])
        for _ in range(self.max_iter):
            gradient = A.T @ (1 / (1 + np.exp(-A @ self.w)) - y) / len(A)
            if gradient @ gradient < self.tol:
                break
            self.w -= self.learning_rate * gradient

    def predict(self, X):
        return [int(score > 0) for score in X @ self.w[:-1] + self.w[-1]]
