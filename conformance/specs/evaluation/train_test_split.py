"""A train/test split: any partition of the right size, drawn fairly, is right."""

from collections.abc import Callable
from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Random,
    Spec,
    Twin,
    function,
    generated,
    holds,
    twists,
    worst,
)
from conformance.kit.observations import RANDOM_STATE
from conformance.specs.evaluation import _splits as cases
from conformance.specs.evaluation._split_faults import add_faults
from conformance.specs.evaluation._splits import chosen_rows

TEST_SIZE = Parameter("test_size", ("test_ratio", "test_fraction", "test_frac", "test_share"))


def is_well_posed(case: Case) -> bool:
    """The statistical requirements hold only at the sizes drawn, so those are not shrunk."""
    n, size, wanted = len(case.X), case.params["test_size"], cases.exact_size(case)
    least = {"shuffling": 64, "seed": 48, "fairness": 8}.get(case.data.get("shows", ""), 2)
    is_ambiguous = wanted % 1 == 0.5 or (abs(wanted - round(wanted)) < 1e-6 and size * 8 % 1 != 0)
    strata = case.params["stratify"]
    divides = strata is None or not (np.bincount(strata) * size % 1).any()
    # A row is recognised by its values, so equal rows must have equal targets.
    if (case.y[cases.row_numbers(case.X, case.X)] != case.y).any():
        return False
    return n >= least and 1 <= wanted <= n - 1 and not is_ambiguous and divides


spec = Spec(
    id="train_test_split",
    title="Train/test split",
    topic="Evaluation",
    reference="reference.evaluation.train_test_split:train_test_split",
    twin=Twin("sklearn.model_selection:train_test_split"),
    interface=function(
        "X",
        "y",
        parameters=(
            TEST_SIZE,
            RANDOM_STATE,
            Parameter("shuffle", optional=True),
            Parameter("stratify", optional=True),
        ),
        holds="plain",
    ),
    cases=[
        generated(cases.even, 3, test_size=[0.25, 0.5, 0.125], shuffle=[True]),
        generated(partial(cases.uneven, last_digit=1), 2, test_size=[0.2, 0.7], shuffle=[True]),
        generated(partial(cases.uneven, last_digit=3), 2, test_size=[0.3, 0.4], shuffle=[True]),
        generated(cases.even, 2, test_size=[5, 9], shuffle=[True]),
        generated(cases.long, 1, shuffle=[True]),
        generated(cases.same_seed, 1, shuffle=[True]),
        generated(cases.many_seeds, 1, shuffle=[True]),
        generated(cases.unshuffled, 2, test_size=[0.25, 0.125]),
        generated(cases.stratified, 3, shuffle=[True]),
    ],
    axes={"stratify": "n"},
    domain=is_well_posed,
    library=[
        f"sklearn.model_selection.{name}"
        for name in ("train_test_split", "ShuffleSplit", "StratifiedShuffleSplit")
    ],
)


@spec.requirement("train_test_split.parts")
def parts(case: Case, got: Outputs, want: Expected) -> Finding:
    """It returns X_train, X_test, y_train and y_test, in that order."""
    message = "The result is not two matrices of rows followed by two vectors of targets."
    return holds(cases.read(case, got), message, got.value)


