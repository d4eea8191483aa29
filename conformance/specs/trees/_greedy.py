"""Whether some greedy tree explains a set of predictions.

Equally good splits, thresholds within a gap and tied leaves make many trees right, so the
search goes through them all, following only the branches that the queries reach.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from conformance.kit import Case, Trial
from conformance.kit.judges import ROUNDING
from conformance.kit.targets import on_targets
from conformance.specs.trees._leaf_size import CHECKED_AFTERWARDS
from reference.arrays import Array

# Splits tie within this share of the node's impurity: two costs are compared, each of which may
# carry single-precision rounding or a tiny constant in its logarithms.
TIE = 10 * ROUNDING


def criterion_of(case: Case) -> str:
    return case.params.get("criterion", "variance")


@dataclass
class GreedySearch:
    """The search on one case. `ref` is the reference module, with any edits in place."""

    case: Case
    predictions: Array
    criterion: str
    ref: Any
    # The best split is chosen whatever its children's sizes, and dropped if one is too small.
    checks_size_afterwards: bool = False
    # Lets any node be a leaf, to tell a tree that stops too soon from one that splits wrongly.
    may_stop_anywhere: bool = False
    # The criterion below the root, if that is another.
    inner_criterion: str | None = None
    _options: dict[bytes, tuple[list[tuple[int, float, float]], bool]] = field(default_factory=dict)
    _settled: dict[tuple[bytes, bytes, bytes, int], bool] = field(default_factory=dict)

    def explains(self) -> bool:
        """Say whether any tree that is right for the case gives all the predictions."""
        return self._explains(self.case.X, self.case.y, np.arange(len(self.predictions)), 0)

    def _explains(self, X: Array, y: Array, queries: Array, depth: int) -> bool:
        # Tied splits often lead to the same node, and trying it again each time is exponential.
        node = X.tobytes(), y.tobytes(), queries.tobytes(), depth
        if node not in self._settled:
            self._settled[node] = not queries.size or self._search(X, y, queries, depth)
        return self._settled[node]

    def _search(self, X: Array, y: Array, queries: Array, depth: int) -> bool:
        params = self.case.params
        if self.ref.must_stop(y, depth, params["max_depth"], params["min_samples_split"]):
            return self._is_leaf(y, queries)
        criterion = (self.inner_criterion if depth else None) or self.criterion
        splits, may_stop = self._best_splits(X, y, criterion)
        if (may_stop or self.may_stop_anywhere) and self._is_leaf(y, queries):
            return True
        for feature, low, high in splits:
            values = self.case.X_new[queries, feature]
            left = self.ref.goes_left(values, self.ref.threshold_between(low, high))
            # A query inside the gap may go either way, so it is followed no further.
            decided = (values <= low) | (values >= high)
            sides = queries[left & decided], queries[~left & decided]
            parts = zip(self.ref.children(X, y, feature, low), sides, strict=True)
            if all(
                self._explains(rows, targets, side, depth + 1) for (rows, targets), side in parts
            ):
                return True
        return False

    def _is_leaf(self, y: Array, queries: Array) -> bool:
        errors = np.abs(self.predictions[queries, None] - self.ref.best_answers(y, self.criterion))
        return bool(errors.min(axis=1).max() <= self._leaf_tolerance)

    @cached_property
    def _leaf_tolerance(self) -> float:
        return on_targets(self.case.y).value if self.criterion == "variance" else 0.0

    def _best_splits(
        self, X: Array, y: Array, criterion: str
    ) -> tuple[list[tuple[int, float, float]], bool]:
        """Return each best split as (feature, low, high), and whether the node may stay a leaf."""
        key = X.tobytes() + y.tobytes()
        if key not in self._options:
            least = self.case.params["min_samples_leaf"]
            allowed, low, high = self.ref.split_costs(X, y, criterion, least)
            cost = allowed
            if self.checks_size_afterwards:
                cost = self.ref.split_costs(X, y, criterion, 1)[0]
            rows = self.ref.summands(y, criterion)
            impurity = float(self.ref.IMPURITY[criterion](rows.mean(axis=0)))
            best, slack = cost.min(initial=np.inf), TIE * abs(impurity)
            tied = np.isfinite(cost) & (cost <= best + slack)
            kept = tied & np.isfinite(allowed)
            splits = list(zip(kept.nonzero()[1], low[kept], high[kept], strict=True))
            is_dropped = not splits or (tied != kept).any()
            self._options[key] = splits, bool(is_dropped or abs(best - impurity) <= slack)
        return self._options[key]


def is_explained(trial: Trial, params: dict[str, Any] | None = None, **freedom: Any) -> bool:
    """Say whether a greedy tree gives the predictions, perhaps with other parameters or freedom."""
    case, got, want = trial
    case, afterwards = case.with_params(**params or {}), want.follows(CHECKED_AFTERWARDS)
    search = GreedySearch(
        case, got.predictions, criterion_of(case), want.ref, afterwards, **freedom
    )
    return search.explains()
