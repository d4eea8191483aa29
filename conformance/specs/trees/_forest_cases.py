"""Inputs on which a forest's predictions give away what its trees did.

Each has the same outcome under hard or soft votes, any threshold rule, entropy or Gini, and
features drawn per split or per tree.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from conformance.kit import Case, Data, Random, data
from conformance.specs.trees._tree_cases import UNPRUNED
from reference.arrays import Array

# Deep enough for any case here, for candidates that have no way to say "no limit".
DEEP = 40
# Deep enough for the designs of six points or fewer.
SHALLOW = 5
# A bootstrap sample misses a point that has this many copies with probability under e⁻²².
COPIES = 22
SINGLE_TREES = 32
# The rows of a small, a middling and a large group. See `lopsided`.
LOPSIDED = (6, 18, 110)
# The rows of each class. See `plurality`.
PLURALITY = (1,) * 20 + (3,)


def seal_of(case: Case) -> int:
    return zlib.crc32(case.X.tobytes() + case.y.tobytes() + case.X_new.tobytes())


def experiment(case: Case) -> str | None:
    """Return the name of the design, unless the data has been changed since it was made."""
    return case.design if "design" in case.data and case.seal == seal_of(case) else None


def depth_of(case: Case) -> int:
    depth = case.params["max_depth"]
    return DEEP if depth is None else min(depth, DEEP)


def is_well_posed(case: Case) -> bool:
    """A design's odds hold only for its own data and settings, so it is never shrunk."""
    is_unpruned = all(case.params[name] == value for name, value in UNPRUNED.items())
    if "design" not in case.data:
        return is_unpruned and len(case.X) >= 2
    settings = case.params["n_estimators"], depth_of(case)
    return is_unpruned and bool(experiment(case)) and settings == (case.trees, case.depth)


def has_distinct_values(X: Array) -> bool:
    """Say whether any one feature tells all the rows apart."""
    return bool(np.diff(np.sort(X, axis=0), axis=0).all())


def _case(X: Array, y: Array, X_new: Array, **params: int) -> Case:
    """With one feature, each tree can be asked directly, whichever columns it was given."""
    drawn: Data = {"X": X, "y": y, "X_new": X_new}
    if X.shape[1] == 1:
        drawn["X_trees"] = X_new
    needs = tuple(name for name in ("max_depth", "max_features") if name in params)
    return Case(drawn, {**UNPRUNED, "max_depth": DEEP, **params}, needs=needs)


def _designed(design: str, case: Case) -> Case:
    settings = {"trees": case.params["n_estimators"], "depth": depth_of(case)}
    return case.with_data(design=design, seal=seal_of(case), **settings)


def _line(rng: Random, count: int) -> Array:
    """Draw one column of increasing values on both sides of 0."""
    values = rng.uniform(0.3, 1.5, count).cumsum()
    return data.on_grid(values - values.mean())[:, None]


def _lone_trees(rng: Random, count: int) -> list[Data]:
    """Return reruns of one tree each, which stay small while a wrong count is being tried."""
    seeds = rng.choice(2**16, count, replace=False).tolist()
    return [{"seed": seed, "n_estimators": 1} for seed in seeds]


def _copies(rng: Random, counts: Array | tuple[int, ...]) -> Array:
    return rng.permutation(np.repeat(np.arange(len(counts)), counts))


