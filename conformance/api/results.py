"""Records as Python users meet them: they print, display, and turn into DataFrames."""

from typing import Any, Self

import msgspec
lazy import pandas

from conformance.record import Comparison, Record
from conformance.render import Report, as_html, render
from conformance.render.check import check_report
from conformance.render.comparison import comparison_report


class Presentable:
    """What can be done with anything that has a report."""

    __slots__ = ()

    def _report(self) -> Report:
        raise NotImplementedError

    def render(self, format: str = "table") -> str:
        """Return the report as table, json, markdown, csv, html, latex or junit."""
        return render(self._report(), format)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        return msgspec.json.decode(msgspec.json.encode(self))

    def to_frame(self) -> pandas.DataFrame:
        """Return the rows of `--format csv`."""
        sheet = self._report().sheet
        return pandas.DataFrame(list(sheet.rows), columns=sheet.full_headers())

    def __str__(self) -> str:
        return self.render().rstrip()

    def __repr__(self) -> str:
        return f"<{str(self).splitlines()[0]}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return as_html.fragment(self._report().document)


class Result(Presentable, Record):
    """The record of a check. It is true only if the candidate conforms."""

    def _report(self) -> Report:
        return check_report(self)

    def assert_conforms(self) -> Self:
        """Raise AssertionError, with the report, unless the verdict is `conforms`."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(str(self))
        return self

    def __bool__(self) -> bool:
        # Otherwise `assert conformance.check(...)` could never fail.
        return self.verdict == "conforms"


class ComparisonResult(Presentable, Comparison):
    """The record of a comparison."""

    def _report(self) -> Report:
        return comparison_report(self)


def presented[T](record: Record | Comparison, kind: type[T]) -> T:
    """Return the same fields in the class that can present them."""
    return kind(**msgspec.structs.asdict(record))
