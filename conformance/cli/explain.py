"""`conformance explain`."""

from typing import Any

import click

from conformance.catalogue import find_spec
from conformance.cli.output import Output, output_options
from conformance.interface import Interface, Observation
from conformance.render import Report
from conformance.render.document import Block, Code, Document, Facts, Heading, Items, Table
from conformance.render.values import AXIS_NAMES
lazy from conformance.kit import Spec


@click.command("explain")
@click.argument("method")
@output_options
def command(method: str, output: Output) -> None:
    """Show a method's interface, requirements, conventions and known faults.

    METHOD is an id from `conformance list`, or a spec FILE.py.
    """
    facts = describe(find_spec(method))
    rows = [[one["id"], one["level"], one["text"]] for one in facts["requirements"]]
    requirements = Table(["requirement", "level", "statement"], rows)
    output.write(Report(facts, _document(facts, requirements), requirements))


def describe(spec: Spec) -> dict[str, Any]:
    """Return what a spec says, as plain data."""
    return {
        "id": spec.id,
        "title": spec.title,
        "topic": spec.topic,
        "reference": spec.reference,
        "twin": spec.twin.target if spec.twin else None,
        "interface": _calls(spec.interface),
        "requirements": [
            *({"id": one.id, "level": "core", "text": one.text} for one in spec.requirements),
            *({"id": one.id, "level": one.level, "text": one.text} for one in spec.situations),
        ],
        "conventions": [
            {"id": one.id, "accepted": one.accepted, "text": one.text} for one in spec.conventions
        ],
        "capabilities": [{"id": one.id, "text": one.text} for one in spec.capabilities],
        "faults": [
            *({"id": one.id, "text": one.hint} for one in spec.faults),
            *({"id": one.id, "text": one.hint} for one in spec.symptoms),
        ],
        "caveats": [one.text for one in spec.caveats],
    }


def _document(facts: dict[str, Any], requirements: Table) -> Document:
    blocks: list[Block] = [
        Facts([(name, facts[name] or "none") for name in ("topic", "reference", "twin")]),
        Heading("Interface; what is in [brackets] may be absent"),
        Code("\n".join(facts["interface"])),
        Heading("Requirements"),
        requirements,
    ]
    if conventions := facts["conventions"]:
        rows = [
            [one["id"], "by default" if one["accepted"] else "with --accept", one["text"]]
            for one in conventions
        ]
        blocks += [Heading("Conventions"), Table(["convention", "passes", "meaning"], rows)]
    for key, title in [
        ("capabilities", "What a candidate may decline, unless --require names it"),
        ("faults", "Known faults"),
    ]:
        if facts[key]:
            blocks += [Heading(title), Facts([(one["id"], one["text"]) for one in facts[key]])]
    if facts["caveats"]:
        blocks += [Heading("Limits of the check"), Items(facts["caveats"])]
    return Document(f"{facts['title']} ({facts['id']})", blocks)


def _calls(interface: Interface) -> list[str]:
    """Return the interface as the lines of Python that a check runs."""
    parameters = [
        f"[{one.name}]" if one.optional else one.name
        for one in interface.parameters
        if one.name not in interface.inputs
    ]
    if interface.role == "function":
        return [f"f({', '.join([*interface.inputs, *parameters])})"]
    fit = f"model.{interface.fit}({', '.join(interface.inputs)})"
    lines = {f"model = Model({', '.join(parameters)})": "", fit: ""}
    for one in interface.observations.values():
        line = fit if one.kind == "result" else _expression(one)
        if one.kind != "boundary" and not any(
            f".{one.name}(" in seen for seen in lines if lines[seen]
        ):
            lines[line] = " × ".join(AXIS_NAMES.get(axis, axis) for axis in one.shape or "")
    width = max(len(line) for line, shape in lines.items() if shape or line == fit)
    return [f"{line:{width}}  # {shape}" if shape else line for line, shape in lines.items()]


def _expression(one: Observation) -> str:
    called = f"({', '.join(one.arguments)})" if one.kind == "call" else ""
    expression = f"model.{one.name}{called}"
    return f"[{expression}]" if one.optional else expression
