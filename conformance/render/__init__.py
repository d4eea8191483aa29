"""Writes reports. A report is worked out once, and each format only lays it out."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, Self

import msgspec

from conformance.errors import unknown_name
from conformance.render.document import Document, Suite, Table

FORMATS = ("table", "json", "markdown", "csv", "html", "latex", "junit")


class Report(msgspec.Struct):
    """One result in the shapes that the formats need."""

    # JSON.
    data: Any
    # Markdown, HTML and LaTeX.
    document: Document
    # CSV.
    sheet: Table
    # JUnit. Without suites, each row of the sheet is listed as a test that was not judged.
    suites: Sequence[Suite] = ()
    # The terminal, where it is to be shorter than the document.
    brief: Document | None = None

    @classmethod
    def of_table(cls, title: str, table: Table, data: Any) -> Self:
        """Return a report that is one table."""
        return cls(data, Document(title, [table]), table)


def render(report: Report, format: str, *, colour: bool = False, width: int | None = None) -> str:
    """Return the report in one of FORMATS. Colour and width are a terminal's."""
    if format not in FORMATS:
        raise unknown_name("format", format, FORMATS)
    if format == "json":
        return msgspec.json.format(msgspec.json.encode(report.data), indent=2).decode() + "\n"
    writer = import_module(f"{__name__}.as_{format}")
    if format == "table":
        return writer.write(report.brief or report.document, colour, width)
    if format == "junit":
        return writer.write(report.suites or [writer.listing(report.document.title, report.sheet)])
    return writer.write(report.sheet if format == "csv" else report.document)
