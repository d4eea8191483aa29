"""The files that students start from, written from each spec's interface."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any

from conformance.grading.assignment import Question
from conformance.interface import Observation
from conformance.kit.spec import Spec
from conformance.record import LEVELS
from conformance.render.values import AXIS_NAMES

HOLDS = {"clusters": "cluster numbers", "plain": ""}
PLACEHOLDER = "raise NotImplementedError"
WIDTH = 88

Questions = Sequence[tuple[Question, Spec]]


def script(title: str, questions: Questions) -> str:
    comment = "\n".join(f"# {line}" for line in textwrap.wrap(title, WIDTH))
    parts = [f"{comment}\n\nimport numpy as np", *(stub(*pair) for pair in questions)]
    return "\n\n\n".join(parts) + "\n"


def notebook(title: str, questions: Questions) -> str:
    cells = [_cell("markdown", f"# {title}"), _cell("code", "import numpy as np")]
    cells += [cell for pair in questions for cell in question_cells(*pair)]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return notebook_text(
        {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    )


def notebook_text(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def question_cells(question: Question, spec: Spec) -> list[dict[str, Any]]:
    return [_cell("markdown", f"## {question.name}"), _cell("code", stub(question, spec))]


def _cell(kind: str, text: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "metadata": {}, "source": text.splitlines(True)}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def stub(question: Question, spec: Spec) -> str:
    """Return the definition to fill in. What is optional is only described, as it is judged if present."""
    interface, symbol = spec.interface, question.symbol
    if question.adapter or "." in symbol:
        return f"# {spec.title}: define {symbol} here, as your instructor describes it."
    parameters = [one for one in interface.parameters if one.name not in interface.inputs]
    required = [one.name for one in parameters if not one.optional]
    doc = _docstring(question, spec, [one.name for one in parameters if one.optional])
    if interface.role == "function":
        return (
            f"def {symbol}({', '.join([*interface.inputs, *required])}):\n{doc}\n    {PLACEHOLDER}"
        )
    methods = [f"def {interface.fit}({', '.join(['self', *interface.inputs])}):\n    {PLACEHOLDER}"]
    if required:
        stored = "".join(f"\n    self.{name} = {name}" for name in required)
        methods.insert(0, f"def __init__(self, {', '.join(required)}):{stored}")
    called = {
        one.name
        for one in interface.observations.values()
        if one.kind == "call" and not one.optional
    }
    methods += [
        f"def {name}(self, X):\n    {PLACEHOLDER}" for name in sorted(called - {interface.fit})
    ]
    return f"class {symbol}:\n{doc}\n\n" + textwrap.indent("\n\n".join(methods), "    ")


def _docstring(question: Question, spec: Spec, optional: list[str]) -> str:
    fit = "the function" if spec.interface.role == "function" else spec.interface.fit
    stated: dict[str, Observation] = {}
    for one in spec.interface.observations.values():
        if one.kind != "boundary":
            stated.setdefault(_expression(one, fit), one)
    needed = [_described(name, one) for name, one in stated.items() if not one.optional]
    extras = [_described(name, one) for name, one in stated.items() if one.optional]
    extras += [
        f"the parameter {name}"
        + (f" (default {spec.defaults[name]!r})" if name in spec.defaults else "")
        for name in optional
    ]
    lacking = [one.text for one in spec.capabilities if one.id not in question.require]
    levels = LEVELS[: LEVELS.index(question.level or "edge") + 1]
    sections = {
        "It gives": needed,
        "Optional, and judged if present": extras,
        "Requirements": [one.text for one in spec.requirements],
        "On awkward data": [one.text for one in spec.situations if one.level in levels],
        "It must handle": [one.text for one in spec.capabilities if one.id in question.require],
        "It may raise an error for": lacking,
    }
    lines = [f"{spec.title}."]
    for heading, items in sections.items():
        lines += ["", f"{heading}:"] if items else []
        for item in items:
            lines += textwrap.wrap(item, WIDTH, initial_indent="- ", subsequent_indent="  ")
    text = "\n".join(lines).replace("\\", "\\\\").replace('"""', "'''")
    return textwrap.indent(f'"""{text}\n"""', "    ")


def _expression(one: Observation, fit: str) -> str:
    if one.kind == "result":
        return f"the result of {fit}"
    return f"{one.name}(X)" if one.kind == "call" else f"self.{one.name}, set by {fit}"


def _described(name: str, one: Observation) -> str:
    holds = HOLDS.get(one.holds, one.holds)
    if one.shape == "":
        return f"{name}: a number"
    shape = (
        one.shape and f" of shape ({', '.join(AXIS_NAMES.get(axis, axis) for axis in one.shape)})"
    )
    return f"{name}: {holds}{shape or ''}" if holds and one.kind != "members" else name
