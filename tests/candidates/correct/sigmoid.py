"""Correct sigmoids that work otherwise than the reference."""

import numpy as np

__all__ = ["by_tanh", "one_at_a_time"]


def by_tanh(z):
    return (1 + np.tanh(np.float32(z) / 2)) / 2


def one_at_a_time(z):
    return [np.e**value / (1 + np.e**value) for value in z.tolist()]
