"""Turns the user's table into features and labels, or says why it cannot be used."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.errors import UsageError
from conformance.tables import Row, Sheet, folded, read_table

MIN_ROWS, MAX_FEATURES = 5, 100
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--", "—", "."}
# What pandas and R call a column of row numbers.
ROW_NAMES = {"", "unnamed: 0"}
TOTALS = {"total", "totals", "sum", "grand total"}

_GROUPED = "[ '’\u00a0\u202f]"
_NUMBERS = {
    mark: re.compile(
        rf"[-+−]?(?:(?:\d+|[1-9]\d{{0,2}}(?:(?:[{other}]|{_GROUPED})\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Dataset:
    """X holds every column but the label. Classes are numbered from 0."""

    file: str
    label: str | None
    features: list[str]
    X: NDArray[np.float64]
    y: NDArray[Any] | None
    # The number of rows in each class.
    classes: dict[str, int]


def read_dataset(path: Path, label: str | None, *, numeric_label: bool = False) -> Dataset:
    """Read a table. `label` is a column's name, or its number from 1 if there is no header."""
    sheet = _with_header(read_table(path, lambda cells: _is_header(cells, label)))
    if len(sheet.rows) < MIN_ROWS:
        raise UsageError(f"{sheet.name} has {len(sheet.rows)} rows of data; {MIN_ROWS} are needed")
    if folded((last := sheet.rows[-1]).cells[0]).rstrip(":") in TOTALS:
        raise UsageError(f"{sheet.name}, line {last.line} holds totals, not data; remove it")
    labelled = None if label is None else sheet.column(label)
    columns = [i for i in range(len(sheet.header.cells)) if i != labelled and _is_data(sheet, i)]
    if len(columns) > MAX_FEATURES:
        raise UsageError(f"{sheet.name} has {len(columns)} features; the limit is {MAX_FEATURES}")
    targets = [labelled] if labelled is not None and numeric_label else []
    values = _numbers(sheet, columns + targets, has_label=label is not None)
    y: NDArray[Any] | None = values[:, -1] if targets else None
    classes: dict[str, int] = {}
    if labelled is not None and not numeric_label:
        y, classes = _classes(sheet, labelled)
    name = None if labelled is None else sheet.header.cells[labelled]
    features = [sheet.header.cells[i] for i in columns]
    return Dataset(sheet.name, name, features, values[:, : len(columns)], y, classes)


def _is_header(cells: list[str], label: str | None) -> bool:
    is_named = label is not None and not label.isdigit() and folded(label) in map(folded, cells)
    return is_named and sum(map(bool, cells)) > 1


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBERS.values())


def _with_header(sheet: Sheet) -> Sheet:
    """Number the columns if the first row is data. pandas' 0, 1, … are a header, though."""
    cells = sheet.header.cells
    numeric = [cell for cell in cells if _is_number(cell)]
    counts_up = len(numeric) > 1 and numeric == [str(i) for i in range(len(numeric))]
    below = sheet.rows[0].cells if sheet.rows else []
    if not numeric or counts_up or [*map(_is_number, cells)] != [*map(_is_number, below)]:
        return sheet
    if sheet.title and len(sheet.title[-1].cells) > (len(cells) > 2):
        raise UsageError(
            f"{sheet.name}, line {sheet.title[-1].line} does not name the {len(cells)} columns "
            "below it; give each column a name"
        )
    numbers = Row(0, [str(i + 1) for i in range(len(cells))])
    return Sheet(sheet.name, numbers, [sheet.header, *sheet.rows], sheet.title, sheet.separator)


def _is_data(sheet: Sheet, column: int) -> bool:
    is_unnamed = folded(sheet.header.cells[column]) in ROW_NAMES
    return not (is_unnamed and (column == 0 or not any(row.cells[column] for row in sheet.rows)))


def _numbers(sheet: Sheet, columns: list[int], has_label: bool) -> NDArray[np.float64]:
    mark = _decimal_mark(sheet, columns)
    is_number = _NUMBERS[mark].fullmatch
    plain = str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(set(",. '’\u00a0\u202f") - {mark}))
    values = np.empty((len(sheet.rows), len(columns)))
    for i, row in enumerate(sheet.rows):
        cells = [row.cells[j] for j in columns]
        numbers = [float(cell.translate(plain)) if is_number(cell) else math.nan for cell in cells]
        if not all(map(math.isfinite, numbers)):
            column = next(j for j, x in zip(columns, numbers, strict=True) if not math.isfinite(x))
            raise _not_a_number(sheet, row, column, has_label)
        values[i] = numbers
    return values


def _decimal_mark(sheet: Sheet, columns: list[int]) -> str:
    """Return the mark of the first number that can be read in only one way."""
    doubtful = None
    for row in sheet.rows:
        for column in columns:
            cell = row.cells[column]
            if "." in cell or "," in cell:
                marks = [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(cell)]
                if len(marks) == 1:
                    return marks[0]
                if marks and (doubtful is None and ("," in cell or sheet.separator == ";")):
                    doubtful = row, column
    if doubtful:
        cell = doubtful[0].cells[doubtful[1]]
        raise UsageError(
            f"{_place(sheet, *doubtful)}: {cell!r} may hold a decimal mark or a thousands "
            "separator; save the table with commas, decimal points and no thousands separators"
        )
    return "."


def _place(sheet: Sheet, row: Row, column: int) -> str:
    return f"{sheet.name}, line {row.line}, column {sheet.header.cells[column]!r}"


def _not_a_number(sheet: Sheet, row: Row, column: int, has_label: bool) -> UsageError:
    place, cell = _place(sheet, row, column), row.cells[column]
    if cell.casefold() in MISSING:
        return UsageError(f"{place}: the value is missing; fill it in or remove the row")
    if _is_number(cell):
        return UsageError(
            f"{place}: {cell[:40]!r} is too large, or has another decimal mark than the rest"
        )
    advice = "encode or remove the column" + ("" if has_label else ", or name it with --label")
    return UsageError(f"{place}: {cell[:40]!r} is text, not a number; {advice}")


def _classes(sheet: Sheet, column: int) -> tuple[NDArray[np.int_], dict[str, int]]:
    """Number the classes, by value or else alphabetically, and count each under its first name."""
    cells = [row.cells[column] for row in sheet.rows]
    names = {cell: folded(cell).rstrip(".") for cell in {*cells}}
    for row, cell in zip(sheet.rows, cells, strict=True):
        # "none" and "-" are likely names for a class.
        if names[cell] in MISSING - {"none", "-"}:
            place = _place(sheet, row, column)
            raise UsageError(f"{place}: the label is missing; fill it in or remove the row")
    keys: dict[str, Any] = names
    with suppress(ValueError):
        keys = {cell: float(name.replace(",", ".")) for cell, name in names.items()}
    numbers = {key: number for number, key in enumerate(sorted({*keys.values()}))}
    y = np.array([numbers[keys[cell]] for cell in cells])
    _, firsts, counts = np.unique(y, return_index=True, return_counts=True)
    return y, {cells[first]: int(count) for first, count in zip(firsts, counts, strict=True)}
