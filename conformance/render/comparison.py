"""The report of `conformance compare`."""

from conformance.record import Comparison
from conformance.render import Report
from conformance.render.document import (
    Block,
    Cell,
    Document,
    Heading,
    Items,
    Marked,
    Paragraph,
    Table,
)
from conformance.render.outcomes import check_suite
from conformance.render.values import agreement_cells, agreement_numbers, marked, twin_name

MEANING = (
    "Two agree on a case if their answers match, or if both are right under the same conventions. "
    "Correct candidates that follow different conventions may disagree."
)


def comparison_report(comparison: Comparison) -> Report:
    """Return the comparison, ready for any format."""
    records, names = comparison.records, _names(comparison)
    verdicts: list[list[Cell]] = [
        [f"{i}. {one.target}", marked(one.verdict), ", ".join(one.conventions)]
        for i, one in enumerate(records, start=1)
    ]
    reasons = [
        f"{one.target}: {' '.join(found.message for found in one.diagnoses) or one.summary}"
        for one in records
        if one.verdict != "conforms"
    ]
    blocks: list[Block] = [
        Table(["candidate", "verdict", "conventions"], verdicts),
        *([Items(reasons)] if reasons else []),
        Heading("Share of cases on which two agree"),
        _matrix(comparison, names),
        Paragraph(MEANING, "quiet"),
    ]
    document = Document(f"Comparison as {comparison.method}", blocks)
    return Report(comparison, document, _sheet(comparison, names), [*map(check_suite, records)])


def _names(comparison: Comparison) -> list[str]:
    """The twin may be a candidate too, so it goes by another name."""
    own = comparison.names[: len(comparison.records) + 1]
    return own + [twin_name(target) for target in comparison.names[len(own) :]]


def _matrix(comparison: Comparison, names: list[str]) -> Table:
    count = len(comparison.records)
    rows: list[list[Cell]] = []
    for i, (name, row) in enumerate(zip(names, comparison.matrix, strict=True)):
        cells = [agreement_cells(one)[0] for one in row]
        cells[i] = Marked("·", "quiet")
        rows.append([f"{i + 1}. {name}" if i < count else name, *cells])
    return Table(["", *map(str, range(1, count + 1)), *names[count:]], rows, figures_from=1)


def _sheet(comparison: Comparison, names: list[str]) -> Table:
    verdicts = [one.verdict for one in comparison.records] + ["", ""]
    rows: list[list[Cell]] = [
        [name, verdict, *(agreement_numbers(one)[1] for one in row)]
        for name, verdict, row in zip(names, verdicts, comparison.matrix, strict=False)
    ]
    return Table(["implementation", "verdict", *names], rows)
