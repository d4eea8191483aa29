"""Feature maps Φ: classes that no hyperplane separates may be separable once they are mapped."""

from collections import Counter
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from numpy.typing import ArrayLike

from reference.arrays import Array, as_finite, as_matrix, require


def square(x: ArrayLike) -> Array:
    """Return x². One threshold then separates an interval around 0 from both of its sides.

    >>> square([-2, -1, 0, 1, 2]).tolist()
    [4.0, 1.0, 0.0, 1.0, 4.0]
    """
    return as_finite(x, "x") ** 2


def parity(x: ArrayLike) -> Array:
    """Return x mod 2. One threshold then separates the even numbers from the odd ones.

    >>> parity([-1, 0, 1, 2]).tolist()
    [1.0, 0.0, 1.0, 0.0]
    """
    return as_finite(x, "x") % 2


def quadratic(X: ArrayLike) -> Array:
    """Return (x₁², √2 x₁x₂, x₂²) for each row. A circle around the origin becomes a plane.

    Its kernel is ⟨a, b⟩²:

    >>> a, b = quadratic([[1, 2], [3, 4]])
    >>> round(float(a @ b), 9)
    121.0
    """
    return polynomial(as_matrix(X, columns=2), degree=2)


def polynomial(X: ArrayLike, degree: int, gamma: float = 1.0, coef0: float = 0.0) -> Array:
    """Return the Φ for which ⟨Φ(a), Φ(b)⟩ = (gamma ⟨a, b⟩ + coef0)^degree.

    With z = (√gamma x, √coef0) the kernel is ⟨z, z'⟩^degree. Multiplying that out gives a term
    for each monomial of z, times the number of orders in which its factors can be picked. So Φ
    holds each monomial times the root of that number.

    >>> polynomial([[3]], degree=2, coef0=2).round(9).tolist()
    [[9.0, 6.0, 2.0]]
    """
    require(degree >= 0 and degree % 1 == 0, "degree must be a whole number, and not negative")
    require(0 <= gamma < np.inf and 0 <= coef0 < np.inf, "gamma and coef0 must not be negative")
    Z = np.sqrt(gamma) * as_matrix(X)
    if coef0 > 0:
        Z = np.c_[Z, np.full(len(Z), np.sqrt(coef0))]
    columns = []
    for factors in combinations_with_replacement(range(Z.shape[1]), int(degree)):
        orders = factorial(len(factors)) / prod(map(factorial, Counter(factors).values()))
        columns.append(np.sqrt(orders) * Z[:, list(factors)].prod(axis=1))
    return np.column_stack(columns)
