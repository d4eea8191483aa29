"""Inputs for the SVM. Each carries segments along which a boundary can be looked for."""

import dataclasses

import numpy as np

from conformance.kit import Case, Random, data
from conformance.kit.case import CaseSource
from conformance.specs.kernels import _machines as machines
from reference.kernels.svm import SVM

SEGMENTS = 8


def with_segments(case: Case) -> Case:
    """Join rows of one class to rows of the other."""
    X = case.X
    first, second = (X[case.y == label] for label in case.classes)
    steps = np.arange(SEGMENTS)
    return case.with_data(X_from=first[steps % len(first)], X_to=second[steps % len(second)])


def segmented(source: CaseSource) -> CaseSource:
    return dataclasses.replace(source, draw=lambda *seed: with_segments(source.draw(*seed)))


def few_rows(rng: Random, kernel: str) -> Case:
    """The objective is small here, so a misplaced intercept is a large share of it."""
    return machines.two_classes(rng, kernel, rows=(8, 11))


def separable(rng: Random, kernel: str) -> Case:
    """The classes are pulled apart along a line, so no multiplier comes near a large C."""
    case = machines.two_classes(rng, kernel, rows=(10, 14))
    direction = rng.normal(size=case.X.shape[1])
    direction /= np.linalg.norm(direction)
    along = case.X @ direction
    moved = (2 * case.y - 1) * (0.7 + 0.5 * np.abs(along - along.mean())) + along.mean()
    X = data.on_grid(case.X + np.outer(moved - along, direction))
    # A large C is beyond a fixed step, so this is for those who take a kernel and solve the dual.
    return case.with_data(X=X).replace(needs=("kernel",))


def balanced(rng: Random, kernel: str) -> Case:
    """With equal classes and a small C, every multiplier is C."""
    case = few_rows(rng, kernel)
    size = np.bincount(case.y).min()
    kept = np.sort(np.concatenate([np.flatnonzero(case.y == one)[:size] for one in (0, 1)]))
    return case.with_data(X=case.X[kept], y=case.y[kept])


def is_well_posed(case: Case) -> bool:
    """w must not vanish: that optimum has every row of a class on the margin, and no boundary."""
    if not machines.has_both_classes(case):
        return False
    model = SVM(**case.params).fit(case.X, case.y)
    at_bound = np.isclose(np.abs(model.dual_coef_), model.C)
    spread = np.ptp(model.decision_function(case.X))
    is_pinned = (~at_bound).sum() >= 2 or 2 * np.sum(case.y == case.y[0]) == len(case.y)
    return bool(is_pinned and (spread > 1 or at_bound.all()))
