"""The mistakes that people make in a train/test split."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Case, Spec, Trial
from conformance.specs.evaluation import _splits as cases
from conformance.specs.evaluation._splits import chosen_rows


def add_faults(spec: Spec) -> None:
    for id, hint, edits in [
        (
            "size-is-training-share",
            "The training part has the size that test_size asks for, and the test part the rest.",
            {"test_size * n": "(1 - test_size) * n"},
        ),
        ("one-row-too-many", "The test part has one row too many.", {"(exact)": "(exact) + 1"}),
        ("one-row-too-few", "The test part has one row too few.", {"(exact)": "(exact) - 1"}),
        (
            "size-is-a-ratio",
            "test_size is taken as the ratio of test to training rows, not as a share of all rows.",
            {"test_size * n": "test_size / (1 + test_size) * n"},
        ),
    ]:
        spec.fault(id, hint, edits, caught_by="train_test_split.size", where=is_a_share)
    spec.symptom(
        "returned-by-part",
        "The order is X_train, y_train, X_test, y_test, not X_train, X_test, y_train, y_test.",
    )(returned_by_part)
    spec.symptom(
        "drawn-with-replacement",
        "The test rows are drawn with replacement, so some are there twice.",
    )(drawn_with_replacement)
    spec.symptom(
        "parts-overlap", "Some rows are in both parts, so the model is tested on rows it has seen."
    )(parts_overlap)
    spec.symptom("rows-lost", "Some rows end up in neither part.")(rows_lost)
    spec.symptom(
        "never-shuffled", "The rows are never shuffled: the test part is always one end of X."
    )(never_shuffled)
    spec.symptom("zero-is-no-seed", "random_state=0 is taken for no seed: test it with `is None`.")(
        zero_is_no_seed
    )


def is_a_share(case: Case) -> bool:
    return isinstance(case.params["test_size"], float) and case.params["stratify"] is None


def splits(trials: Sequence[Trial]) -> list[tuple[Case, cases.Split]]:
    return [(one.case, split) for one in trials if (split := cases.read(one.case, one.got))]


def returned_by_part(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all([np.ndim(part) for part in one.got.value] == [2, 1, 2, 1] for one in failed)


def drawn_with_replacement(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """The training part is exactly the rows that were never drawn."""
    made = splits(failed)
    repeats = [len({*split.test}) < len(split.test) for _, split in made]
    return 2 * sum(repeats) > len(failed) and all(
        sorted([*split.train, *{*split.test}]) == list(range(len(case.X))) for case, split in made
    )


def parts_overlap(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    shared = [{*split.train} & {*split.test} - {-1} for _, split in splits(failed)]
    return 2 * sum(map(bool, shared)) > len(failed)


def rows_lost(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    short = [len(split.train) + len(split.test) < len(case.X) for case, split in splits(failed)]
    return 2 * sum(short) > len(failed)


def never_shuffled(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    made = splits([*failed, *passed])
    is_noticed = any(one.case.data.get("shows") == "shuffling" for one in failed)
    return is_noticed and all(cases.is_in_order(split) for _, split in made)


def zero_is_no_seed(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    case, got, _ = failed[0]
    return (
        case.situation == "train_test_split.seed-zero" and len({*chosen_rows(case, got)[:2]}) == 2
    )
