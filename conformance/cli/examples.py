"""`conformance examples`."""

from html import escape

import click

from conformance.cli.output import Output, Progress, output_options
from conformance.render import Report
from conformance.render.document import (
    Block,
    Cell,
    Document,
    Drawing,
    Heading,
    Paragraph,
    Suite,
    Table,
    TestCase,
)
lazy from conformance.lectures.examples import worked_examples
lazy from conformance.lectures.figures import FIGURES, picture


@click.command("examples")
@output_options
def command(output: Output) -> int:
    """Work out the lectures' examples. With --format html, redraw their figures too."""
    examples = worked_examples()
    data = [
        {
            "id": one.id,
            "printed": float(one.printed_text) if one.printed_text else None,
            "exact": one.exact,
            "computed": one.computed,
            "note": one.note,
        }
        for one in examples
    ]
    rows: list[list[Cell]] = [
        [one.id, one.printed_text, f"{one.exact:.10f}", f"{one.computed:.10f}", one.note]
        for one in examples
    ]
    table = Table(["example", "printed", "exact", "computed", "note"], rows)
    title = "The lectures' worked examples"
    document = Document(title, [table, *(_figures() if output.format == "html" else [])])
    outcomes = [TestCase(one.id, "passed" if one.is_right else "failure") for one in examples]
    output.write(Report(data, document, table, [Suite(title, outcomes)]))
    return 0 if all(one.is_right for one in examples) else 1


def _figures() -> list[Block]:
    blocks: list[Block] = []
    with Progress() as progress:
        for done, (title, (draw, _)) in enumerate(FIGURES.items()):
            progress(title, done, len(FIGURES))
            image = f'<img src="{picture(title)}" alt="{escape(title)}" style="max-width: 100%">'
            blocks += [Heading(title), Paragraph(draw.__doc__ or ""), Drawing(image)]
    return blocks
