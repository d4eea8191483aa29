"""The part of a report that is about the user's own table."""

from conformance.record import DataResult
from conformance.render.document import Block, Cell, Heading, Items, Paragraph
from conformance.render.values import shown, three_way_table

ROWS = "Rows are compared directly, so they may differ where more than one answer is right."


def data_blocks(data: DataResult, twin: str | None, brief: bool) -> list[Block]:
    """Return what was fitted, the three-way agreement, and the reasons to expect less of it."""
    label = f", labelled by {data.label!r}" if data.label else ""
    if data.classes:
        label += f" ({', '.join(f'{name}: {count}' for name, count in data.classes.items())})"
    queried = f" and {data.rows_queried} others queried" if data.rows_queried else ""
    fits = [", ".join(f"{name}={shown(x, 6)}" for name, x in fit.items()) for fit in data.fits]
    account = f"{data.rows} rows and {len(data.features)} features{label}."
    if fits:
        account += f" {data.rows_fitted} rows were fitted{queried}"
        account += f", with {'; '.join(fits)}." if any(fits) else "."
    blocks: list[Block] = [
        Heading(f"Agreement on {data.file}"),
        Paragraph(account),
    ]
    if data.measures:
        starts: list[list[Cell]] = [[one.id, one.unit] for one in data.measures]
        blocks.append(three_way_table(["measure", "over"], starts, data.measures, twin, brief))
    notes = [*data.notes, *([ROWS] if any(one.unit == "rows" for one in data.measures) else [])]
    return blocks + ([Items(notes)] if notes else [])
