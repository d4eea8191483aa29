"""One failed requirement, as a report tells it."""

from conformance.record import Failure, RequirementResult
from conformance.render.document import Block, Code, Facts, Folded, Heading, Paragraph
from conformance.render.values import shown

# Entries shown per axis. The snippet and the JSON record have them all.
MOST, MOST_WHEN_BRIEF = 40, 6


def failure_blocks(
    result: RequirementResult, *, brief: bool = False, with_snippet: bool = True
) -> list[Block]:
    """Return the requirement, the smallest input, what was seen and expected, and the replay."""
    failure = result.failure
    assert failure is not None
    blocks: list[Block] = [
        Heading(f"{result.id}: {result.text}", 3, anchor=result.id),
        Paragraph(failure.message, "bad"),
        Facts(_evidence(failure, MOST_WHEN_BRIEF if brief else MOST), fixed_width=True),
    ]
    if with_snippet and failure.snippet:
        blocks.append(Folded("To reproduce it", [Code(failure.snippet)]))
    return blocks


def _evidence(failure: Failure, most: int) -> list[tuple[str, str]]:
    facts = [("input", f"the smallest found, from case {failure.case}")]
    facts += [
        (name, shown(value, most)) for name, value in (failure.params | failure.inputs).items()
    ]
    # Two values that differ must not look the same.
    digits = 6 if shown(failure.observed, most) != shown(failure.expected, most) else 17
    for name, value in (("observed", failure.observed), ("expected", failure.expected)):
        if value is not None:
            facts.append((name, shown(value, max(most, 12), digits)))
    if failure.error is not None:
        facts.append(("error", f"{failure.error:.3g}"))
    if failure.tolerance is not None:
        facts.append(("tolerance", f"{failure.tolerance:.3g} ({failure.tolerance_reason})"))
    return facts
