"""Gaussian densities as a product along the principal axes, and in single precision."""

import numpy as np

__all__ = ["along_axes", "single_precision"]


def along_axes(X, mean, covariance):
    variances, axes = np.linalg.eigh(covariance + 1e-6 * np.eye(len(mean)))
    scores = (X - mean) @ axes
    factors = np.exp(-(scores**2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return factors.prod(axis=1).tolist()


def single_precision(X, mean, covariance):
    X, mean, covariance = (np.float32(values) for values in (X, mean, covariance))
    distances = np.einsum("ij,jk,ik->i", X - mean, np.linalg.inv(covariance), X - mean)
    return np.exp(-distances / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance))
