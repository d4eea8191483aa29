"""The mistakes that people make in random projections."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Case, Outputs, Spec, Trial
from conformance.specs.projection._random_matrix import entries, matrix


def add_faults(spec: Spec) -> None:
    for id, hint, variance in [
        ("not-scaled", "The entries have variance 1, so lengths grow by √k: divide by √k.", "1"),
        (
            "variance-as-deviation",
            "The entries are scaled by 1/k, but that is their variance: the factor is 1/√k.",
            "1 / k**2",
        ),
        (
            "scaled-by-features",
            "The entries are divided by the root of the number of features, not of components.",
            "1 / d",
        ),
        ("scale-inverted", "The entries are multiplied by √k, not divided by it.", "k"),
        (
            "scaled-by-one-less",
            "The entries have variance 1 / (k − 1), not 1/k.",
            "1 / max(k - 1, 1)",
        ),
    ]:
        spec.fault(
            id, hint, {"return 1 / k": f"return {variance}"}, caught_by="random_projection.scale"
        )
    spec.symptom(
        "drawn-at-each-call",
        "transform does not use the matrix from fit: it draws a new one at each call.",
    )(drawn_at_each_call)
    spec.symptom(
        "no-negative-entries",
        "No entry is negative, as from rand in place of randn: they need mean 0.",
    )(no_negative_entries)
    spec.symptom(
        "zeros-not-made-up-for",
        "The entries are 0 or ±1/√k, but if only a share s are not 0, they must be ±1/√(sk).",
    )(zeros_not_made_up_for)


def drawn_at_each_call(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """The new points have the right lengths, but no likeness to the matrix's images of them."""

    def is_unrelated(case: Case, got: Outputs) -> bool:
        expected = case.X_new @ matrix(got).T
        lengths = np.linalg.norm(got.projected), np.linalg.norm(expected)
        cosine = (got.projected * expected).sum() / np.prod(lengths)
        is_as_long = 0.5 < lengths[0] / lengths[1] < 2
        return bool(is_as_long and abs(cosine) < 0.6 and not got.origin.any())

    large = [one for one in failed if one.case.params["n_components"] >= 20]
    return len(large) > 1 and all(is_unrelated(one.case, one.got) for one in large)


def no_negative_entries(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return not passed and all(
        entries(one.got).min() >= 0 < entries(one.got).max() for one in failed
    )


def zeros_not_made_up_for(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    sizes = np.concatenate(
        [entries(got) ** 2 * case.params["n_components"] for case, got, _ in (*failed, *passed)]
    )
    return set(sizes.round(3)) == {0, 1}
