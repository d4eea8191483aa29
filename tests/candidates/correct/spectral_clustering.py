"""Spectral clustering with other Laplacians, and one random start of k-means."""

import numpy as np

__all__ = ["NgJordanWeiss", "RandomWalk", "RatioCut", "WithoutTheFirst"]


def gaussian_graph(X, gamma):
    norms = (X * X).sum(axis=1)
    return np.exp(-gamma * (norms[:, None] + norms - 2 * X @ X.T))


def one_start(Y, k):
    centres = Y[np.random.choice(len(Y), k, replace=False)]
    for _ in range(100):
        labels = np.linalg.norm(Y[:, None] - centres, axis=2).argmin(axis=1)
        moved = np.array(
            [Y[labels == j].mean(axis=0) if j in labels else centres[j] for j in range(k)]
        )
        if np.allclose(moved, centres):
            break
        centres = moved
    return labels


class NgJordanWeiss:
    """The leading singular vectors of D^-½ W D^-½, loops included, in single precision."""

    def __init__(self, n_clusters, gamma):
        self.n_clusters, self.gamma = n_clusters, gamma

    def fit(self, X):
        W = self.affinity_matrix_ = gaussian_graph(X.astype(np.float32), self.gamma)
        scale = 1 / np.sqrt(W.sum(axis=1) + 1e-8)
        Y = np.linalg.svd(scale[:, None] * W * scale)[0][:, : self.n_clusters]
        self.labels_ = one_start(Y / np.linalg.norm(Y, axis=1, keepdims=True), self.n_clusters)


class RatioCut:
    """The unnormalised Laplacian, less its constant vector. Two clusters are split by sign."""

    def __init__(self, n_clusters, gamma):
        self.n_clusters, self.gamma = n_clusters, gamma

    def fit(self, X):
        W, k = gaussian_graph(X, self.gamma), self.n_clusters
        Y = np.linalg.eigh(np.diag(W.sum(axis=1)) - W)[1][:, 1:k]
        self.labels_ = (Y[:, 0] > 0).astype(int) if k == 2 else one_start(Y, k)


class RandomWalk(RatioCut):
    """A general eigensolver on D⁻¹W, which gives each vector length 1."""

    def fit(self, X):
        W, k = gaussian_graph(X, self.gamma) - np.eye(len(X)), self.n_clusters
        values, vectors = np.linalg.eig(W / W.sum(axis=1, keepdims=True))
        self.labels_ = one_start(vectors.real[:, np.argsort(-values.real)[:k]], k)


class WithoutTheFirst(RatioCut):
    """Vectors 2 to k of the symmetric Laplacian, with the rows scaled to length 1."""

    def fit(self, X):
        W, k = gaussian_graph(X, self.gamma), self.n_clusters
        Y = np.linalg.eigh(-W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1))))[1][:, 1:k]
        self.labels_ = one_start(Y / np.linalg.norm(Y, axis=1, keepdims=True), k)
