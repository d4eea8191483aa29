"""One-vs-one, around a base estimator whose every fit is known. Any tie-break is right."""

from typing import Any

import numpy as np

from conformance.kit import EXACT, Case, Expected, Finding, Outputs, call, picks_the_best
from conformance.specs.multiclass._wrappers import base_estimator, wrapper_spec
from reference.arrays import Array

# A score this near to zero may vote either way in single precision.
UNDECIDED = 1e-5

spec = wrapper_spec(
    "one_vs_one",
    "One-vs-one",
    "OneVsOne",
    "OneVsOneClassifier",
    {"scores": call("decision_function", "X_new", optional=True)},
)


def possible_winners(case: Case, ref: Any) -> Array:
    """Mark, for each query, the classes that may be predicted."""
    model = ref.OneVsOne(base_estimator(case)).fit(case.X, case.y)
    duels = np.column_stack([ref.score(one, case.X_new) for one in model.estimators_])
    is_undecided = np.abs(duels).min(axis=1, keepdims=True) < UNDECIDED
    return (ref.leaders(model.tally(case.X_new)[0]) | is_undecided).astype(float)


@spec.requirement("one_vs_one.winner")
def winner(case: Case, got: Outputs, want: Expected) -> Finding:
    """Each query gets a class that wins the most of its pairwise contests."""
    message = "A label is not among those with the most votes."
    winners = want.derive(possible_winners)
    return picks_the_best(got.labels, winners, case.classes, EXACT, message)


@spec.requirement(
    "one_vs_one.scores", alone="decision_function does not rank the classes by their votes."
)
def scores(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Where decision_function has a column per class, a class with most votes is highest."""
    classes, winners = case.classes, want.derive(possible_winners)
    # Three classes make three pairs, so those columns may just as well be the pairs' scores.
    if len(classes) < 4 or got.scores.shape != winners.shape:
        return None
    message = "The highest column is not that of a class with the most votes."
    return picks_the_best(classes[got.scores.argmax(axis=1)], winners, classes, EXACT, message)


spec.convention(
    "soft-votes",
    "The pairs' scores are added up, in place of their votes.",
    accepted=False,
    edits={"return votes, sums": "return sums, sums"},
)

SECOND, FIRST = "votes[:, second] += duel > 0", "votes[:, first] += duel <= 0"
PAIRS = "combinations(range(len(self.classes_)), 2)"
for id, hint, edits in [
    (
        "votes-swapped",
        "Each contest's vote goes to the class that lost it.",
        {SECOND: "votes[:, second] += duel <= 0", FIRST: "votes[:, first] += duel > 0"},
    ),
    (
        "first-class-gets-no-vote",
        "A vote is counted only when the larger label of a pair wins.",
        {FIRST: "pass"},
    ),
    (
        "second-class-gets-no-vote",
        "A vote is counted only when the smaller label of a pair wins.",
        {SECOND: "pass"},
    ),
    (
        "all-rows-in-every-pair",
        "Each pair's model is fitted to all the rows, not only to those of its two classes.",
        {"(index == first) | (index == second)": "index >= 0"},
    ),
    (
        "neighbouring-pairs-only",
        "Only neighbouring labels are paired, not every two classes.",
        {PAIRS: "(k, k + 1) for k in range(len(self.classes_) - 1)"},
    ),
    (
        "scores-outweigh-votes",
        "The summed scores are added to the votes. They may break a tie, but not overturn a vote.",
        {"return votes, sums": "return votes + sums, sums"},
    ),
    (
        "scores-cut-at-half",
        "A pair's score is cut at ½. That is the cut for a probability; a score's is 0.",
        {SECOND: "votes[:, second] += duel > 0.5", FIRST: "votes[:, first] += duel <= 0.5"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="one_vs_one.winner")
