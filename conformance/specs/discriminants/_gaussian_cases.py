"""The inputs that LDA and QDA are judged on. `model` is the reference class of either."""

import dataclasses
from typing import Any

import numpy as np

from conformance.kit import Case, Random, Twist, data
from reference.arrays import Array
from reference.probability.multivariate_gaussian_pdf import squared_mahalanobis

SEGMENTS = 10
# Beyond this Mahalanobis distance, densities are so small that a guard like + 1e-12 shows.
NEAR = 3.5
# Up to this one, a density that is worked out directly does not underflow in single precision.
FAR = 12.0


def covariances(fitted: Any) -> Array:
    """Return the covariance of each class, shared or not."""
    own = fitted.covariances_ if hasattr(fitted, "covariances_") else fitted.covariance_
    return np.broadcast_to(own, (len(fitted.means_), *own.shape[-2:]))


def distances(fitted: Any, X: Array) -> Array:
    """Return the Mahalanobis distance from each row to its nearest class."""
    classes = zip(fitted.means_, covariances(fitted), strict=True)
    return np.sqrt(np.min([squared_mahalanobis(X, *one) for one in classes], axis=0))


def leads(scores: Array) -> Array:
    """Return how far each row's best score is ahead of the next."""
    ranked = np.sort(scores, axis=1)
    return ranked[:, -1] - ranked[:, -2]


def is_well_conditioned(case: Case, model: Any) -> bool:
    try:
        least = np.linalg.eigvalsh(covariances(model().fit(case.X, case.y))).min()
    except ValueError:
        return False
    sizes = np.unique(case.y, return_counts=True)[1]
    return bool(sizes.min() > 1 and least > 0.01 * case.X.var(axis=0).mean())


def with_segments(case: Case) -> Case:
    """Add pairs of rows of different classes, between which a boundary can be looked for."""
    starts = np.arange(SEGMENTS) * len(case.y) // SEGMENTS
    others = [np.flatnonzero(case.y != case.y[start]) for start in starts]
    ends = [rows[(7 * number) % len(rows)] for number, rows in enumerate(others)]
    return case.with_data(starts=case.X[starts], ends=case.X[ends])


def posed(rng: Random, model: Any, X: Array, y: Array) -> Case:
    """Add queries, half of them so near a boundary that a small slip changes their label."""
    fitted, options = model().fit(X, y), data.queries(rng, X, 400)
    options = options[distances(fitted, options) < NEAR]
    closest = np.argsort(leads(fitted.discriminants(options)))[:12]
    X_new = np.vstack([options[:12], options[closest]])
    return with_segments(Case({"X": X, "y": y, "X_new": X_new}))


def classes(rng: Random, model: Any, count: int, rows: data.Span, features: data.Span) -> Case:
    drawn = data.classes(rng, count, rows, features, separation=1.8, offset=2)
    return posed(rng, model, 2 * drawn["X"], drawn["y"])


def iris(model: Any) -> Case:
    X, y = (data.named("iris")[name] for name in ("X", "y"))
    kept = np.r_[0:20, 50:80, 100:142]
    return posed(np.random.default_rng(0), model, data.on_grid(5 * X[kept, :2]), y[kept])


def far_queries(rng: Random, model: Any, reach: float) -> Case:
    """Ask about points at about this distance from the nearest class, each with a clear winner."""
    case = classes(rng, model, 2, (30, 40), (2, 3))
    fitted, centre = model().fit(case.X, case.y), case.X.mean(axis=0)
    steps = 50 * rng.normal(size=(60, len(centre)))
    for _ in range(4):
        steps *= reach / distances(fitted, centre + steps)[:, None]
    options = data.on_grid(centre + steps)
    options = options[np.abs(distances(fitted, options) / reach - 1) < 0.05]
    clearest = np.argsort(-leads(fitted.discriminants(options)))[: len(options) // 2]
    return case.with_data(X_new=options[clearest])


def segmented(twist: Twist) -> Twist:
    """Return the twist with the segments laid again, between the twisted rows."""
    return dataclasses.replace(twist, apply=lambda case, rng: with_segments(twist.apply(case, rng)))


def small_variances() -> Case:
    X = np.array([[0.0], [0.002], [0.004], [0.006]])
    return with_segments(Case({"X": X, "y": np.array([0, 0, 1, 1]), "X_new": X}))
