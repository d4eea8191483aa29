"""LDA from densities in single precision, and as a two-class rule with no probabilities."""

import numpy as np

__all__ = ["FromDensities", "Threshold"]


class FromDensities:
    def fit(self, X, y):
        self.labels = sorted(set(y))
        groups = [np.float32(X[y == label]) for label in self.labels]
        scatter = sum((len(rows) - 1) * np.atleast_2d(np.cov(rows.T)) for rows in groups)
        covariance = scatter / (len(X) - len(groups)) + 1e-6 * np.eye(X.shape[1])
        self.precision = np.float32(np.linalg.inv(covariance))
        self.classes = [(len(rows), rows.mean(axis=0)) for rows in groups]

    def predict_proba(self, X):
        X = np.float32(X)
        joint = [
            size * np.exp(-np.einsum("ij,jk,ik->i", X - mean, self.precision, X - mean) / 2)
            for size, mean in self.classes
        ]
        return np.transpose(joint / np.sum(joint, axis=0))

    def predict(self, X):
        return [self.labels[best] for best in self.predict_proba(X).argmax(axis=1)]


class Threshold:
    def fit(self, X, y):
        self.low, self.high = np.unique(y)
        first, second = X[y == self.low], X[y == self.high]
        centred = np.vstack([first - first.mean(axis=0), second - second.mean(axis=0)])
        inverse = np.linalg.pinv(centred.T @ centred / len(X))
        self.w = inverse @ (second.mean(axis=0) - first.mean(axis=0))
        middle = (first.mean(axis=0) + second.mean(axis=0)) / 2
        self.threshold = middle @ self.w - np.log(len(second) / len(first))

    def predict(self, X):
        return np.where(X @ self.w > self.threshold, self.high, self.low)
