"""Cases for methods whose only output is a partition, which a mistake often leaves unchanged."""

from collections.abc import Callable, Mapping

from conformance.kit import Case, Random, same_partition
from conformance.kit.case import CaseSource
from conformance.kit.variants import edited_module

TRIES = 100


def exposing(
    reference: str, edits: Mapping[str, str], make: Callable[[Random], Case]
) -> CaseSource:
    """Return one case, drawn again until the edits change the reference's partition of it."""
    module, _, symbol = reference.partition(":")

    def draw(rng: Random, number: int) -> Case:
        models = [getattr(edited_module(module, one), symbol) for one in ((), tuple(edits.items()))]
        for _ in range(TRIES):
            case = make(rng)
            right, wrong = (model(**case.params).fit(case.X).labels_ for model in models)
            if same_partition(wrong, right, "").outcome == "fail":
                break
        return case

    # The name is shown to students, so it does not say which mistake the case was drawn for.
    return CaseSource("close-call", draw, 1)
