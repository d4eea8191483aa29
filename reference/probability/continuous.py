"""Continuous random variables: where a discrete one has a sum, these have an integral.

A density is a function of one number. Its support is an interval, whose ends may be infinite.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import scipy

from reference.arrays import require

Function = Callable[[float], float]
Interval = tuple[float, float]

REAL_LINE = (-math.inf, math.inf)


def integral(f: Function, interval: Interval) -> float:
    """Return ∫ f over the interval, by adaptive quadrature."""
    low, high = interval
    require(low <= high, f"{interval} is not an interval")
    value, _, _, *trouble = scipy.integrate.quad(
        f, low, high, epsabs=0, epsrel=1e-8, limit=200, full_output=True
    )
    require(not trouble, f"the integral over {interval} does not converge")
    return value


def probability(density: Function, event: Sequence[Interval]) -> float:
    """Return P(A) = ∫ p(x) dx over A, a union of intervals that do not overlap.

    >>> round(probability(lambda x: 2 * x, [(0, 0.5)]), 6)
    0.25
    """
    are_apart = all(left[1] <= right[0] for left, right in pairwise(sorted(event)))
    require(are_apart, "the event's intervals overlap")
    return sum(integral(density, interval) for interval in event)


def expectation(f: Function, density: Function, support: Interval = REAL_LINE) -> float:
    """Return E[f] = ∫ f(x) p(x) dx."""
    # Quadrature can step over a narrow peak in a wide interval, and this shows when it has.
    total = integral(density, support)
    require(
        abs(total - 1) < 1e-6,
        f"the density integrates to {total:g} over {support}: normalise it, or narrow the support",
    )
    # Integrated apart, the two signs cannot cancel, which would hide an infinite integral.
    positive = integral(lambda x: max(f(x), 0) * density(x), support)
    negative = integral(lambda x: max(-f(x), 0) * density(x), support)
    return positive - negative


def mean(density: Function, support: Interval = REAL_LINE) -> float:
    """Return E[X] = ∫ x p(x) dx.

    >>> round(mean(lambda x: 1 / 6, (0, 6)), 6)
    3.0
    """
    return expectation(lambda x: x, density, support)


def variance(density: Function, support: Interval = REAL_LINE) -> float:
    """Return E[(X - E[X])²]. A uniform variable's is its width squared, over 12:

    >>> round(variance(lambda x: 1 / 6, (0, 6)), 6)
    3.0
    """
    centre = mean(density, support)
    return expectation(lambda x: (x - centre) ** 2, density, support)


def conditioned(density: Function, event: Sequence[Interval]) -> Function:
    """Return the density given A: p(x) / P(A) inside A, and 0 outside it.

    >>> given = conditioned(lambda x: 1 / 6, [(0, 2)])
    >>> round(given(1), 6), given(3)
    (0.5, 0.0)
    """
    mass = probability(density, event)
    require(mass > 0, "nothing can be conditioned on an event of probability 0")
    return lambda x: density(x) / mass if any(a <= x <= b for a, b in event) else 0.0
