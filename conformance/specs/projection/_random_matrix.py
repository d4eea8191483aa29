"""Reads the matrix of a random projection off its images of the unit vectors."""

import numpy as np

from conformance.kit import Outputs, close
from reference.arrays import Array


def matrix(got: Outputs) -> Array:
    return (got.images - got.origin).T


def are_same(first: Outputs, second: Outputs) -> bool:
    return close(matrix(first), matrix(second), "").outcome == "pass"


def entries(got: Outputs) -> Array:
    """Pool the runs' matrices. One that recurs, as under a fixed seed, counts once."""
    distinct = {matrix(run).round(3).tobytes(): matrix(run) for run in (got, *got.reruns)}
    return np.ravel(list(distinct.values()))
