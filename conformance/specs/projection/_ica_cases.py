"""Mixtures whose sources are exactly independent, not merely drawn independently.

Every combination of the sources' values occurs once. The true unmixing is then a fixed point
for every contrast function, so there is no sampling error to allow for.
"""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Case, Data, Random, data
from reference.arrays import Array

# A correct solver may stop at a saddle point, from about one start in a hundred, while
# one that ends after its first step is lucky about one time in four.
RUNS, ENOUGH = 8, 3


def levels(kind: str) -> Array:
    """Return the equally likely values of a source, with mean 0 and variance 1."""
    values = {
        "peaked": np.array([-6, -1.5, -0.8, -0.45, -0.2, -0.05, 0.05, 0.2, 0.45, 0.8, 1.5, 6]),
        "skewed": np.array([-1.2, -0.7, -0.4, -0.2, 0, 0.2, 0.4, 0.8, 1.5, 7]),
        "flat": np.linspace(-1, 1, 6),
        "wave": np.cos(np.pi * (np.arange(6) + 0.5) / 6),
    }[kind]
    return (values - values.mean()) / values.std()


def mixture(rng: Random, kinds: Sequence[str], spare: int) -> Data:
    """Mix the sources into as many features and `spare` more, in which there is faint noise."""
    k, d = len(kinds), len(kinds) + spare
    S = np.reshape(np.meshgrid(*map(levels, kinds)), (k, -1)).T
    S = rng.permutation(np.tile(S, (1 + 200 // len(S), 1)))
    turn, tilt = (np.linalg.qr(rng.normal(size=(size, size)))[0] for size in (k, d))
    X = S @ turn * np.geomspace(4, 1.5, k) @ tilt[:k]
    X += 0.01 * rng.normal(size=(len(X), spare)) @ tilt[k:]
    X = data.on_grid(X + rng.uniform(2, 5, d) * rng.choice([-1, 1], d))
    return {"X": X, "X_new": data.queries(rng, X, 6), "planted": S, "whole": list(X.shape)}


def mixtures(rng: Random, kinds: Sequence[str] = ("peaked", "flat"), spare: int = 0) -> Case:
    first, *others = (mixture(rng, kinds, spare) for _ in range(RUNS))
    reruns = [{**one, "seed": int(rng.integers(2**31))} for one in others]
    return Case(first, {"n_components": len(kinds)}, reruns=reruns)
