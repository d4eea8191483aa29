"""Gaussian densities for numbers only, and for arrays in single precision."""

import math

import numpy as np

__all__ = ["of_a_number", "single_precision"]


def of_a_number(x, mean, variance):
    precision = 1 / (variance + 1e-9)
    return math.sqrt(precision / math.tau) * math.exp(-precision * (x - mean) ** 2 / 2)


def single_precision(x, mean, variance):
    sigma = np.sqrt(np.float32(variance))
    z = (np.array(list(x), dtype=np.float32) - np.float32(mean)) / sigma
    return np.exp(-z * z / 2 - np.log(sigma) - np.float32(math.log(math.tau) / 2))
