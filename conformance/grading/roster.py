"""A course site's own sheet: who is in the class, and where their marks go."""

import re
from collections.abc import Mapping
from itertools import filterfalse, takewhile
from pathlib import Path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment
from conformance.grading.headings import (
    BLACKBOARD_COLUMN,
    IDS,
    NAME_PARTS,
    NAMES,
    holds_marks,
    moodle_grade,
    site_of,
    starts_alike,
    title_of,
)
from conformance.grading.names import bare
from conformance.grading.score import figure
from conformance.grading.sheet import Row, read_sheet
from conformance.render.escape import spreadsheet_text

NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*(?:[eE][+-]?[0-9]{1,2})?")
# Bytes that were not UTF-8.
UNDECODED = re.compile(r"[\udc80-\udcff]")
EXCUSED = ("ex", "n/a")
STATISTIC = re.compile(
    r"(class|overall|grand|group|section)?(averages?|avg|mean|median|totals?|sum|count|maximum"
    r"|minimum|highest|lowest|stde?v?|standarddeviation)(score|grade|mark|points)?"
)


class Roster:
    def __init__(self, path: Path, assignment: Assignment, column: str | None = None) -> None:
        sheet = read_sheet(path, lambda cells: site_of(cells) is not None)
        if sheet is None:
            raise UsageError(
                f"{path.name} has no column that says who a student is: it needs a heading such "
                "as ID, Identifier, Username, Student or Email"
            )
        self._sheet, self._assignment, self._headings = sheet, assignment, sheet.header.cells
        self.ending = path.suffix or ".csv"
        self.site = site_of(self._headings)
        letters = list(map(bare, self._headings))
        self.ids = [letters.index(name) for name in IDS if name in letters]
        if not self.ids or (self.site == "moodle" and "identifier" not in letters):
            # Headings are in the instructor's language, but the columns keep their order.
            first = next(index for index, heading in enumerate(self._headings) if heading)
            self.ids = (
                [first, first + 1, first + 2] if self.site == "moodle" else [first + 2, first + 3]
            )
        self.names = [letters.index(name) for name in NAMES if name in letters]
        self._name_parts = [letters.index(name) for name in NAME_PARTS if name in letters]
        self._maxima = next(filter(_is_points_row, sheet.rows), None) or self._unlabelled_maxima()
        self.rows = [row for row in sheet.rows if row is not self._maxima and self.id_of(row)]
        if not self.rows:
            raise UsageError(f"{path.name} lists no students")
        self._column = self._choose(column)
        self._check_rows()
        self.maximum = self._maximum()
        self.heading = sheet.header.get(self._column) or assignment.title

    def id_of(self, row: Row, column: int | None = None) -> str:
        if column is None:
            # Only the sites' own sheets are sure to give everyone the first kind of id.
            spare = [i for i in self.ids if self.site == "other" and i not in self.names]
            column = next((i for i in (self.ids[0], *spare) if row.get(i)), self.ids[0])
        text = row.get(column)
        if self.site == "moodle" and column == self.ids[0]:
            return "".join(re.findall(r"[0-9]+", text)[-1:])
        return text

    def name_of(self, row: Row) -> str:
        name = " ".join(map(row.get, self.names[:1] or self._name_parts)).strip()
        return UNDECODED.sub("\ufffd", name)

    def is_student(self, row: Row) -> bool:
        """Say whether it is a person's row, and not an average, a repeated header or a dummy."""
        words = _words(row)
        # Max and Min are people too, unless the sheet has other statistics.
        is_extreme = words in (["max"], ["min"]) and any(map(_is_statistic, self.rows))
        is_dummy = self.site == "canvas" and bare(self.name_of(row)) in (
            "studenttest",
            "teststudent",
        )
        is_filler = not bare(self.id_of(row)) or row.cells == self._headings
        return not (_is_statistic(row) or is_extreme or is_dummy or is_filler)

    def groups_of(self, row: Row) -> list[str]:
        """Return the cells of a Moodle row that may name its group, in whatever language."""
        # The cell after the identifier is the student's own name.
        first = self.ids[0] + 1
        first += bare(self._sheet.header.get(first)) != "group"
        return [row.get(i) for i in range(first, self._column) if i not in self.names]

    def known(self) -> set[str]:
        """Return the ids by which the site names its downloads."""
        return {self.id_of(row).casefold() for row in self.rows}

    def filled(self, totals: Mapping[int, float]) -> bytes:
        """Return the sheet with these rows' marks, scaled to the column's own maximum."""
        points = self._assignment.points
        models = [*filter(None, [self._maxima]), *self.rows]
        cells = [cell for row in models for cell in row.cells[self._column :]]
        mark = "," if any(re.fullmatch(r"[0-9]+,[0-9]{1,2}", cell) for cell in cells) else "."
        values = [
            (row, self._scaled(totals[index]).replace(".", mark))
            for index, row in enumerate(self.rows)
            if index in totals and row.get(self._column).casefold() not in EXCUSED
        ]
        if self._column == len(self._headings):
            blank = {id(row): (row, "") for row in self._sheet.rows}
            if self._maxima:
                blank[id(self._maxima)] = (self._maxima, figure(points).replace(".", mark))
            values = list((blank | {id(row): (row, value) for row, value in values}).values())
            values.insert(0, (self._sheet.header, spreadsheet_text(self._assignment.title)))
        return self._sheet.with_column(self._column, values)

    def replaces(self, index: int, total: float) -> bool:
        """Say whether entering this total changes a mark that the row has already."""
        cell = self.rows[index].get(self._column)
        return bool(NUMBER.fullmatch(cell)) and _number(cell) != float(self._scaled(total))

    def _unlabelled_maxima(self) -> Row | None:
        """Above Canvas's students, only the points have numbers, whatever their row is called."""
        above = takewhile(lambda row: not self.id_of(row), self._sheet.rows)
        numbered = (row for row in above if any(map(NUMBER.fullmatch, row.cells)))
        return next(filterfalse(_is_statistic, numbered), None) if self.site == "canvas" else None

    def _scaled(self, total: float) -> str:
        points = self._assignment.points
        if not self.maximum or points in (0, self.maximum):
            return figure(total)
        return figure(round(total * self.maximum / points, 2))

    def _choose(self, asked: str | None) -> int:
        """Return the column for the marks. One past the last stands for a new one."""
        titles = {i: title_of(one, self.site) for i, one in enumerate(self._headings) if one}
        if asked is not None:
            found = [i for i in titles if asked == self._headings[i]]
            found = found or [
                i for i in titles if bare(asked) in (bare(titles[i]), bare(self._headings[i]))
            ]
            return self._only(found, list(titles), f"is called {asked!r}")
        if self.site == "moodle":
            return moodle_grade(self._headings) or 0
        own = [i for i in titles if holds_marks(self._headings[i], self.site)]
        title = self._assignment.title
        for fits in (
            lambda i: bare(titles[i]) == bare(title),
            lambda i: i in own and starts_alike(titles[i], title),
            lambda i: (
                own == [i]
                and 2 * sum(bool(NUMBER.match(row.get(i))) for row in self.rows) <= len(self.rows)
            ),
        ):
            if found := list(filter(fits, titles)):
                return self._only(found, found, f"is called {title!r}")
        return self._only([], own, f"is called {title!r}") if own else len(self._headings)

    def _only(self, found: list[int], offered: list[int], wanted: str) -> int:
        if len(found) == 1:
            return found[0]
        choices = ", ".join(repr(self._headings[index]) for index in (found or offered)[:12])
        count = "more than one" if found else "no"
        raise UsageError(
            f"{count} column of {self._sheet.name} {wanted}; give --column with one of {choices}"
        )

    def _check_rows(self) -> None:
        """A spoilt id, or a row that has slipped sideways, would lose or misplace a mark."""
        for row in filter(self.is_student, self.rows):
            id, remedy = self.id_of(row), "download the sheet again"
            if re.fullmatch(r"(?i)[0-9][.,][0-9]+E\+[0-9]+", id):
                problem = f"a spreadsheet has rounded the id to {id}"
            elif UNDECODED.search(id):
                problem, remedy = "the id is not UTF-8", "save the sheet as CSV UTF-8"
            elif any(row.cells[len(self._headings) :]):
                problem = "it has more cells than the header"
            else:
                continue
            line = len(re.findall(r"\r\n?|\n", self._sheet.text[: row.spans[0][0]])) + 1
            raise UsageError(f"{self._sheet.name}, line {line}: {problem}; {remedy}")

    def _maximum(self) -> float | None:
        """Return what the column is out of, if the sheet says."""
        text = self._maxima.get(self._column) if self._maxima else ""
        letters = list(map(bare, self._headings))
        if "maximumgrade" in letters:
            text = self._first_in(letters.index("maximumgrade"))
        elif self.site == "moodle" and ("identifier" not in letters or "scale" in letters):
            text = self._first_in(self._column + 1)
        elif found := BLACKBOARD_COLUMN.fullmatch(self._sheet.header.get(self._column)):
            text = found[2] or ""
        if not text:
            return None
        if not NUMBER.fullmatch(text):
            raise UsageError(
                f"{self._sheet.name} gives the highest mark as {text[:40]!r}; it must be a number"
            )
        return _number(text)

    def _first_in(self, column: int) -> str:
        return next(filter(None, (row.get(column) for row in self.rows)), "")


def _number(text: str) -> float:
    """No site writes three decimals, so a mark before three digits groups thousands."""
    return float(re.sub(r"[.,](?=[0-9]{3}\b)|[.,](?=.*[.,])", "", text).replace(",", "."))


def _words(row: Row) -> list[str]:
    """Return the cells that are neither numbers nor a spreadsheet's errors, in letters alone."""
    cells = (cell for cell in row.cells if not cell.startswith("#") and not NUMBER.fullmatch(cell))
    return [bare(cell) for cell in cells if any(map(str.isalpha, cell))]


def _is_statistic(row: Row) -> bool:
    return bool(words := _words(row)) and all(map(STATISTIC.fullmatch, words))


def _is_points_row(row: Row) -> bool:
    return any("pointspossible" in bare(cell) for cell in row.cells)
