"""What the specs of entropy, the Gini index and information gain share."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Twin,
    close,
    data,
    example,
    function,
    generated,
    rounding,
)
from conformance.specs._symptoms import may_be_rounded, may_fail_beyond_two_classes
from reference.arrays import Array
from reference.trees import impurity

SHARES = "counts / counts.sum()"
COUNTS = 'np.unique(as_labels(labels, "labels"), return_counts=True)[1]'
LOGARITHM = "np.log2("

BY_POSITION = (
    "With K classes present it counts the labels 0 to K − 1, and so misses any others.",
    {
        COUNTS: "np.array([np.sum(labels == k) for k in range(len(set(labels)))])",
        SHARES: "counts / len(labels)",
    },
)

# Mistakes in working out the classes' shares, as (id, hint, edits).
SHARE_FAULTS = [
    (
        "counts-not-shares",
        "The classes' counts are used as they are, not divided by the number of labels.",
        {SHARES: "counts * 1.0"},
    ),
    (
        "divides-by-classes",
        "The counts are divided by the number of classes, not by the number of labels.",
        {SHARES: "counts / len(counts)"},
    ),
    (
        "divides-by-n-minus-one",
        "The counts are divided by n − 1, so the shares add up to more than 1.",
        {SHARES: "counts / max(counts.sum() - 1, 1)"},
    ),
    (
        "smoothed-counts",
        "1 is added to each class's count, so the shares are not the observed ones.",
        {SHARES: "(counts + 1) / (counts + 1).sum()"},
    ),
    (
        "lone-labels-skipped",
        "A class with exactly one member is left out of the sum.",
        {SHARES: "counts[counts > 1] / counts.sum()"},
    ),
    (
        "equal-counts-merged",
        "Classes of equal size are counted once, as when the counts are kept in a set.",
        {SHARES: "np.unique(counts) / counts.sum()"},
    ),
    (
        "labels-binned",
        "The labels are counted in ten bins, as by np.histogram, so that classes may share one.",
        {COUNTS: "np.histogram(labels)[0]"},
    ),
    (
        "runs-counted",
        "Each run of equal labels counts as a class, as when itertools.groupby is given unsorted labels.",
        {COUNTS: "np.diff(np.flatnonzero(np.r_[1, np.diff(labels), 1]))"},
    ),
    (
        "last-class-skipped",
        "The last class is left out of the sum.",
        {SHARES: "counts[:-1] / counts.sum()"},
    ),
    (
        "first-class-skipped",
        "The first class is left out of the sum.",
        {SHARES: "counts[1:] / counts.sum()"},
    ),
    (
        "only-two-classes-counted",
        "Only the first two classes enter the sum.",
        {SHARES: "counts[:2] / counts.sum()"},
    ),
]


def with_counts(*counts: int) -> Array:
    """Return labels 0, 1, … that occur this often."""
    return np.repeat(np.arange(len(counts)), counts)


def mixed_labels(rng: Random, classes: data.Span, lone: bool = False) -> Array:
    """Draw shuffled labels with unequal counts, of which one is 1 if `lone`."""
    counts = rng.choice(np.arange(2, 15), data.between(rng, classes), replace=False)
    counts[rng.integers(len(counts))] **= not lone
    return rng.permutation(with_counts(*counts))


def recoded(labels: Array, first: int, step: int) -> Array:
    """Return first, first + step, … in place of 0, 1, …."""
    return first + step * labels


def add_value_requirement(spec: Spec, text: str, message: str) -> None:
    """Require the reference's value, to within what a tiny constant in each logarithm costs."""

    def value(case: Case, got: Outputs, want: Expected) -> Finding:
        terms = len(np.unique(case.data[spec.interface.inputs[0]]))
        # A constant ε in the logarithm moves p log₂ p by up to ε / ln 2.
        return close(got.value, want.value, message, rounding(terms / np.log(2)))

    value.__doc__ = text
    spec.requirement(f"{spec.id}.value")(value)
    may_be_rounded(spec)


