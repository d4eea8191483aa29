"""EM with no guards from random rows, and with a loose, fixed stopping rule."""

import numpy as np

__all__ = ["FromRandomRows", "LooselyStopped"]


class FromRandomRows:
    """Uses the previous means in the covariances, and has nothing to prevent a collapse."""

    ridge = 0.0

    def __init__(self, n_components, max_iter=100):
        self.k, self.max_iter = n_components, max_iter

    def joint(self, X):
        offsets = X[:, None] - self.means_
        distances = np.einsum("nki,kij,nkj->nk", offsets, np.linalg.inv(self.covariances_), offsets)
        volumes = np.sqrt(np.linalg.det(2 * np.pi * self.covariances_))
        return self.weights_ * np.exp(-distances / 2) / volumes

    def start(self, X):
        self.weights_ = np.full(self.k, 1 / self.k)
        self.means_ = X[np.random.randint(len(X), size=self.k)]
        self.covariances_ = np.array([np.atleast_2d(np.cov(X.T))] * self.k)

    def step(self, X):
        R = self.predict_proba(X)
        sizes, before = R.sum(axis=0), self.means_
        self.weights_, self.means_ = sizes / len(X), R.T @ X / sizes[:, None]
        offsets = X[:, None] - (self.means_ if self.ridge else before)
        self.covariances_ = np.einsum("nk,nki,nkj->kij", R / sizes, offsets, offsets)
        self.covariances_ += self.ridge * np.eye(X.shape[1])

    def fit(self, X):
        self.start(X)
        for _ in range(self.max_iter):
            self.step(X)

    def predict_proba(self, X):
        joint = self.joint(X)
        return joint / joint.sum(axis=1, keepdims=True)

    def score_samples(self, X):
        return np.float32(np.log(self.joint(X).sum(axis=1)))


class LooselyStopped(FromRandomRows):
    """Has no budget to raise."""

    ridge = 1e-4

    def __init__(self, n_components):
        self.k = n_components

    def fit(self, X):
        self.start(X)
        scores = [-np.inf, np.log(self.joint(X).sum(axis=1)).mean()]
        while scores[-1] - scores[-2] > 1e-3:
            self.step(X)
            scores.append(np.log(self.joint(X).sum(axis=1)).mean())

    def predict(self, X):
        return self.joint(X).argmax(axis=1).tolist()
