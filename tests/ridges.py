"""Small ridge candidates for the tests of the commands, the reports and the Python interface."""

import numpy as np


class Right:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def penalty(self, X):
        return self.alpha

    def fit(self, X, y):
        Xc = X - X.mean(axis=0)
        self.coef_ = np.linalg.solve(Xc.T @ Xc + self.penalty(X) * np.eye(X.shape[1]), Xc.T @ y)
        self.intercept_ = y.mean() - X.mean(axis=0) @ self.coef_
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_


class MeanLoss(Right):
    def penalty(self, X):
        return self.alpha * len(X)


class Wrong(Right):
    def fit(self, X, y):
        print("fitting")
        super().fit(X, y)
        self.intercept_ = y.mean()


class WrongOnManyRows(Right):
    def fit(self, X, y):
        super().fit(X[:64], y[:64])


class Switchable(Right):
    def __init__(self, alpha=1.0, shift=1.0):
        self.alpha, self.shift = alpha, shift

    def predict(self, X):
        return super().predict(X) + self.shift
