"""Signs of mistakes that many methods can have."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Spec, Trial

# Fewer failures than this could show a pattern by chance.
ENOUGH = 3


def may_be_rounded(spec: Spec) -> None:
    """Name a function whose `value` is right but for being rounded."""

    @spec.symptom(
        "rounded", "The result is rounded to a few decimals. Return it as it is.", any_reading=True
    )
    def rounded(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        got = np.concatenate([np.ravel(one.got.value) for one in failed])
        want = np.concatenate([np.ravel(one.want.value) for one in failed])
        return len(np.unique(got)) >= ENOUGH and any(
            np.allclose(got, got.round(places), rtol=2e-7, atol=0)
            and np.abs(got - want).max() <= 0.501 * 10.0**-places
            for places in range(1, 7)
        )


def may_fail_beyond_two_classes(spec: Spec, advice: str) -> None:
    """Name a candidate that takes a third class, and goes wrong only then."""
    [multiclass] = (one for one in spec.capabilities if one.id == "multiclass")

    @spec.symptom("right-for-two-classes", f"It is right for two classes, but not more: {advice}")
    def right_for_two(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
        are_many = [multiclass.applies(one.case) for one in passed]
        return (
            all(multiclass.applies(case) and not case.situation for case, _, _ in failed)
            and len(failed) >= max(ENOUGH, sum(are_many))
            and are_many.count(False) >= ENOUGH
        )