@dataclass(frozen=True)
class ForestCases:
    """The cases for a classifier, or else for a regressor."""

    is_classifier: bool

    def binary(self, y: Array) -> Array:
        """With targets 0 and 1, a regressor's mean is a share of the trees, like a probability."""
        return y.astype(int if self.is_classifier else float)

    def own_targets(self, rng: Random, count: int) -> Array:
        """Give every point a target of its own."""
        ranks = rng.permutation(count)
        return ranks if self.is_classifier else data.on_grid(ranks + rng.uniform(0, 0.5, count) - 2)

    def some_targets(self, rng: Random, count: int, classes: int) -> Array:
        return (
            self.own_targets(rng, count) % classes
            if self.is_classifier
            else self.own_targets(rng, count)
        )

    def repeated(self, rng: Random, classes: int = 2, features: int = 2) -> Case:
        """Five points with so many copies that every tree sees them all."""
        points = np.hstack([rng.permutation(_line(rng, 5)) for _ in range(features)])
        rows = _copies(rng, np.full(5, COPIES))
        return _case(points[rows], self.some_targets(rng, 5, classes)[rows], points, n_estimators=3)

    def alternating(self, rng: Random, groups: int, max_depth: int, own: bool = False) -> Case:
        """Repeated points on a line, where every two neighbours need a split between them."""
        points, rows = _line(rng, groups), _copies(rng, np.full(groups, COPIES))
        y = self.own_targets(rng, groups) if own else self.binary(np.arange(groups) % 2)
        return _case(points[rows], y[rows], points, n_estimators=1, max_depth=max_depth)

    def staircase(self, rng: Random) -> Case:
        """So many alternating points that only a deep tree fits them all."""
        return self.alternating(rng, groups=14, max_depth=DEEP).replace(needs=())

    def one_boundary(self, rng: Random, at: int) -> Case:
        """Repeated points on a line, where only one of the six thresholds parts the targets."""
        points, rows = _line(rng, 7), _copies(rng, np.full(7, COPIES))
        return _case(points[rows], self.binary(rows >= at), points, n_estimators=3, max_depth=1)

    def noisy(self, rng: Random, classes: int = 2, features: int = 1, **params: int) -> Case:
        """Twelve rows in no pattern, on which the trees disagree."""
        X = np.hstack([rng.permutation(_line(rng, 12)) for _ in range(features)])
        X_new = np.vstack([X, data.queries(rng, X, 6)])
        return _case(X, self.some_targets(rng, 12, classes), X_new, **params)

    def single_trees(self, rng: Random) -> Case:
        """Forests of one tree, which predicts a row's own target exactly when it drew that row."""
        X = rng.permutation(_line(rng, 24))
        case = _case(X, self.own_targets(rng, 24), X, n_estimators=1)
        return _designed("single-trees", case).replace(reruns=_lone_trees(rng, SINGLE_TREES - 1))

    def lone_row(self, rng: Random, n_estimators: int) -> Case:
        """One row differs from the rest, and just the trees that drew it predict 1 there."""
        X, y = rng.permutation(_line(rng, 8)), self.binary(np.arange(8) == 7)
        return _designed("lone-row", _case(X, y, X[::-1], n_estimators=n_estimators))

    def own_classes(self, rng: Random) -> Case:
        """Every row is such a lone row, in a forest large enough for its majority to be right."""
        X = rng.permutation(_line(rng, 6))
        return _designed("own-classes", _case(X, self.own_targets(rng, 6), X, n_estimators=199))

    def identical_rows(self, rng: Random) -> Case:
        """No split parts these three rows, so a tree's answer shows how often it drew the last."""
        X, y = np.repeat(_line(rng, 2)[:1], 3, axis=0), self.binary(np.arange(3) == 2)
        # A mean shows the counts in one tree, where votes take many.
        count = 201 if self.is_classifier else 1
        case = _designed("identical-rows", _case(X, y, X[:1], n_estimators=count))
        return case.replace(reruns=_lone_trees(rng, 12))

    def plurality(self, rng: Random) -> Case:
        """Identical rows, of which three have the last class and the rest a class each.

        That class gets the most votes, but under half of them, so it is not their median.
        """
        y = _copies(rng, PLURALITY)
        X = np.repeat(_line(rng, 2)[:1], len(y), axis=0)
        return _designed("plurality", _case(X, y, X[:1], n_estimators=201))

    def best_feature(self, rng: Random, features: int, best: int, **params: int) -> Case:
        """One feature separates the targets and the others nearly do.

        At the first query, just the trees that split on that feature first predict 1.
        """
        is_best = np.arange(features) == best
        low, high = np.hstack([_line(rng, 2) for _ in range(features)])
        points = np.array([low, high, np.where(is_best, low, high)])
        rows, query = _copies(rng, np.full(3, COPIES)), np.where(is_best, high, low)
        case = _case(points[rows], self.binary(rows == 1), np.vstack([query, low]), **params)
        return _designed("best-feature", case).with_data(best=best, drawn=params["max_features"])

    def lopsided(self, rng: Random, direction: int) -> Case:
        """Groups of 1s, 0s and 1s. The best stump sets the large group apart from the others.

        Impurities that are not weighted by size set the small group apart instead.
        """
        points, rows = _line(rng, 3)[::direction], _copies(rng, LOPSIDED)
        case = _case(points[rows], self.binary(rows != 1), points, n_estimators=15, max_depth=1)
        return _designed("lopsided", case)

    def stump(self, rng: Random) -> Case:
        """One stump on six rows, whose two means give away the sample that it was fitted to."""
        X, order = _line(rng, 6), rng.permutation(6)
        case = _case(X[order], self.own_targets(rng, 6), X, n_estimators=1, max_depth=1)
        return _designed("stump", case)
