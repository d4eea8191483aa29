"""The entropy of a set of labels, in bits."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Trial
from conformance.specs.trees import _impurity as shared

spec = shared.impurity_spec("entropy", "Entropy", "−Σ pₖ log₂ pₖ", library=("scipy.stats.entropy",))
shared.add_nats(spec)

SUM = "(p * surprise).sum(axis=-1)"
shared.add_faults(
    spec,
    [
        ("sign", "The minus sign is missing, so the entropy is negative.", {SUM: f"-{SUM}"}),
        ("base-ten", "Logarithms are to base 10, not 2.", {shared.LOGARITHM: "np.log10("}),
        (
            "base-is-class-count",
            "The entropy is divided by log₂ of the number of classes, which is right only for two.",
            {SUM: f"{SUM} / np.log2(max(len(p), 2))"},
        ),
        (
            "logarithms-not-weighted",
            "The logarithms are added up without being multiplied by the shares.",
            {SUM: "surprise.sum()"},
        ),
        (
            "terms-averaged",
            "The classes' terms are averaged, where they should be added.",
            {SUM: "(p * surprise).mean()"},
        ),
        (
            "term-per-label",
            "A term is added for every label, where there should be one per class.",
            {
                "entropy_of_shares(class_shares(labels))": "sum(-len(labels) * p**2 * np.log2(p) for p in class_shares(labels))"
            },
        ),
        ("gini-index", "This is the Gini index, not the entropy.", {SUM: "gini_of_shares(p)"}),
        *shared.SHARE_FAULTS,
    ],
)


@spec.symptom(
    "logarithm-of-zero",
    "The result is NaN when a class does not occur, as when 0 · log₂ 0 is computed: leave out shares of 0.",
)
def logarithm_of_zero(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return all(
        not np.bincount(case.labels).all() and np.isnan(got.answer.values["value"])
        for case, got, _ in failed
    )
