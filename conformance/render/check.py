"""The report of one check."""

from conformance.record import PAIRS, Measure, Record, RequirementResult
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
from conformance.render.outcomes import check_suite
from conformance.render.user_data import data_blocks
from conformance.render.values import TONES, agreement_numbers, marked, three_way_table
lazy from conformance.render.drawing import drawing

UNJUDGED = ("blocked", "not-applicable")
# The terminal gives the evidence for this many failures, and one line for each of the rest.
FAILURES_IN_FULL = 2


def check_report(record: Record) -> Report:
    """Return the record, ready for any format."""
    brief = check_document(record, brief=True)
    return Report(record, check_document(record), check_sheet(record), [check_suite(record)], brief)


def check_document(record: Record, *, brief: bool = False) -> Document:
    """Return the report, with the verdict first. `brief` suits a terminal."""
    blocks = [Banner(record.verdict, record.summary, TONES[record.verdict]), *findings(record)]
    blocks += [] if brief else _pictures(record)
    if record.requirements:
        blocks += [Heading("Requirements"), three_way(record, brief)]
    blocks += _requirement_notes(record, brief) + _failures(record, brief)
    blocks += data_blocks(record.data, record.twin, brief) if record.data else []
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
    # The terminal names the requirements that were not judged in the notes below the table.
    results = [one for one in record.requirements if not brief or one.status not in UNJUDGED]
    starts: list[list[Cell]] = [
        [Marked(one.id, link=f"#{one.id}" if one.failure else ""), one.level, marked(one.status)]
        for one in results
    ]
    return three_way_table(["requirement", "level", "status"], starts, results, record.twin, brief)


def check_sheet(record: Record) -> Table:
    """Return a row per requirement, or one row that says why none was judged."""
    figures = [f"{pair}_{name}" for pair in PAIRS for name in ("cases", "share", "largest_error")]
    headers = ["method", "target", "verdict", "requirement", "level", "status", "cases", *figures]
    start: list[Cell] = [record.method, record.target, record.verdict]
    diagnosis = " ".join(one.message for one in record.diagnoses)
    rows: list[list[Cell]] = [
        [*start, one.id, one.level, one.status, one.cases, *_figures(one)]
        + ([one.failure.message, diagnosis] if one.failure else [one.note, ""])
        for one in record.requirements
    ]
    for one in record.data.measures if record.data else ():
        rows.append([*start, one.id, "data", None, None, *_figures(one), f"over {one.unit}", ""])
    unjudged = [*start, *[None] * (len(headers) - len(start)), record.summary, ""]
    return Table([*headers, "message", "diagnosis"], rows or [unjudged])


def _figures(result: RequirementResult | Measure) -> list[Cell]:
    return [number for pair in PAIRS for number in agreement_numbers(getattr(result, pair))]


def _pictures(record: Record) -> list[Block]:
    if not record.pictures:
        return []
    return [drawing(one, record.verdict == "deviates") for one in record.pictures]


def _requirement_notes(record: Record, brief: bool) -> list[Block]:
    ids: dict[str, list[str]] = {}
    for one in record.requirements:
        note = one.note or ("Not applicable." if brief and one.status in UNJUDGED else "")
        if note:
            ids.setdefault(note, []).append(one.id.removeprefix(f"{record.method}."))
    return [Items([f"{', '.join(names)}: {note}" for note, names in ids.items()])] if ids else []


def _failures(record: Record, brief: bool) -> list[Block]:
    failed = [one for one in record.requirements if one.failure]
    blocks: list[Block] = [Heading("Failures")] if failed and not brief else []
    in_full = failed[:FAILURES_IN_FULL] if brief else failed
    for one in in_full:
        blocks += failure_blocks(one, brief=brief, with_snippet=not brief or one is failed[0])
    if rest := [(one.id, one.failure.message) for one in failed[len(in_full) :] if one.failure]:
        blocks += [Heading("Further failures, which --format markdown gives in full"), Facts(rest)]
    return blocks
