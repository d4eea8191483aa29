"""QDA from guarded densities with unbiased covariances, with and without probabilities."""

import numpy as np

__all__ = ["LabelsOnly", "WithProbabilities"]


class LabelsOnly:
    def fit(self, X, y):
        self.labels, self.classes = np.unique(y), []
        for label in self.labels:
            rows = X[y == label]
            covariance = np.cov(rows, rowvar=False) + 1e-6 * np.eye(X.shape[1])
            self.classes.append(
                (len(rows) / len(X), rows.mean(axis=0), *np.linalg.eigh(covariance))
            )

    def joint(self, X):
        columns = []
        for prior, mean, variances, axes in self.classes:
            scores = (X - mean) @ axes
            factors = np.exp(-(scores**2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
            columns.append(prior * factors.prod(axis=1))
        return np.column_stack(columns)

    def predict(self, X):
        return self.labels[self.joint(X).argmax(axis=1)]


class WithProbabilities(LabelsOnly):
    def predict_proba(self, X):
        joint = self.joint(X)
        return np.float32(joint / (joint.sum(axis=1, keepdims=True) + 1e-300))
