"""Ordinary data: unbalanced, off-centre, unequally scaled and overlapping.

The defaults are mild enough for a fixed-step solver. Methods with a direct solution can ask
for a larger `stretch` and `offset`. Values are multiples of 2⁻¹², so that they print exactly,
survive single precision, and can be shifted by a huge offset with no rounding.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import conformance_fixtures

from conformance.kit.case import Data, Random

Array = NDArray[Any]
Span = tuple[int, int]

QUERIES = 24


def on_grid(values: Array) -> Array:
    """Round to multiples of 2⁻¹²."""
    return np.round(values * 4096) / 4096


def between(rng: Random, span: Span) -> int:
    """Draw a whole number, both ends included."""
    return int(rng.integers(span[0], span[1] + 1))


def skew(rng: Random, Z: Array, stretch: float = 1.6, offset: float = 1.0) -> Array:
    """Give each standardised column its own scale, 1/stretch to stretch, and its own mean."""
    d = Z.shape[1]
    scales = stretch ** rng.permutation(np.linspace(-1, 1, d)) if d > 1 else stretch**0.5
    means = offset * rng.uniform(0.4, 1, d) * rng.choice([-1, 1], d)
    return on_grid((Z - Z.mean(axis=0)) / Z.std(axis=0) * scales + means)


def correlated(rng: Random, n: int, d: int) -> Array:
    """Draw Gaussian rows whose columns are mildly correlated."""
    return rng.normal(size=(n, d)) @ (np.eye(d) + 0.35 * rng.uniform(-1, 1, (d, d)))


def queries(rng: Random, X: Array, count: int = QUERIES) -> Array:
    """Draw new points among the rows. They lean to one side, so their mean is not X's."""
    first, second = X[rng.integers(len(X), size=(2, count))]
    blend = first + rng.uniform(size=(count, 1)) * (second - first)
    return on_grid(blend + X.std(axis=0) * rng.normal(0.2, 0.4, blend.shape))


def unbalanced_labels(rng: Random, n: int, classes: int) -> Array:
    """Draw shuffled labels 0, 1, …, with the largest class about twice the smallest."""
    shares = rng.permutation(np.linspace(1, 2.2, classes))
    edges = np.cumsum(shares) / shares.sum()
    return rng.permutation(np.searchsorted(edges, (np.arange(n) + 0.5) / n))


def points(
    rng: Random,
    rows: Span = (20, 40),
    features: Span = (2, 4),
    stretch: float = 1.6,
    offset: float = 1.0,
) -> Data:
    """Draw X and X_new with no clusters in them."""
    X = skew(rng, correlated(rng, between(rng, rows), between(rng, features)), stretch, offset)
    return {"X": X, "X_new": queries(rng, X)}


def classes(
    rng: Random,
    count: int = 2,
    rows: Span = (30, 50),
    features: Span = (2, 4),
    separation: float = 2.0,
    stretch: float = 1.6,
    offset: float = 1.0,
) -> Data:
    """Draw X, y and X_new. Each class has its own covariance, and its mean lies about
    `separation` standard deviations from the nearest other."""
    n, d = between(rng, rows), between(rng, features)
    y = unbalanced_labels(rng, n, count)
    means = _spread_out(rng, count, d) * separation
    Z = np.empty((n, d))
    for label, mean in enumerate(means):
        Z[y == label] = mean + rng.uniform(0.75, 1.25) * correlated(rng, int((y == label).sum()), d)
    X = skew(rng, Z, stretch, offset)
    return {"X": X, "y": y, "X_new": queries(rng, X)}


def regression(
    rng: Random,
    rows: Span = (15, 40),
    features: Span = (2, 4),
    noise: float = 0.5,
    stretch: float = 1.6,
    offset: float = 1.0,
) -> Data:
    """Draw X, X_new and a noisy linear y, with weights of both signs and a clear intercept."""
    data = points(rng, rows, features, stretch, offset)
    X = data["X"]
    signs = rng.permutation(np.resize(rng.permutation([-1, 1]), X.shape[1]))
    w = signs * rng.uniform(0.5, 2, X.shape[1]) / X.std(axis=0)
    b = rng.choice([-1, 1]) * rng.uniform(1.5, 3)
    return {**data, "y": on_grid(X @ w + b + noise * rng.normal(size=len(X)))}


def named(
    name: str, rows: int | None = None, features: int | None = None, standardise: bool = False
) -> Data:
    """Return X, y and X_new from "pass_fail", "iris" or "digits".

    `rows` keeps that many, evenly spaced, and `features` those that vary most.
    """
    X, y = conformance_fixtures.load(name)
    X = X[:, np.sort(np.argsort(-X.var(axis=0), kind="stable")[:features])]
    if standardise:
        X = on_grid((X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1))
    kept = np.linspace(0, len(X) - 1, rows or len(X)).astype(int)
    return {"X": X[kept], "y": y[kept], "X_new": queries(np.random.default_rng(0), X[kept])}


def _spread_out(rng: Random, count: int, d: int) -> Array:
    """Return `count` points, of which the nearest two are 1 apart and none is far out."""
    options = rng.normal(size=(8, count, d))
    gaps = np.linalg.norm(options[:, :, None] - options[:, None], axis=-1)
    nearest = np.where(np.eye(count, dtype=bool), np.inf, gaps).min(axis=(1, 2))
    best = np.argmin(gaps.max(axis=(1, 2)) / nearest)
    return options[best] / nearest[best]
