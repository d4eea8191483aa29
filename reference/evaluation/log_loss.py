"""Binary cross-entropy: the negative log-likelihood of labels 0 and 1, per point."""

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import as_vector, require


def log_loss(y_true: ArrayLike, p: ArrayLike) -> float:
    """Return the mean of -y ln p - (1 - y) ln(1 - p), where p is the probability of class 1.

    Only one of the two terms counts for each point, so 0 ln 0 is never formed. Nothing is
    clipped: a certain prediction costs nothing if it is right, and infinity if it is wrong.

    A fair coin costs ln 2 whatever it shows:

    >>> round(log_loss([0, 1], [0.5, 0.5]), 4)
    0.6931
    """
    y = as_vector(y_true, "y_true")
    p = as_vector(p, "p", length=len(y))
    require(((y == 0) | (y == 1)).all(), "y_true must hold only 0 and 1")
    require(((p >= 0) & (p <= 1)).all(), "p must lie between 0 and 1")
    with np.errstate(divide="ignore"):
        if_one, if_zero = np.log(p), np.log1p(-p)
    losses = -np.where(y == 1, if_one, if_zero)
    return float(losses.mean())
