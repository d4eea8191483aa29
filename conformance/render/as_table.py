"""Plain text, for a terminal."""

import sys
import textwrap

from conformance.render.document import (
    Banner,
    Block,
    Code,
    Document,
    Facts,
    Heading,
    Items,
    Marked,
    Paragraph,
    Table,
    text_of,
)
from conformance.render.escape import one_line, visible

STYLES = {"good": "32", "bad": "1;31", "unsure": "33", "quiet": "2", "bold": "1"}
WIDEST, NARROWEST_COLUMN, LONGEST_NAME = 110, 40, 32
GAP = "  "


def write(document: Document, colour: bool = False, width: int | None = None) -> str:
    """Return the document as text, with any verdict before the title.

    Without a width no sentence is broken, so that a log can be searched for it.
    """
    page = _Page(colour, min(width, WIDEST) if width else sys.maxsize)
    blocks = document.unfolded()
    lines = [page.paint(one_line(document.title), "bold")]
    if blocks and isinstance(banner := blocks[0], Banner):
        lines = [f"{page.paint(one_line(banner.word), banner.tone)}: {lines[0]}"]
    previous = None
    for block in blocks:
        is_attached = isinstance(previous, Heading) or (
            isinstance(previous, Paragraph) and isinstance(block, Facts | Code)
        )
        if not is_attached and not isinstance(block, Banner):
            lines.append("")
        lines += page.lines(block)
        previous = block
    return "".join(f"{line.rstrip()}\n" for line in lines)


class _Page:
    def __init__(self, colour: bool, width: int) -> None:
        self.colour, self.width = colour, width

    def paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{STYLES[style]}m{text}\x1b[0m" if self.colour and style else text

    def wrap(self, text: str, first: str = "", indent: int = 0) -> list[str]:
        """Return the text after `first`, with later lines indented."""
        width = max(self.width - indent, NARROWEST_COLUMN)
        parts = textwrap.wrap(one_line(text), width, break_long_words=False, break_on_hyphens=False)
        return _hang(parts, first, indent)

    def lines(self, block: Block) -> list[str]:
        match block:
            case Banner(text=text):
                return self.wrap(text)
            case Heading(text=text):
                return [self.paint(line, "bold") for line in self.wrap(text)]
            case Paragraph(text=text, tone=tone):
                return [self.paint(line, tone) for line in self.wrap(text, GAP, len(GAP))]
            case Items(items=items):
                return [line for item in items for line in self.wrap(item, "  - ", 4)]
            case Code(text=text):
                return [f"    {line}" for line in visible(text).strip("\n").split("\n")]
            case Facts():
                return self._facts(block)
        assert isinstance(block, Table)
        return self._table(block)

    def _facts(self, facts: Facts) -> list[str]:
        width = min(max((len(name) for name, _ in facts.pairs), default=0), LONGEST_NAME)
        lines = []
        for name, value in facts.pairs:
            first, indent = f"{GAP}{one_line(name):{width}}{GAP}", width + 2 * len(GAP)
            if facts.fixed_width and "\n" in value:
                lines += _hang(visible(value).split("\n"), first, indent)
            else:
                lines += self.wrap(value, first, indent)
        return lines

    def _table(self, table: Table) -> list[str]:
        header = [Marked(name, "quiet") for name in table.headers]
        rows = [header, *table.rows]
        texts = [[one_line(text_of(cell)) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        lines = [self.paint(_groups(table, widths), "quiet")] if table.groups else []
        for row, text in zip(rows, texts, strict=True):
            cells = [
                self.paint(
                    (text[i].rjust if table.is_figure(i) else text[i].ljust)(widths[i]),
                    cell.tone if isinstance(cell, Marked) else None,
                )
                for i, cell in enumerate(row)
            ]
            start = sum(widths[:-1]) + len(GAP) * (len(widths) - 1)
            if len(text[-1]) > max(self.width - start, NARROWEST_COLUMN):
                lines += self.wrap(text[-1], GAP.join([*cells[:-1], ""]), start)
            else:
                lines.append(GAP.join(cells))
        return lines


def _groups(table: Table, widths: list[int]) -> str:
    """Return the line of group headings, widening the columns that are too narrow for theirs."""
    column = table.ungrouped()
    parts = [" " * width for width in widths[:column]]
    for name, span in table.groups:
        room = sum(widths[column : column + span]) + len(GAP) * (span - 1)
        widths[column] += max(len(name) - room, 0)
        parts.append(one_line(name).rjust(room))
        column += span
    return GAP.join(parts)


def _hang(parts: list[str], first: str, indent: int) -> list[str]:
    head, *rest = parts or [""]
    return [first + head, *(" " * indent + part for part in rest)]
