"""Writes a plan as the source of an adapter."""

import inspect
import re
import textwrap

from conformance.child.adapt.adapter import helpers
from conformance.child.adapt.adapter.plan import TWO_CLASSES, Plan
from conformance.child.adapt.contract import contract_call, forwarded, queries

# The import that is needed wherever the source has this in it.
IMPORTS = {
    "copy.": "import copy",
    "inspect.": "import inspect",
    "random.": "import random",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "clone(": "from sklearn.base import clone",
}
TRAINING_DATA = re.compile(r"\$(X|y|table|rows|labels|d|weights)\b")


def adapter_source(plan: Plan, as_class: bool = False) -> str:
    """Return standalone Python that defines adapt(original).

    `as_class` asks for a class, which keeps what fitting returns, even where a renaming would do.
    """
    if plan.interface.role == "function":
        body = _function(plan, plan.interface.inputs, plan.train)
    elif _only_renames(plan) and not as_class:
        body = _function(plan, (), plan.build)
    else:
        body = _class(plan)
    text = "\n".join(body)
    used = [one for name, one in helpers.ALL.items() if f"{name}(" in text]
    text = "\n".join([*map(inspect.getsource, used), text])
    imports = [
        line for mark, line in IMPORTS.items() if re.search(rf"(?<![\w.]){re.escape(mark)}", text)
    ]
    if imports:
        text = "\n".join([*imports, "", text])
    return "def adapt(original):\n" + textwrap.indent(text, "    ") + "\n"


def _only_renames(plan: Plan) -> bool:
    return (
        (plan.coding, plan.layout, plan.constant, plan.guard) == ("0/1", "arrays", "none", ())
        and not _builds_in_fit(plan)
        and plan.train == contract_call(plan.interface)
        and bool(plan.readers)
        and all(one == forwarded(plan.interface, name) for name, one in plan.readers.items())
        and not plan.hidden
    )


def _builds_in_fit(plan: Plan) -> bool:
    converted = [one for name, one in plan.conversions.items() if f"${name}" in plan.build]
    needs_data = TRAINING_DATA.search(" ".join([plan.build, *converted]))
    return bool(plan.build and (plan.rebuilds or needs_data))


def _is_read_in_fit(plan: Plan, name: str) -> bool:
    """Some candidates only set to work when they are asked for the rows' clusters."""
    return name == "labels_" and plan.readers[name] != forwarded(plan.interface, name)


def _function(plan: Plan, inputs: tuple[str, ...], call: str) -> list[str]:
    body = [*plan.guard, f"return {plan.filled(call, '__init__')}"]
    return [*_definition("adapted", [*inputs, *_arguments(plan)], body), "", "return adapted"]


def _class(plan: Plan) -> list[str]:
    calls = queries(plan.interface)
    methods = [
        _definition(name, ["self", "X_new"], [f"return {plan.filled(reader, 'query')}"])
        for name, reader in plan.readers.items()
        if name in calls
    ]
    properties = [
        f"{name} = property(lambda self: {plan.filled(reader, 'query')})"
        for name, reader in plan.readers.items()
        if name and name not in calls and not _is_read_in_fit(plan, name)
    ]
    members = (_constructor(plan), _fit(plan), *methods, properties)
    lines = [line for member in members if member for line in (*member, "")]
    return ["class Adapted:", *_indented(lines), "return Adapted"]


def _constructor(plan: Plan) -> list[str]:
    is_late = _builds_in_fit(plan)
    used_later = " ".join([plan.build if is_late else "", plan.train, *plan.readers.values()])
    # A plan with no readers is a probe's, which may ask for anything.
    lines = [
        f"self.{name} = {name}"
        for name in plan.arguments
        if not plan.readers or re.search(rf"\${name}\b", used_later)
    ]
    if plan.build and not is_late:
        lines.append(f"self.model = {plan.filled(plan.build, '__init__')}")
    return _definition("__init__", ["self", *_arguments(plan)], lines or ["pass"])


def _fit(plan: Plan) -> list[str]:
    read_now = [name for name in plan.readers if _is_read_in_fit(plan, name)]
    read_later = [one for name, one in plan.readers.items() if name and name not in read_now]
    lines = [*plan.guard, *_label_coding(plan)]
    if not plan.readers or TRAINING_DATA.search(" ".join(read_later)):
        # The candidate may centre the rows in place.
        lines += [f"self.{name} = {name}.copy()" for name in plan.interface.inputs]
    if _builds_in_fit(plan):
        lines.append(f"self.model = {plan.filled(plan.build, 'fit')}")
    if plan.train:
        call = plan.filled(plan.train, "fit")
        is_kept = not plan.readers or "self.result" in " ".join(plan.readers.values())
        lines.append(f"self.result = {call}" if is_kept else call)
    lines += [f"self.{name} = {plan.filled(plan.readers[name], 'fit')}" for name in read_now]
    lines.append(f"return {plan.filled(plan.readers.get('', 'self'), 'fit')}")
    return _definition(plan.interface.fit, ["self", *plan.interface.inputs], lines)


def _label_coding(plan: Plan) -> list[str]:
    is_signed = plan.coding.startswith("-1/+1")
    lines = [*TWO_CLASSES] if is_signed and not plan.guard else []
    if plan.is_indexed:
        lines.append("self.classes_, y = np.unique(y, return_inverse=True)")
    elif is_signed or "self.recoded" in "".join(plan.readers.values()):
        lines.append("self.recoded = set(y) == {0, 1}  # other labels are passed as they are")
    if is_signed:
        lines.append(
            "y = 2.0 * y - 1" if plan.is_indexed else "y = 2.0 * y - 1 if self.recoded else y"
        )
    if plan.coding == "one-hot":
        lines.append("y = np.eye(len(self.classes_))[y]")
    if "column" in plan.coding:
        lines.append("y = y[:, None]")
    return lines


def _arguments(plan: Plan) -> list[str]:
    required_first = sorted(plan.arguments.items(), key=lambda pair: pair[1] is not None)
    return [name if default is None else f"{name}={default}" for name, default in required_first]


def _definition(name: str, arguments: list[str], body: list[str]) -> list[str]:
    return [f"def {name}({', '.join(arguments)}):", *_indented(body)]


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]
