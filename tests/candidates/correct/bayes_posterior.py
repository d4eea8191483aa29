"""Bayes' rule in plain Python, and for two classes only."""

import numpy as np

__all__ = ["row_by_row", "two_classes"]


def row_by_row(likelihoods, priors):
    joints = [[a * b for a, b in zip(row, priors, strict=True)] for row in likelihoods]
    return [[entry / (sum(row) + 1e-12) for entry in row] for row in joints]


def two_classes(likelihoods, priors):
    first, second = np.transpose(likelihoods)
    odds = second / first * priors[1] / priors[0]
    return np.float32([1 / (1 + odds), odds / (1 + odds)]).T