def add_codings(spec: Spec, draw: Callable[[Random, int, int], Data]) -> None:
    """Add the situations of other labels, where draw(rng, first, step) makes such a case."""

    def coded(first: int, step: int) -> Callable[[Random], Data]:
        return lambda rng: draw(rng, first, step)

    spec.situation(
        f"{spec.id}.absent-classes",
        "edge",
        "It is right when some of the classes 0, 1, … do not occur, as in most nodes of a tree.",
        generated(coded(1, 1), 1),
        generated(coded(0, 2), 1),
    )
    spec.situation(
        f"{spec.id}.other-labels",
        "edge",
        "Negative labels are counted like any others, or refused.",
        generated(coded(-1, 2), 1),
        generated(coded(-3, 1), 1),
        may_refuse=True,
    )
    spec.situation(
        f"{spec.id}.huge-labels",
        "stress",
        "Labels that single precision cannot tell apart are kept apart, or refused.",
        generated(coded(2**24, 1), 1),
        may_refuse=True,
    )


def add_nats(spec: Spec) -> None:
    """Recognise the natural logarithm, which the lectures do not use."""
    spec.convention("bits", "Logarithms are to base 2.", axis="unit", default=True)
    spec.convention(
        "nats",
        "Logarithms are natural, so the result is in nats where the lectures use bits.",
        axis="unit",
        accepted=False,
        edits={LOGARITHM: "np.log("},
    )


def add_faults(spec: Spec, faults: Sequence[tuple[str, str, dict[str, str]]]) -> None:
    for id, hint, edits in faults:
        spec.fault(id, hint, edits, caught_by=f"{spec.id}.value")


def impurity_spec(id: str, title: str, formula: str, library: Sequence[str]) -> Spec:
    """Return the spec of an impurity f(labels), as yet without conventions or faults."""

    def draw(rng: Random, classes: data.Span, lone: bool = False) -> Data:
        return {"labels": mixed_labels(rng, classes, lone)}

    def counted(*counts: int) -> Callable[[], Data]:
        return lambda: {"labels": with_counts(*counts)}

    spec = Spec(
        id=id,
        title=title,
        topic="Decision trees",
        reference=f"reference.trees.impurity:{id}",
        twin=Twin(f"conformance.twins.impurity:{id}"),
        interface=function("labels", shape=""),
        cases=[
            example("14-against-6", counted(14, 6)),
            example("5-against-5", counted(5, 5)),
            example("1-against-5", counted(1, 5)),
            example("rare-class", counted(297, 3, 1)),
            generated(partial(draw, classes=(2, 2)), 3),
            generated(partial(draw, classes=(3, 5)), 4),
            generated(partial(draw, classes=(3, 5), lone=True), 2),
            generated(partial(draw, classes=(11, 13)), 1),
        ],
        axes={"labels": "n"},
        library=library,
    )
    add_value_requirement(
        spec, f"It is {formula}, where pₖ is the share of class k.", f"It is not {formula}."
    )
    spec.situation(
        f"{id}.pure",
        "edge",
        "It is 0 for one class, and for one label.",
        example("one-class", counted(4)),
        example("one-label", counted(1)),
    )
    add_codings(
        spec, lambda rng, first, step: {"labels": recoded(mixed_labels(rng, (3, 3)), first, step)}
    )

    def sees_two_classes(case: Case, got: Outputs) -> bool:
        """It counts the ones, as code for labels 0 and 1 does, and takes the rest for zeros."""
        as_binary = getattr(impurity, id)(case.labels == 1)
        return close(got.value, as_binary, "", rounding(2)).outcome == "pass"

    spec.capability(
        "multiclass",
        "more than two classes",
        lambda case: len(set(case.labels.tolist())) > 2,
        sees_two_classes,
    )
    may_fail_beyond_two_classes(spec, "each class needs a term of its own.")
    spec.fault("assumes-consecutive-labels", *BY_POSITION, caught_by=f"{id}.absent-classes")
    return spec
