"""Mistakes in a single tree that no one edit of the reference stands for."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from conformance.kit import Case, Outputs, Trial
from conformance.kit.spec import Shows
from conformance.specs.trees._greedy import criterion_of, is_explained
from conformance.specs.trees._leaf_size import limits_leaves

Trials = Sequence[Trial]


def stops_too_soon(failed: Trials, passed: Trials) -> bool:
    """Every failure is explained once any node may be a leaf, and many trees are right."""
    return len(passed) >= 4 and all(is_explained(one, may_stop_anywhere=True) for one in failed)


def grows_too_deep(failed: Trials, passed: Trials) -> bool:
    """A deeper tree can mimic a wrong split by chance, but not on many cases."""
    return len(failed) >= 4 and all(
        is_explained(one, {"max_depth": None}, may_stop_anywhere=True) for one in failed
    )


def forgets_the_criterion(failed: Trials, passed: Trials) -> bool:
    """Every case fits one fixed criterion below the root."""
    return "criterion" in failed[0].case.params and any(
        all(is_explained(one, inner_criterion=fixed) for one in (*failed, *passed))
        for fixed in ("entropy", "gini")
    )


def slips_on_criterion(criterion: str, failed: Trials, passed: Trials) -> bool:
    """Half of the cases ask for each criterion, so five failures do not share one by chance."""
    asked = [criterion_of(one.case) for one in passed]
    return (
        len(failed) >= 5
        and all(criterion_of(case) == criterion and not got.problems for case, got, _ in failed)
        and len(asked) - asked.count(criterion) >= 5
    )


def splits_are_not_best(failed: Trials, passed: Trials) -> bool:
    """The training rows that share a prediction have it as their mean, but no greedy tree parts them so."""

    def has_right_leaves(case: Case, got: Outputs) -> bool:
        asked = (case.X[:, None] == case.X_new).all(axis=2)
        fitted = got.predictions[asked.argmax(axis=1)]
        means = [case.y[fitted == value].mean() for value in fitted]
        return bool(asked.any(axis=1).all() and np.allclose(fitted, means, atol=1e-5))

    return (
        criterion_of(failed[0].case) == "variance"
        and len(failed) >= 4
        and any(
            not is_explained(one, {"max_depth": None}, may_stop_anywhere=True) for one in failed
        )
        and all(has_right_leaves(case, got) for case, got, _ in failed)
    )


def has_repeated_values(case: Case) -> bool:
    return any(len(np.unique(column)) < 0.8 * len(column) for column in case.X.T)


def slips_on_repeated_values(failed: Trials, passed: Trials) -> bool:
    """Most cases have no repeats, so three failures do not all have them by chance."""
    return len(failed) >= 3 and all(
        has_repeated_values(case) and not got.problems for case, got, _ in failed
    )


def _only_on_conflicting_rows(failed: Trials) -> bool:
    return all(str(one.case.situation).endswith("conflicting-rows") for one in failed)


def slips_on_leaf_size(failed: Trials, passed: Trials) -> bool:
    """Few cases limit the leaves' size, so two failures do not both do so by chance."""
    return len(failed) >= 2 and all(limits_leaves(one.case) for one in failed)


def never_stops(failed: Trials, passed: Trials) -> bool:
    failure = failed[0].got.answer.failure
    has_no_split = _only_on_conflicting_rows(failed) or slips_on_leaf_size(failed, passed)
    return has_no_split and bool(failure and failure.kind == "RecursionError")


def misreads_identical_rows(failed: Trials, passed: Trials) -> bool:
    """It answers wrongly at a training point itself."""
    case, got, want = failed[0]
    groups = [(query == case.X).all(axis=1) for query in case.X_new]
    return _only_on_conflicting_rows(failed) and any(
        not np.isclose(answer, want.ref.best_answers(case.y[rows], criterion_of(case))).any()
        for answer, rows in zip(got.predictions, groups, strict=True)
        if rows.any()
    )


def zero_is_no_leaf(failed: Trials, passed: Trials) -> bool:
    """It gives no answer exactly where some leaf predicts 0."""
    return (
        len(failed) >= 2
        and len(passed) >= 4
        and all(got.problems and 0 in want.predictions for _, got, want in failed)
        and not any(0 in one.got.predictions for one in passed)
    )


SYMPTOMS: list[tuple[str, str, Shows]] = [
    (
        "stops-too-soon",
        "The splits that are made are right, but some nodes that could still be improved are left as leaves: look at the stopping rule, and at what happens when a split leaves one side empty.",
        stops_too_soon,
    ),
    (
        "grows-too-deep",
        "The splits that are made are right, but some branches go deeper than max_depth: look at how the depth is passed down.",
        grows_too_deep,
    ),
    (
        "criterion-not-passed-down",
        "Only the root is split by the criterion that is asked for: pass it on to the children.",
        forgets_the_criterion,
    ),
    (
        "wrong-on-repeated-values",
        "It is wrong only where a feature repeats its values. Try a split between every two neighbouring values that differ, and none between equal ones.",
        slips_on_repeated_values,
    ),
    (
        "never-stops",
        "It recurses for ever where no split can be made, as on identical rows with different targets: make a leaf there.",
        never_stops,
    ),
    (
        "unsplittable-leaf",
        "Where identical rows have different targets, their leaf does not take the majority or the mean of them all.",
        misreads_identical_rows,
    ),
    (
        "zero-is-no-leaf",
        "It fails just where a leaf predicts 0, as when a leaf is recognised by `if value:`. Test with `is not None`.",
        zero_is_no_leaf,
    ),
    *(
        (
            f"{criterion}-formula",
            f'It is wrong only with criterion="{criterion}". That impurity should be {formula}.',
            partial(slips_on_criterion, criterion),
        )
        for criterion, formula in (("entropy", "−Σ p log p"), ("gini", "1 − Σ p²"))
    ),
    (
        "wrong-with-leaf-size",
        "It is wrong only where min_samples_leaf is above 1: look at the test on the children's sizes, and at what a node predicts when no split is allowed.",
        slips_on_leaf_size,
    ),
    (
        "splits-not-best",
        "Each leaf predicts the mean of its rows, but the splits are not the best ones: look at which thresholds are tried, and at how a split is scored.",
        splits_are_not_best,
    ),
]
