"""Exact distributions of what a bootstrap does, for the forests' statistical tests."""

from functools import cache
from itertools import combinations

import numpy as np

from conformance.kit import Case, Finding, Tolerance, at_most
from conformance.specs.trees._greedy import TIE
from reference.arrays import Array

# Per test, both tails together. A check makes fewer than 40 such tests.
FALSE_ALARM = 1e-8

Distribution = tuple[float, ...]


def coin(p: float) -> Distribution:
    """Return the chances of 0 and of 1."""
    return 1 - p, p


def in_bag(n: int) -> float:
    """Return the chance that n draws from n rows include a given row."""
    return 1 - (1 - 1 / n) ** n


@cache
def distinct_rows(n: int) -> Distribution:
    """Return the chances that n draws from n rows hold 0, 1, …, n different rows."""
    chances = np.eye(n + 1)[0]
    repeats = np.arange(n + 1) / n
    for _ in range(n):
        chances = chances * repeats + np.roll(chances * (1 - repeats), 1)
    return tuple(chances)


@cache
def plausible_totals(one: Distribution, count: int) -> tuple[int, int]:
    """Return the lowest and highest sum of `count` independent draws that raise no alarm."""
    total = np.ones(1)
    for _ in range(count):
        total = np.convolve(total, one)
    tail = np.minimum(total.cumsum(), total[::-1].cumsum()[::-1])
    plausible = np.flatnonzero(tail > FALSE_ALARM / 2)
    return int(plausible[0]), int(plausible[-1])


def is_plausible(total: float, one: Distribution, count: int, message: str) -> Finding:
    """Judge the sum of `count` independent draws from a distribution."""
    low, high = plausible_totals(one, count)
    reason = f"a correct forest gives {low} to {high} in all but one run in {1 / FALSE_ALARM:.0e}"
    middle, reach = (low + high) / 2, (high - low) / 2
    return at_most(abs(total - middle), Tolerance(reach + 0.1, reason), message, total, [low, high])


@cache
def every_sample(n: int) -> Array:
    """Return every bootstrap sample of n rows, as a row of how often each is drawn."""
    bars = np.array(list(combinations(range(2 * n - 1), n - 1)))
    return np.diff(bars, axis=1, prepend=-1, append=2 * n - 1) - 1


def best_stumps(case: Case, copies: Array) -> Array:
    """Return the predictions, from left to right, of every best stump on each of these samples."""
    y, n = case.y[case.X[:, 0].argsort()], copies.sum(axis=1, keepdims=True)
    n_left, sum_left = copies.cumsum(axis=1)[:, :-1], (copies * y).cumsum(axis=1)[:, :-1]
    is_split = (n_left > 0) & (n_left < n)
    left = sum_left / np.maximum(n_left, 1)
    right = ((copies @ y)[:, None] - sum_left) / np.maximum(n - n_left, 1)
    gain = n_left * (n - n_left) * (left - right) ** 2 / n**2
    variance = copies @ y**2 / n[:, 0] - (copies @ y / n[:, 0]) ** 2
    best = is_split & (gain >= (gain.max(axis=1) - TIE * variance)[:, None])
    is_left = np.arange(len(y)) <= best.nonzero()[1][:, None]
    unsplit = np.repeat(y[:, None], len(y), axis=1)
    return np.vstack([np.where(is_left, left[best][:, None], right[best][:, None]), unsplit])
