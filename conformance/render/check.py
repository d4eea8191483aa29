"""The report of one check."""

from conformance.record import Agreement, Record, RequirementResult
from conformance.render import Report
from conformance.render.document import (
    Banner,
    Block,
    Cell,
    Code,
    Document,
    Facts,
    Folded,
    Heading,
    Items,
    Marked,
    Paragraph,
    Table,
)
from conformance.render.failures import failure_blocks
from conformance.render.values import TONES, agreement_cells, agreement_numbers, marked

PAIRS = ("candidate_vs_reference", "candidate_vs_twin", "reference_vs_twin")
# The terminal gives the evidence for this many failures, and one line for each of the rest.
FAILURES_IN_FULL = 2


def check_report(record: Record) -> Report:
    """Return the record, ready for any format."""
    from conformance.render.outcomes import check_suite

    brief = check_document(record, brief=True)
    return Report(record, check_document(record), check_sheet(record), [check_suite(record)], brief)


def check_document(record: Record, *, brief: bool = False) -> Document:
    """Return the report, with the verdict first. `brief` suits a terminal."""
    blocks = [Banner(record.verdict, record.summary, TONES[record.verdict]), *findings(record)]
    if record.requirements:
        blocks += [Heading("Requirements"), three_way(record, brief)]
    blocks += _requirement_notes(record) + _failures(record, brief)
    if record.output.strip() and (not brief or record.verdict == "error"):
        blocks.append(Folded("The end of what the candidate printed", [Code(record.output)]))
    if not brief and record.requirements:
        statements = Facts([(one.id, one.text) for one in record.requirements])
        run = {"level": record.level, "seed": record.seed, **record.versions}
        blocks += [Heading("About this check"), Folded("What each requirement says", [statements])]
        blocks += [Paragraph(", ".join(f"{name} {value}" for name, value in run.items()), "quiet")]
    return Document(
        f"{record.target} as {record.method}" if record.method else record.target, blocks
    )


def findings(record: Record) -> list[Block]:
    """Return the diagnoses, conventions, guesses and notes."""
    blocks: list[Block] = []
    if record.diagnoses:
        title = "The mistake" if len(record.diagnoses) == 1 else "The mistakes"
        blocks += [Heading(title), Items([f"{one.message} ({one.id})" for one in record.diagnoses])]
    if record.conventions:
        texts = [(id, record.convention_texts.get(id, "")) for id in record.conventions]
        blocks += [Heading("Conventions followed"), Facts(texts)]
    if record.guesses:
        guesses = [
            f"{one.subject}={one.value} ({'confirmed' if one.confirmed else 'not confirmed'}"
            + (f": {one.evidence})" if one.evidence else ")")
            for one in record.guesses
        ]
        blocks += [Heading("Guesses, which --guess SUBJECT=VALUE replaces"), Items(guesses)]
    if record.adapter_source:
        title = "An adapter to edit, save and give as --adapter FILE.py:adapt"
        blocks.append(Folded(title, [Code(record.adapter_source)]))
    if record.notes:
        blocks += [Heading("Notes"), Items(record.notes)]
    return blocks


def three_way(record: Record, brief: bool = False) -> Table:
    """Return each requirement with the share of cases that agree and the largest error."""
    twin = twin_name(record.twin)
    names = ["candidate vs reference", f"candidate vs {twin}", f"reference vs {twin}"]
    if brief:
        names = ["vs reference", f"vs {twin}", f"ref. vs {twin}"]
    names = names if record.twin else names[:1]
    rows: list[list[Cell]] = []
    for one in record.requirements:
        status = Marked("n/a", "quiet") if brief and one.status == "not-applicable" else None
        row: list[Cell] = [Marked(one.id, link=f"#{one.id}" if one.failure else ""), one.level]
        row.append(status or marked(one.status))
        for agreement in _agreements(one)[: len(names)]:
            row += agreement_cells(agreement, brief)
        rows.append(row)
    headers = ["requirement", "level", "status", *["agree", "max error"] * len(names)]
    return Table(headers, rows, figures_from=3, groups=[(name, 2) for name in names])


def twin_name(twin: str | None) -> str:
    is_scikit_learn = twin and twin.startswith(("sklearn.", "conformance.twins."))
    return "sklearn" if is_scikit_learn else "twin"


def check_sheet(record: Record) -> Table:
    """Return a row per requirement, or one row that says why none was judged."""
    figures = [f"{pair}_{name}" for pair in PAIRS for name in ("cases", "share", "largest_error")]
    headers = ["method", "target", "verdict", "requirement", "level", "status", "cases", *figures]
    start: list[Cell] = [record.method, record.target, record.verdict]
    diagnosis = " ".join(one.message for one in record.diagnoses)
    rows = [
        [*start, one.id, one.level, one.status, one.cases]
        + [number for agreement in _agreements(one) for number in agreement_numbers(agreement)]
        + ([one.failure.message, diagnosis] if one.failure else [one.note, ""])
        for one in record.requirements
    ]
    unjudged = [*start, *[None] * (len(headers) - len(start)), record.summary, ""]
    return Table([*headers, "message", "diagnosis"], rows or [unjudged])


def _agreements(result: RequirementResult) -> list[Agreement | None]:
    return [getattr(result, pair) for pair in PAIRS]


def _requirement_notes(record: Record) -> list[Block]:
    ids: dict[str, list[str]] = {}
    for one in record.requirements:
        if one.note:
            ids.setdefault(one.note, []).append(one.id)
    return [Items([f"{', '.join(names)}: {note}" for note, names in ids.items()])] if ids else []


def _failures(record: Record, brief: bool) -> list[Block]:
    failed = [one for one in record.requirements if one.failure]
    blocks: list[Block] = [Heading("Failures, each on the smallest input found")] if failed else []
    in_full = failed[:FAILURES_IN_FULL] if brief else failed
    for one in in_full:
        blocks += failure_blocks(one, brief=brief, with_snippet=not brief or one is failed[0])
    if rest := [(one.id, one.failure.message) for one in failed[len(in_full) :] if one.failure]:
        blocks += [Heading("Further failures, which --format markdown gives in full"), Facts(rest)]
    return blocks
