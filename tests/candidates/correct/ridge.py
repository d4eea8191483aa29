"""Correct ridge regressions that work otherwise than the reference."""

import numpy as np

__all__ = ["SlowDescent", "StackedRows"]


class StackedRows:
    """Plain least squares on extra rows, with a penalised constant column, in single precision."""

    def __init__(self, alpha):
        self.alpha = alpha

    def fit(self, X, y):
        design = np.c_[np.ones(len(X)), X]
        rows = np.vstack([design, self.alpha**0.5 * np.eye(design.shape[1])])
        targets = np.r_[y, np.zeros(design.shape[1])]
        self.theta = np.linalg.lstsq(rows.astype("float32"), targets.astype("float32"))[0]

    def predict(self, X):
        return list(self.theta[0] + X @ self.theta[1:])


class SlowDescent:
    """Gradient descent on the mean loss, far from converged at its defaults."""

    def __init__(self, alpha, learning_rate=1e-3, max_iter=50):
        self.alpha, self.learning_rate, self.max_iter = alpha, learning_rate, max_iter

    def fit(self, X, y):
        self.coef_, self.intercept_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.max_iter):
            error = self.predict(X) - y
            step = 2 * self.learning_rate
            self.coef_ -= step * (X.T @ error / len(y) + self.alpha * self.coef_)
            self.intercept_ -= step * error.sum() / len(y)

    def predict(self, X):
        return X @ self.coef_ + self.intercept_
