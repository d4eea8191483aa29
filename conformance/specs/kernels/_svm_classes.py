"""Three classes or more, for an SVM that takes them. One-vs-one and one-vs-rest are both right.

A label is wrong only if both schemes clearly rule it out, so tie rules are left free.
"""

from itertools import combinations
from typing import Any

import numpy as np

from conformance.kit import Case, Data, Expected, Finding, Outputs, Random, Tolerance, at_most, data
from conformance.specs.kernels._machines import NEEDS
from reference.arrays import Array

LABELS = np.array([2, 5, 7, 11])
QUERIES = 120
SLACK = Tolerance(0.3, "a solver that stops near the optimum moves a decision value far less")
LINEAR_SLACK = Tolerance(
    1.0, "one hinge loss over all the classes is right too, and stays within a margin", doubtful=1.2
)


def overlapping(rng: Random, kernel: str, count: int) -> Case:
    rows = (8 * count, 8 * count + 6)
    drawn = data.classes(rng, count, rows, (2, 2), separation=1.8, stretch=1.3, offset=0.7)
    return _posed(drawn, kernel, data.queries(rng, drawn["X"], QUERIES))


def far_apart(rng: Random, kernel: str) -> Case:
    """On the rows of such classes a linear model with one joint loss agrees with both schemes."""
    drawn = data.classes(rng, 4, (32, 38), (4, 4), separation=4, stretch=1.3, offset=0.7)
    return _posed(drawn, kernel, drawn["X"])


def _posed(drawn: Data, kernel: str, queries: Array) -> Case:
    """The queries have a name of their own, so that no two-class question is asked of them."""
    return Case(
        {"X": drawn["X"], "y": LABELS[drawn["y"]], "X_contested": queries},
        {"kernel": kernel},
        needs=NEEDS[kernel],
        raw_labels=True,
    )


def is_multiclass(case: Case) -> bool:
    return "X_contested" in case.data


def is_well_posed(case: Case) -> bool:
    counts = np.unique(case.y, return_counts=True)[1]
    return bool(len(counts) >= 3 and counts.min() >= 4)


def _decisions(case: Case, ref: Any, rows: Array, label: int, C: float) -> Array:
    """Return the label's decision values among these rows, or NaN if no row pins b."""
    model = ref.SVM(**case.params | {"C": C}).fit(case.X[rows], case.y[rows] == label)
    is_open = np.isclose(np.abs(model.dual_coef_), C).all()
    return model.decision_function(case.X_contested) + (np.nan if is_open else 0.0)


def against_rest(case: Case, ref: Any) -> Array:
    """Return each class's decision values against the rest, a column per class."""
    rows, C = np.arange(len(case.y)), case.params["C"]
    return np.column_stack([_decisions(case, ref, rows, one, C) for one in case.classes])


def duels(case: Case, ref: Any, is_mean_loss: bool) -> Array:
    """Return at [query, i, j] the decision value for class i against class j."""
    classes = case.classes
    found = np.full((len(case.X_contested), len(classes), len(classes)), np.inf)
    for i, j in combinations(range(len(classes)), 2):
        rows = np.isin(case.y, classes[[i, j]])
        # A mean loss shares C among the pair's rows only.
        C = case.params["C"] / (rows.mean() if is_mean_loss else 1)
        found[:, i, j] = _decisions(case, ref, rows, classes[i], C)
        found[:, j, i] = -found[:, i, j]
    return found


def tells_several_apart(case: Case, got: Outputs) -> bool:
    """Say whether it shows what no two-class model can: a third label, or a third score.

    A model that never predicts one of its classes still gives three labels out of four.
    """
    if "winners" in got.problems or not np.isin(got.winners, case.y).all():
        return False
    scores = got.values.get("scores", np.empty((0, 0)))
    return max(len(np.unique(got.winners)), scores.shape[1]) > 2


def winners(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Judge the labels of a model that takes more than two classes."""
    classes = case.classes
    if not tells_several_apart(case, got):
        return None
    rest = want.derive(against_rest)
    pairs = want.derive(lambda case, ref: duels(case, ref, want.follows("mean-loss")))
    chosen = got.winners[:, None] == classes
    # A model whose b is open gives NaN, and rules nothing out.
    outscored = np.fmax.reduce(rest, axis=1) - rest[chosen]
    # A class is outvoted if another wins all of its duels, or if it loses all of its own.
    rival_wins = np.fmax.reduce(np.where(chosen, -np.inf, pairs.min(axis=2)), axis=1)
    outvoted = np.fmax(rival_wins, pairs.transpose(0, 2, 1).min(axis=2)[chosen])
    message = "A label wins neither by one-vs-one nor by one-vs-rest."
    shortfall = np.nan_to_num(np.minimum(outscored, outvoted)).max()
    slack = LINEAR_SLACK if case.params["kernel"] == "linear" else SLACK
    return at_most(shortfall, slack, message, got.winners, classes[rest.argmax(axis=1)])


def is_first_claim(case: Case, got: Outputs, want: Expected) -> bool:
    """Say whether each label is the first class that claims the query, or else the first of all."""
    rest = want.derive(against_rest)
    is_clear = np.abs(rest).min(axis=1) > SLACK.value / 10
    first = case.classes[(rest > 0).argmax(axis=1)]
    return np.array_equal(got.winners[is_clear], first[is_clear])


def is_one_sided_vote(case: Case, got: Outputs, want: Expected, side: Any) -> bool:
    """Say whether each label has the most wins in one triangle of the table of duels."""
    pairs = duels(case, want.ref, want.follows("mean-loss"))
    is_clear = np.abs(pairs).min(axis=(1, 2)) > SLACK.value / 10
    votes = side(np.isfinite(pairs) & (pairs > 0)).sum(axis=2)
    voted = case.classes[votes.argmax(axis=1)]
    return bool(is_clear.mean() > 0.5 and np.array_equal(got.winners[is_clear], voted[is_clear]))
