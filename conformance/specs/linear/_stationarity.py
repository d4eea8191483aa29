"""Mistakes in ridge and lasso that show in the gradient at the candidate's own weights.

At the minimiser the pull g = Xcᵀ(yc − Xc w) of the data balances the penalty: g = a·w for ridge,
and g = a·sign(w) on the lasso's non-zero weights. Leaving a free covers every scaling of alpha.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from conformance.kit import Spec, Trial
from reference.arrays import Array

# The share of a quantity that counts as nothing.
NOISE = 2e-3


class Fit(NamedTuple):
    """The line that the predictions lie on, with the pull of the data on it."""

    w: Array
    pull: Array
    is_zero: Array
    has_best_intercept: bool


def fit_of(trial: Trial) -> Fit:
    X, y, predictions = trial.case.X, trial.case.y, trial.got.predictions
    A = np.c_[trial.case.X_new, np.ones(len(predictions))]
    line, _, rank, _ = np.linalg.lstsq(A, predictions)
    if rank < len(line) or np.abs(A @ line - predictions).max() > 1e-4 * y.std():
        raise ValueError("the predictions settle no one line")
    w, residuals = line[:-1], y - X @ line[:-1] - line[-1]
    is_zero = np.abs(w) * X.std(axis=0) < 1e-5 * y.std()
    has_best_intercept = abs(residuals.mean()) < NOISE * y.std()
    return Fit(w, (X - X.mean(axis=0)).T @ residuals, is_zero, has_best_intercept)


def is_multiple(pull: Array, slope: Array) -> bool:
    """Say whether pull = a·slope for some positive a."""
    a = pull @ slope / (slope @ slope)
    return bool(np.linalg.norm(pull - a * slope) < NOISE * a * np.linalg.norm(slope))


def is_ridge(fit: Fit) -> bool:
    return is_multiple(fit.pull, fit.w)


def is_lasso_where_not_zero(fit: Fit) -> bool:
    kept = ~fit.is_zero
    return not kept.any() or is_multiple(fit.pull[kept], np.sign(fit.w[kept]))


def has_stuck_weight(fit: Fit) -> bool:
    pulls = np.abs(fit.pull)
    return not fit.is_zero.all() and pulls.max() > (1 + 10 * NOISE) * pulls[~fit.is_zero].max()


def is_lasso(fit: Fit) -> bool:
    return is_lasso_where_not_zero(fit) and not has_stuck_weight(fit)


def telling_fits(failed: Sequence[Trial]) -> list[Fit]:
    """Return the fits, if enough have two weights: a lone one suits some penalty whatever it is."""
    fits = [fit_of(one) for one in failed]
    if sum((~one.is_zero).sum() > 1 for one in fits) < 2:
        raise ValueError("too few fits to show a pattern")
    return fits


def add_stationarity_symptoms(spec: Spec, is_balanced: Callable[[Fit], bool]) -> None:
    """`is_balanced` says whether a fit's weights are the best for some strength of penalty."""

    @spec.symptom(
        "intercept-misplaced",
        "The intercept does not suit the weights: it should be mean(y) − mean(X)·w.",
    )
    def intercept_misplaced(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        fits = telling_fits(failed)
        return all(map(is_balanced, fits)) and not all(one.has_best_intercept for one in fits)

    @spec.symptom(
        "penalty-strength",
        "The weights are right for another strength of penalty than the one asked for: check how alpha is scaled, and whether the norm in the penalty is squared.",
    )
    def penalty_strength(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        # Right predictions are balanced too, and then something else has failed.
        are_wrong = all(
            abs(got.predictions - want.predictions).max() > NOISE * case.y.std()
            for case, got, want in failed
        )
        return are_wrong and all(map(is_balanced, telling_fits(failed)))


def are_stuck_at_zero(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    fits = telling_fits(failed)
    return all(map(is_lasso_where_not_zero, fits)) and any(map(has_stuck_weight, fits))
