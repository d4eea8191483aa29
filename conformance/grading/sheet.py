"""A table of text in which single cells can be changed while every other byte stays."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from conformance.errors import UsageError
from conformance.tables import MAX_MEGABYTES, ROWS_SAMPLED, SEPARATORS

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    """The cells of a row, and where each lies in the text, quotes included."""

    cells: list[str]
    spans: list[tuple[int, int]]

    def get(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Sheet:
    name: str
    header: Row
    # The rows below the header that are not empty.
    rows: list[Row]
    text: str
    encoding: str
    separator: str

    def with_column(self, column: int, values: list[tuple[Row, str]]) -> bytes:
        """Return the file with these values, which are in the order of their rows."""
        pieces, done = [], 0
        for row, value in values:
            lacking = max(column + 1 - len(row.spans), 0)
            start, end = (row.spans[-1][1],) * 2 if lacking else row.spans[column]
            model = row.spans[-1][0] if lacking else start
            if self.text.startswith('"', model) or re.search(f'["\r\n{self.separator}]', value):
                value = '"' + value.replace('"', '""') + '"'
            pieces += [self.text[done:start], self.separator * lacking, value]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding, "surrogateescape")


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """Return the table under the first header, if any. A lone cell may be only a title."""
    if not path.is_file():
        raise UsageError(f"there is no file {path}")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path.name} is over the limit of {MAX_MEGABYTES} MB")
    content = path.read_bytes()
    if not content.strip():
        raise UsageError(f"{path.name} is empty")
    if content.startswith(WORKBOOKS):
        raise UsageError(f"{path.name} is a workbook; save it as CSV")
    # Bytes of an 8-bit encoding pass through as they are.
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding, "surrogateescape")
    except UnicodeError:
        raise UsageError(f"{path.name} is not text; save it as CSV") from None
    headers = [
        (min(filled := sum(map(bool, row.cells)), 2), -index, filled, separator)
        for separator in reversed(SEPARATORS)
        for index, row in enumerate(islice(_rows(text, separator), ROWS_SAMPLED))
        if is_header(row.cells)
    ]
    if not headers:
        return None
    _, index, _, separator = max(headers, key=lambda one: one[:3])
    header, *rows = list(_rows(text, separator))[-index:]
    return Sheet(path.name, header, rows, text, encoding, separator)


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The csv module does not say where a cell lies, so its grammar is restated here."""
    mark = re.escape(separator)
    cell = re.compile(rf'((?: *"((?:[^"]++|"")*+)")?([^{mark}\r\n]*))({mark}|\r\n?|\n|\Z)')
    row = Row([], [])
    for found in cell.finditer(text):
        content = (found[2] or "").replace('""', '"') + found[3]
        row.cells.append(unicodedata.normalize("NFKC", content).strip())
        row.spans.append(found.span(1))
        if found[4] != separator:
            if any(row.cells):
                yield row
            row = Row([], [])
