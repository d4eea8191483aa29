"""The inputs that a single tree is judged on. Each is made for classes or for a numeric target."""

from dataclasses import dataclass

import numpy as np

from conformance.kit import Case, Data, Random, data, twists
from reference.arrays import Array

# Enough for the staircase, yet a tree that is kept in an array of 2 ** depth slots still fits in memory.
DEEP = 15
# Passed where they can be, so that a candidate's own cautious defaults do not prune the tree.
UNPRUNED = {"min_samples_split": 2, "min_samples_leaf": 1}
PROBES = 30


def with_queries(rng: Random, X: Array, y: Array) -> Case:
    """Query the rows, new mixtures of their values, where thresholds may lie, and other points."""
    mixtures = np.take_along_axis(X, rng.integers(len(X), size=(PROBES, X.shape[1])), axis=0)
    X_new = np.vstack([X, mixtures, data.queries(rng, X, PROBES // 3)])
    return Case({"X": X, "y": y, "X_new": rng.permutation(X_new)}, dict(UNPRUNED))


@dataclass(frozen=True)
class TreeCases:
    """`classes` is the number of classes, or 0 for a numeric target."""

    classes: int

    def targets(self, rng: Random, X: Array) -> Array:
        """Draw targets that depend on every feature, with enough noise to need many splits."""
        Z = (X - X.mean(axis=0)) / X.std(axis=0)
        signal = np.sin(Z * rng.uniform(0.7, 2, Z.shape[1]) + rng.uniform(0, 6, Z.shape[1]))
        score = signal.sum(axis=1) + 0.7 * rng.normal(size=len(X))
        if not self.classes:
            # On a coarse grid no gain is so small that a candidate may take it for none.
            return np.round(16 * (1.5 * score + rng.choice([-2, 2]))) / 16
        in_order = np.sort(data.unbalanced_labels(rng, len(X), self.classes))
        return rng.permutation(self.classes)[in_order[score.argsort().argsort()]]

    def continuous(
        self, rng: Random, rows: data.Span = (22, 34), features: data.Span = (2, 4)
    ) -> Case:
        X = data.points(rng, rows, features, stretch=4, offset=2)["X"]
        return with_queries(rng, X, self.targets(rng, X))

    def few_rows(self, rng: Random) -> Case:
        return self.continuous(rng, rows=(12, 16))

    def many_rows(self, rng: Random) -> Case:
        return self.continuous(rng, rows=(70, 80), features=(2, 2))

    def many_features(self, rng: Random) -> Case:
        return self.continuous(rng, rows=(20, 24), features=(6, 7))

    def repeated_values(self, rng: Random) -> Case:
        """Distinct rows on a coarse grid around 0, so that each feature repeats its values."""
        cells = rng.choice(6 * 4 * 3, 26, replace=False)
        X = (np.column_stack(np.unravel_index(cells, (6, 4, 3))) - [2, 1, 1]) * [0.5, 2.0, 1.0]
        X = X[:, rng.permutation(3)]
        return with_queries(rng, X, self.targets(rng, X))

    def odd_one_out(self, rng: Random) -> Case:
        """The rows at the two ends of one feature differ from the others."""
        X = data.points(rng, rows=(9, 11), features=(2, 2))["X"]
        y = np.zeros(len(X), dtype=int) if self.classes else rng.integers(0, 8, len(X)) / 16
        feature = X[:, rng.integers(2)]
        y[[feature.argmin(), feature.argmax()]] = 1 if self.classes else (3, -4)
        return with_queries(rng, X, y)

    def nearly_pure(self, rng: Random) -> Case:
        """One row in 60 differs, so that the first split gains very little."""
        X = data.on_grid(rng.permutation(60)[:, None] / 8 - 2)
        y = (X[:, 0] == np.sort(X[:, 0])[rng.integers(25, 35)]).astype(int)
        return with_queries(rng, X, y if self.classes else y / 4 + 1)

    def staircase(self, rng: Random) -> Case:
        """Each split takes one row off the end, so the tree is as deep as it can be."""
        steps = rng.permutation(14)
        y = steps % 2 if self.classes else steps % 2 + 0.5
        return with_queries(rng, steps[:, None] / 2 - 3, y)

    def close_values(self, rng: Random) -> Case:
        """Neighbouring values differ only in the third or fourth decimal."""
        case = self.few_rows(rng)
        X = 1 + case.X.argsort(axis=0).argsort(axis=0) / 4096
        # The variance of any two targets is still above the tiny constants that stop a tree.
        return with_queries(rng, X, case.y if self.classes else rng.permutation(len(X)) / 64)

    def after_fewer_features(self, rng: Random) -> Case:
        """The same instance is first fitted to one feature alone."""
        case = self.many_features(rng)
        return case.replace(earlier=twists.ONE_FEATURE.apply(case, rng).data)

    def conflicting_rows(self, rng: Random) -> Case:
        """Identical rows have different targets, so no split can make their node pure."""
        X = data.points(rng, rows=(5, 5), features=(2, 2))["X"][rng.permutation(np.arange(17) % 5)]
        return with_queries(rng, X, self.targets(rng, X + rng.normal(size=X.shape)))

    def exclusive_or(self, rng: Random) -> Case:
        """No first split gains anything."""
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 2)
        y = corners[:, 0] ^ corners[:, 1]
        return with_queries(rng, corners * 1.0, y if self.classes else y * 1.0)

    def one_target(self, rng: Random) -> Case:
        case = self.few_rows(rng)
        return case.with_data(y=np.zeros_like(case.y) if self.classes else case.y * 0 + 1.5)

    def named(self, name: str) -> Case:
        """A named set. The numeric target is its last feature, or the only other column."""
        drawn: Data = data.named(name, rows={"iris": 36, "digits": 30}.get(name), features=5)
        X, y = drawn["X"], drawn["y"]
        if not self.classes:
            X, y = (X[:, :-1], X[:, -1]) if X.shape[1] > 1 else (X, y * 1.0)
        # Equal rows with different targets are a situation of their own, at the edge level.
        _, first, row = np.unique(X, axis=0, return_index=True, return_inverse=True)
        agrees = y == y[first][row]
        return with_queries(np.random.default_rng(0), X[agrees], y[agrees])

    def tiny_steps(self, rng: Random) -> Case:
        X, y = np.array([[1.0], [2.0], [3.0], [4.0]]) * 1e-8, np.array([0, 0, 1, 1])
        return Case({"X": X, "y": y if self.classes else y * 1.0, "X_new": X}, dict(UNPRUNED))
