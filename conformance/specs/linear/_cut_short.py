"""Names a gradient descent that has a fixed number of steps, and too few of them.

From zero, small steps follow one path, along which only step size times step count matters. One
such product has to account for every case.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.kit import Case, Spec, Trial
from reference.arrays import Array

# The products at which the path is stored, for the summed loss, and those that are tried.
STORED, TRIED = np.geomspace(1e-4, 1e4, 80), np.geomspace(1e-2, 1e4, 700)
# The share of a case's distance from the optimum that the path may leave unexplained.
NOISE = 0.15
WITNESSES = 3

# From the scores, the loss's first and second derivative at each row.
Slopes = Callable[[Array], tuple[Array, Array]]
# How far the candidate is from each row of (w, b).
Distances = Callable[[Trial, Array], Array]


def descent_path(case: Case, slopes: Slopes, l2: float = 0, l1: float = 0) -> Array:
    """Return (w, b) at each stored product, for the summed loss + l2 ||w||² / 2 + l1 ||w||₁."""
    A = np.c_[case.X, np.ones(len(case.X))]
    is_weight = np.arange(A.shape[1]) < case.X.shape[1]
    line, path = np.zeros(A.shape[1]), []
    for stretch in np.diff(STORED, prepend=0):
        errors, curvatures = slopes(A @ line)
        gradient = A.T @ errors + l2 * is_weight * line
        # With an L1 penalty, a weight leaves zero only if pulled hard enough, and stops there.
        signs = np.sign(np.where(line == 0, -gradient, line)) * is_weight * bool(l1)
        moves = (line != 0) | (np.abs(gradient) >= l1 * is_weight)
        hessian = A.T * curvatures @ A + np.diag(l2 * is_weight)
        # Where the loss is quadratic, each eigenvector's error decays at its own rate.
        rates, V = np.linalg.eigh(hessian[moves][:, moves])
        rates = np.maximum(rates, 1e-12)
        line[moves] += V * np.expm1(-rates * stretch) / rates @ V.T @ (gradient + l1 * signs)[moves]
        line[line * signs < 0] = 0
        path.append(line.copy())
    return np.array(path)


def squared_error(case: Case) -> Slopes:
    return lambda scores: (scores - case.y, np.ones(len(scores)))


def prediction_distances(trial: Trial, lines: Array) -> Array:
    predictions = lines[:, :-1] @ trial.case.X_new.T + lines[:, -1:]
    return np.linalg.norm(predictions - trial.got.predictions, axis=1)


def add_cut_short_symptom(
    spec: Spec,
    path_of: Callable[[Case, Any], Array],
    distances: Distances = prediction_distances,
    where: Callable[[Case], bool] = lambda case: True,
) -> None:
    """`path_of` calls descent_path with the method's loss."""

    def along_path(trial: Trial, is_mean: bool) -> Array:
        tried = np.log(TRIED / (len(trial.case.X) if is_mean else 1))
        columns = trial.want.derive(path_of).T
        lines = np.array([np.interp(tried, np.log(STORED), one) for one in columns]).T
        return distances(trial, lines)

    @spec.symptom(
        "stops-early",
        "It stops early: the results are those of gradient descent that is still on its way to the "
        "optimum. Take more steps, or go on until the gradient is small.",
        any_reading=True,
    )
    def stops_early(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        if not any(where(one.case) for one in failed):
            return False
        # Stopping early is much like a penalty, so the cases that pass with one are evidence too.
        trials = [one for one in (*failed, *passed) if where(one.case)]
        for is_mean in (True, False):
            misfits = np.array([along_path(one, is_mean) for one in trials])
            # The path ends at the optimum. A case that has all but arrived need only stay near.
            gaps = np.maximum(misfits[:, -1:], misfits[:, -1].max() / 10)
            if len(trials) >= WITNESSES and (misfits < NOISE * gaps).all(axis=0).any():
                return True
        return False
