"""Reads a table as people save one: any usual separator, empty rows, a title above the header."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from conformance.errors import UsageError, unknown_name

MAX_MEGABYTES, MAX_ROWS = 20, 200_000
# The comma loses a tie, as it may be a decimal mark.
SEPARATORS = "\t;|,"
ROWS_SAMPLED = 200


class Row(NamedTuple):
    """A row that is not empty, with its line in the file. Cells have no space around them."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """A table whose rows are all as long as its header."""

    name: str
    header: Row
    rows: list[Row]
    # The rows above the header.
    title: list[Row]
    separator: str

    def column(self, name: str) -> int:
        """Return the position of a column, whatever its letter case and spacing."""
        names = self.header.cells
        found = [i for i, one in enumerate(names) if one == name]
        found = found or [i for i, one in enumerate(names) if folded(one) == folded(name)]
        if not found:
            raise unknown_name(f"column of {self.name}", name, filter(None, names))
        if len(found) > 1:
            raise UsageError(f"{self.name} has {len(found)} columns called {name!r}")
        return found[0]


def folded(text: str) -> str:
    """Return text without the differences that people do not mean.

    >>> folded(" Student_ID") == folded("student  id")
    True
    """
    return " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").split()).casefold()


def read_table(path: Path, is_header: Callable[[list[str]], bool] | None = None) -> Sheet:
    """Return the table under the first row that `is_header`, or else the first of full width."""
    rows, separator = _parse(path)
    if not rows:
        raise UsageError(f"{path.name} is empty")
    sample = rows[:ROWS_SAMPLED]
    usual = Counter(_filled(row.cells) for row in reversed(sample)).most_common(1)[0][0]
    headers = [i for i, row in enumerate(sample) if is_header and is_header(row.cells)]
    start = (headers or [i for i, row in enumerate(sample) if _filled(row.cells) >= usual])[0]
    header, body = rows[start], rows[start + 1 :]
    width = len(header.cells)
    for row in body:
        if len(row.cells) > width:
            raise UsageError(
                f"{path.name}, line {row.line} has {len(row.cells)} cells, but the header on "
                f"line {header.line} has {width}; a cell that holds the separator needs quotes"
            )
        row.cells.extend([""] * (width - len(row.cells)))
    return Sheet(path.name, header, body, rows[:start], separator)


def _parse(path: Path) -> tuple[list[Row], str]:
    text = _read_text(path)
    try:
        separator = max(SEPARATORS, key=lambda one: _regular_rows(text, one))
        separator = separator if _regular_rows(text, separator) else ","
        rows = list(islice(_split(text, separator), MAX_ROWS + 1))
    except csv.Error as error:
        raise UsageError(f"{path.name} is not a readable table: {error}") from None
    if len(rows) > MAX_ROWS:
        raise UsageError(f"{path.name} is over the limit of {MAX_ROWS:,} rows")
    # Excel can name the separator on a first line of its own.
    return rows[1:] if text[:4].lower() == "sep=" else rows, separator


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path.name} is over the limit of {MAX_MEGABYTES} MB")
    text = content.decode("utf-8-sig", errors="replace")
    if "\ufffd" in text or "\x00" in text:
        raise UsageError(f"{path.name} is not UTF-8 text; save it as 'CSV UTF-8'")
    return text


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(reader.line_num, cells)


def _regular_rows(text: str, separator: str) -> int:
    """Count the first rows that this separator splits into the same number of cells."""
    rows = islice(_split(text[: 2**16], separator), ROWS_SAMPLED)
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0)


def _filled(cells: Sequence[str]) -> int:
    """Count the cells that are not empty. The first always counts: row names have no header."""
    return 1 + sum(map(bool, cells[1:]))
