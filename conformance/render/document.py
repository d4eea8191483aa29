"""What reports are made of. Every string here is plain text, which each format escapes."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Tone = Literal["good", "bad", "unsure", "quiet"]


class Marked(Struct):
    """Text in a colour, or that leads to another place."""

    text: str
    tone: Tone | None = None
    # A relative address or #anchor, used in HTML only.
    link: str = ""

    def __str__(self) -> str:
        return self.text


Cell = str | int | float | Marked | None


class Banner(Struct):
    """The verdict."""

    word: str
    text: str
    tone: Tone


class Heading(Struct):
    text: str
    level: Literal[2, 3] = 2
    anchor: str = ""


class Paragraph(Struct):
    text: str
    tone: Tone | None = None


class Items(Struct):
    """A list with bullets."""

    items: Sequence[str]


class Facts(Struct):
    """Names with their values. A value may have several lines."""

    pairs: Sequence[tuple[str, str]]
    fixed_width: bool = False


class Code(Struct):
    text: str


class Table(Struct):
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # The first of the columns that hold figures, and are set to the right.
    figures_from: int | None = None
    # Headings above the last columns, each with the number of columns that it spans.
    groups: Sequence[tuple[str, int]] = ()

    def is_figure(self, column: int) -> bool:
        return self.figures_from is not None and column >= self.figures_from

    def ungrouped(self) -> int:
        """Return the number of columns to the left of the groups."""
        return len(self.headers) - sum(span for _, span in self.groups)

    def full_headers(self) -> list[str]:
        """Return the headers as one row, for formats that cannot span columns."""
        above = [""] * self.ungrouped() + [name for name, span in self.groups for _ in range(span)]
        return [f"{a}: {b}" if a else b for a, b in zip(above, self.headers, strict=True)]


class Drawing(Struct):
    """Markup of our own making, such as SVG. Only HTML shows it, and does not escape it."""

    html: str


class Folded(Struct):
    """Blocks that HTML shows on request."""

    title: str
    blocks: Sequence[Block]


Block = Banner | Heading | Paragraph | Items | Facts | Code | Table | Drawing | Folded


class Document(Struct):
    title: str
    blocks: Sequence[Block]

    def unfolded(self) -> list[Block]:
        """Return the blocks for a format that has neither folds nor drawings."""
        blocks: list[Block] = []
        for block in self.blocks:
            if isinstance(block, Folded):
                blocks += [Paragraph(f"{block.title}:"), *Document("", block.blocks).unfolded()]
            elif not isinstance(block, Drawing):
                blocks.append(block)
        return blocks


class TestCase(Struct):
    """One test, as JUnit has it."""

    name: str
    kind: Literal["passed", "failure", "error", "skipped"]
    message: str = ""
    details: str = ""


class Suite(Struct):
    name: str
    outcomes: Sequence[TestCase]
    properties: Sequence[tuple[str, str]] = ()
    output: str = ""


def text_of(cell: Cell) -> str:
    return "" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)
