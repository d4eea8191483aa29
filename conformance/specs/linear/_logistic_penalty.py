"""How a logistic regression may read C, and how a penalty that cannot be set is found."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import Case, Data, Spec, Trial
from conformance.specs.linear._boundary import crossings
from reference.arrays import Array

# The optimum is stored for these values of log C, and interpolated between them.
PATH = np.linspace(np.log(1e-3), np.log(1e3), 37)
STRENGTHS = np.exp(np.linspace(np.log(1e-4), np.log(1e3), 701))


def divergence(P: Array, Q: Array) -> Array:
    """Return 2 Σ(√P − √Q)², averaged over the rows.

    For close P and Q it is the KL divergence, and so the excess log loss; it stays finite at 0.
    """
    return 2 * ((np.sqrt(np.abs(P)) - np.sqrt(Q)) ** 2).sum(axis=-1).mean(axis=-1)


def penalty_path(case: Case, ref: Any) -> Array:
    """Return the (w, b) of the log-odds of two classes, for each C on the path."""
    models = [ref.LogisticRegression(C).fit(case.X, case.y) for C in np.exp(PATH)]
    W = np.array([np.c_[model.coef_, model.intercept_] for model in models])
    return W[:, 0] if W.shape[1] == 1 else W[:, 1] - W[:, 0]


def estimate_strength(per_row: bool, trials: Sequence[Trial]) -> float | None:
    """Return the 1/C that fits two of the cases best. The other cases then test it."""
    misfit = np.zeros(len(STRENGTHS))
    for case, got, want in [one for one in trials if one.case.n_classes == 2][:2]:
        log_C = -np.log(STRENGTHS * (len(case.X) if per_row else 1))
        W = np.array([np.interp(log_C, PATH, column) for column in want.derive(penalty_path).T])
        points = case.X_new if got.has("probabilities") else crossings(got)
        log_odds = (points @ W[:-1] + W[-1]).T
        if got.has("probabilities"):
            p = 1 / (1 + np.exp(-log_odds))
            # The divergence falls as this overlap of the two distributions grows.
            root = np.sqrt(np.abs(got.probabilities))
            misfit -= (np.sqrt(1 - p) @ root[:, 0] + np.sqrt(p) @ root[:, 1]) / len(root)
        elif len(points):
            # Relative to w, since a penalty that leaves no weights would fit any boundary.
            misfit += (log_odds**2).mean(axis=1) / (W[:-1] ** 2).sum(axis=0)
    best = int(misfit.argmin())
    return float(STRENGTHS[best]) if 0 < best < len(STRENGTHS) - 1 else None


def add_penalty_conventions(spec: Spec) -> None:
    """Add the readings of C. They are applied in this order, so inverting C comes first."""

    def scaled(factor: float, per_row: int, case: Case) -> Data:
        return {"C": case.params["C"] * factor / len(case.X) ** per_row}

    def inverted(case: Case) -> Data:
        return {"C": 1 / case.params["C"] if case.params["C"] else np.inf}

    spec.convention(
        "penalty-weight",
        "The parameter is the weight λ of the penalty, not its inverse C.",
        axis="meaning",
        params=inverted,
        only_with="C",
    )
    for id, text, axis, params in [
        (
            "mean-loss",
            "The log loss is averaged, so the penalty counts once per row.",
            "loss",
            partial(scaled, 1, 1),
        ),
        (
            "unhalved-penalty",
            "The penalty is ||w||², with no factor ½.",
            "half",
            partial(scaled, 0.5, 0),
        ),
        (
            "quartered-penalty",
            "The penalty has a factor ½ more than ||w||² / 2.",
            "half",
            partial(scaled, 2, 0),
        ),
    ]:
        spec.convention(id, text, axis=axis, params=params, only_with="C")
    spec.convention(
        "no-penalty", "There is no penalty.", axis="fixed", default=True, only_without="C"
    )
    spec.convention(
        "fixed-penalty",
        "An L2 penalty of fixed strength 1/C is added to the summed loss.",
        axis="fixed",
        only_without="C",
        estimate=partial(estimate_strength, False),
        params=lambda case, strength: {"C": 1 / strength},
    )
    spec.convention(
        "fixed-penalty-per-row",
        "An L2 penalty of fixed strength λ is added to the mean loss.",
        axis="fixed",
        only_without="C",
        estimate=partial(estimate_strength, True),
        params=lambda case, strength: {"C": 1 / strength / len(case.X)},
    )
