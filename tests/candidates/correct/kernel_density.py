import math

import numpy as np

__all__ = ["MixtureOfGaussians", "ProductKernels"]


class MixtureOfGaussians:
    """Gaussian only, in single precision, with a constant added before the logarithm."""

    def __init__(self, bandwidth=1.0):
        self.variance = bandwidth**2

    def fit(self, X):
        self.X = np.float32(X)

    def score_samples(self, X):
        squares = ((np.float32(X)[:, None] - self.X) ** 2).sum(axis=2)
        peak = (2 * math.pi * self.variance) ** (-self.X.shape[1] / 2)
        return np.log(peak * np.exp(-squares / (2 * self.variance)).mean(axis=1) + 1e-10)

    def score(self, X):
        return self.score_samples(X).sum()


class ProductKernels:
    """Plain densities, from a product over the features of one of three kernels."""

    def __init__(self, bandwidth=1.0, kernel="gaussian"):
        self.h = bandwidth
        self.k = {
            "gaussian": lambda u: math.exp(-u * u / 2) / math.sqrt(2 * math.pi),
            "tophat": lambda u: 0.5 * (abs(u) <= 1),
            "epanechnikov": lambda u: max(0.75 * (1 - u * u), 0),
        }[kernel]

    def fit(self, X):
        self.X = X

    def score_samples(self, X):
        def bump(offset):
            return math.prod(self.k(u / self.h) / self.h for u in offset)

        return [sum(map(bump, (x - self.X).tolist())) / len(self.X) for x in X]
