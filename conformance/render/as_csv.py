"""Comma-separated values that are safe to open in a spreadsheet."""

import csv
import io

from conformance.render.document import Cell, Table
from conformance.render.escape import spreadsheet_text


def write(table: Table) -> str:
    """Return the table as CSV. Numbers stay numbers, and text never becomes a formula."""
    text = io.StringIO()
    rows = [table.full_headers(), *table.rows]
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(cell: Cell) -> str | float | None:
    return cell if isinstance(cell, int | float | None) else spreadsheet_text(str(cell))