@spec.requirement("train_test_split.partition")
def partition(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every row is in exactly one of the two parts."""
    if not (split := cases.read(case, got)):
        return None
    used, given = np.sort(np.r_[split.train, split.test]), cases.row_numbers(case.X, case.X)
    message = "Rows are lost, repeated or changed. These are their numbers; -1 is no row of X."
    return holds(np.array_equal(used, np.sort(given)), message, used, np.sort(given))


@spec.requirement(
    "train_test_split.pairs",
    alone="The targets do not stay with their rows: X and y need one shuffle.",
)
def pairs(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every row keeps its own target."""
    split = cases.read(case, got)
    if not split or -1 in split.train or -1 in split.test:
        return None
    return worst(
        *(
            holds(np.array_equal(y, case.y[rows]), "A row has another's target.", y, case.y[rows])
            for rows, y in ((split.train, split.y_train), (split.test, split.y_test))
        )
    )


@spec.requirement("train_test_split.size")
def size(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The test part has test_size of the rows, rounded to a whole number."""
    if not (split := cases.read(case, got)):
        return None
    made, wanted = len(split.test), want.ref.count_test_rows(len(case.X), case.params["test_size"])
    is_right = made == wanted or (
        want.follows("rounded-either-way") and abs(made - cases.exact_size(case)) < 1
    )
    return holds(is_right, f"The test part has {made} rows, not {wanted}.", made, wanted)


@spec.requirement(
    "train_test_split.shuffled",
    alone="The test rows are no fair draw: take them from a random permutation of all the rows.",
)
def shuffled(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The test rows are drawn at random, and every row can fall in either part.

    A fair split is one block, or evenly spaced, under 1e-11 of the time. It keeps a row on
    one side for every seed 2.4e-7 of the time.
    """
    chosen = chosen_rows(case, got) if case.data.get("shows") in ("shuffling", "fairness") else []
    if not chosen or not 1 < len(chosen[0]) < len(case.X) - 1:
        return None
    if case.shows == "shuffling":
        rows = sorted(chosen[0])
        gaps = np.diff(rows, append=rows[0] + len(case.X))
        is_regular = np.unique(gaps, return_counts=True)[1].max() >= len(gaps) - 1
        return holds(not is_regular, "The test rows are one block, or evenly spaced.", rows)
    stuck = [row for row in range(len(case.X)) if len({row in rows for rows in chosen}) == 1]
    # If no row ever moves, it is the seed that has no effect.
    is_fair = len(stuck) in (0, len(case.X))
    return holds(is_fair, f"Rows {stuck} are in the same part for every seed.", stuck, [])


@spec.requirement("train_test_split.seed", alone="random_state is not what decides the split.")
def seed(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The same random_state gives the same split, and another gives another.

    Two fair splits agree by chance 1.5e-11 of the time.
    """
    if case.data.get("shows") != "seed" or not (chosen := chosen_rows(case, got)):
        return None
    return worst(
        holds(chosen[0] == chosen[1], "The same random_state gives two different splits."),
        holds(chosen[0] not in chosen[2:], "Two values of random_state give the same split."),
    )


@spec.requirement(
    "train_test_split.in-order", alone="shuffle=False does not keep the rows in order."
)
def in_order(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With shuffle=False the rows stay in order, and the test part is one end of them."""
    if case.params["shuffle"] or not (split := cases.read(case, got)):
        return None
    order = np.r_[split.train, split.test]
    return holds(
        cases.is_in_order(split), "The rows are not in their order.", order, np.sort(order)
    )


@spec.requirement(
    "train_test_split.stratified", alone="stratify does not keep the classes' shares in the parts."
)
def stratified(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With stratify, the test part holds each class in proportion."""
    strata = case.params["stratify"]
    if strata is None or not (split := cases.read(case, got)):
        return None
    sizes = np.bincount(strata)
    counts = np.bincount(strata[split.test], minlength=len(sizes))
    due = sizes * len(split.test) / len(strata)
    message = "The classes' counts in the test part are out of proportion."
    return holds((np.abs(counts - due) < 1).all(), message, counts, due)


def leaves_a_part_empty(case: Case, got: Outputs) -> bool:
    split = cases.read(case, got)
    return split is None or 0 in (len(split.train), len(split.test))


spec.capability(
    "count",
    "test_size as a number of rows",
    lambda case: isinstance(case.params["test_size"], int),
    leaves_a_part_empty,
)
spec.capability(
    "stratify", "stratify as an array of labels", lambda case: case.params["stratify"] is not None
)

QUARTER: Data = {"test_size": [0.25], "shuffle": [True]}
EVEN = [generated(cases.even, 1, **QUARTER)]
spec.twist(twists.ONE_FEATURE, count=1, of=EVEN)
spec.twist(twists.integers(scale=1000), count=1, of=EVEN)
AWKWARD: list[tuple[str, str, Callable[[Random], Case | Data]]] = [
    ("duplicate-rows", "Repeated rows are all kept.", cases.repeated_rows),
    (
        "real-targets",
        "Targets that are not whole numbers are kept as they are.",
        cases.real_targets,
    ),
    ("one-test-row", "It is right when the test part is one row.", partial(cases.table, n=4)),
    ("seed-zero", "random_state=0 is a seed like any other.", cases.seed_zero),
]
for name, text, make in AWKWARD:
    spec.situation(f"train_test_split.{name}", "edge", text, generated(make, 1, **QUARTER))
spec.twist(twists.huge_offset(), twists.tiny_scale(), count=1, of=EVEN)

spec.convention("rounded-up", "The test size is rounded up.", axis="rounding", default=True)
for id, text, rounder in [
    ("rounded-down", "The test size is rounded down.", "math.floor("),
    ("rounded-to-nearest", "The test size is rounded to the nearest count.", "round("),
]:
    spec.convention(id, text, axis="rounding", edits={"math.ceil(": rounder})
spec.convention(
    "rounded-either-way",
    "The test size is rounded now up and now down, as by a cut at a percentile. The number found "
    "is the share of the splits that round up.",
    axis="rounding",
    estimate=cases.share_rounded_up,
)

add_faults(spec)
