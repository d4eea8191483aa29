"""JUnit XML, which continuous-integration services display."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.render.document import Suite, Table, TestCase, text_of
from conformance.render.escape import one_line, visible


def write(suites: Sequence[Suite]) -> str:
    """Return the suites as one XML document."""
    root = Element("testsuites", _counts([one for suite in suites for one in suite.outcomes]))
    for suite in suites:
        name = one_line(suite.name)
        element = SubElement(root, "testsuite", {"name": name, **_counts(suite.outcomes)})
        if suite.properties:
            properties = SubElement(element, "properties")
            for key, value in suite.properties:
                SubElement(properties, "property", name=one_line(key), value=one_line(value))
        for one in suite.outcomes:
            case = SubElement(element, "testcase", classname=name, name=one_line(one.name))
            if one.kind != "passed":
                reason = SubElement(case, one.kind, message=one_line(one.message))
                reason.text = visible(one.details)
        if suite.output:
            SubElement(element, "system-out").text = visible(suite.output)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def listing(title: str, table: Table) -> Suite:
    """Return a table that judges nothing as a suite of skipped tests, one per row."""
    rows = [[text_of(cell) for cell in row] for row in table.rows]
    return Suite(title, [TestCase(name, "skipped", "; ".join(rest)) for name, *rest in rows])


def _counts(outcomes: Sequence[TestCase]) -> dict[str, str]:
    kinds = [one.kind for one in outcomes]
    return {
        "tests": str(len(kinds)),
        "failures": str(kinds.count("failure")),
        "errors": str(kinds.count("error")),
        "skipped": str(kinds.count("skipped")),
    }
