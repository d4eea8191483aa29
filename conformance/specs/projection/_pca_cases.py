"""The inputs that PCA is judged on."""

import itertools

import numpy as np

from conformance.kit import Case, Data, Random, data

# Each kept variance exceeds the next by this factor, so that the axes are unique and fifty
# steps of power iteration find them.
GAP = 1.4
# No kept variance is less than this share of the largest, which bounds what rounding can do.
FAINTEST = 0.01


def is_well_posed(case: Case) -> bool:
    k, (n, d) = case.params["n_components"], case.X.shape
    if not 1 <= k <= min(n - 1, d):
        return False
    variances = np.r_[np.linalg.svd(case.X - case.X.mean(axis=0), compute_uv=False) ** 2, 0]
    are_apart = (variances[:k] > GAP * variances[1 : k + 1]).all() or "tied" in case.data
    # On one feature, np.cov returns a number and not a matrix: that has its own situation.
    is_wide_enough = d > 1 or "on_a_line" in case.data
    return bool(are_apart and is_wide_enough and variances[k - 1] > FAINTEST * variances[0])


def ellipsoid(rng: Random, rows: data.Span = (12, 30), features: data.Span = (4, 6)) -> Data:
    """Draw a tilted, off-centre cloud whose spread falls from each axis to the next."""
    n, d = data.between(rng, rows), data.between(rng, features)
    spreads = rng.uniform(2, 6) * np.cumprod(rng.uniform(0.55, 0.75, d))
    tilt = np.linalg.qr(rng.normal(size=(d, d)))[0]
    centre = rng.uniform(2, 6, d) * rng.choice([-1, 1], d)
    X = data.on_grid(rng.normal(size=(n, d)) * spreads @ tilt + centre)
    return {"X": X, "X_new": data.queries(rng, X, 8)}


def every_axis(rng: Random) -> Case:
    drawn = ellipsoid(rng, features=(2, 4))
    return Case(drawn, {"n_components": drawn["X"].shape[1]})


def widening_features(rng: Random) -> Data:
    """The last feature varies most, so a general eigensolver returns its values out of order."""
    X = data.on_grid(data.correlated(rng, 25, 4) * [0.7, 2, 1.2, 3.5] + rng.uniform(1, 5, 4))
    return {"X": X, "X_new": data.queries(rng, X, 8)}


def square(rng: Random) -> Data:
    """With as many rows as features, confusing the two raises no error."""
    return ellipsoid(rng, rows=(6, 6), features=(6, 6))


def wide(rng: Random) -> Data:
    return ellipsoid(rng, rows=(5, 6), features=(8, 10))


def collinear(rng: Random) -> Data:
    drawn = ellipsoid(rng, features=(3, 3))
    return {name: np.c_[X, X[:, 0] - X[:, 2]] for name, X in drawn.items()}


def line(rng: Random) -> Data:
    return {**ellipsoid(rng, features=(1, 1)), "on_a_line": True}


def box() -> Data:
    """The corners of a box with a square end: the second and third variances are equal."""
    X = np.array(list(itertools.product([1.0, 3.0], [-1.0, 5.0], [2.0, 4.0])))
    return {"X": X, "X_new": X[:3] + 0.5, "tied": True}


def ten_steps() -> Data:
    X = 1e9 + np.arange(10.0)[:, None]
    return {"X": X, "X_new": X[:3], "on_a_line": True}


def tall(rng: Random) -> Data:
    """On ten rows per feature, libraries switch from the SVD to the covariance matrix."""
    return ellipsoid(rng, rows=(40, 40), features=(3, 4))
