"""Log losses: the direct formula, summed, and a guarded one in single precision."""

import numpy as np

__all__ = ["guarded", "summed"]


def summed(y_true, p):
    return -(y_true @ np.log(p) + (1 - y_true) @ np.log(1 - p))


def guarded(y_true, p):
    y, p = np.float32(y_true), np.float32(p)
    return -np.mean(y * np.log(p + 1e-6) + (1 - y) * np.log(1 - p + 1e-6))
