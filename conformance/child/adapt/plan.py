"""A way to call a candidate, and the source of the adapter that does so.

Expressions are templates. `$n_clusters` is a parameter; `$X`, `$y` and `$query` are the data as
the candidate takes it; `$rows` and `$labels` are X and y as arrays; `$d` counts its features,
`$weights` is the shape of a weight vector, and `$table` is X and y in one. `$each` makes a
loop over the data go by rows.
"""

import inspect
import math
import re
import textwrap
from dataclasses import dataclass, field
from string import Template
from typing import Any

import numpy as np

from conformance.child.adapt import helpers
from conformance.interface import Interface, Observation

LAYOUTS = {
    "arrays": "{}",
    "lists": "{}.tolist()",
    "frames": "pd.DataFrame({})",
    "transposed": "{}.T",
    "by-class": "{}",
    "named-target": "pd.DataFrame({})",
    "named-columns": 'pd.DataFrame({}).add_prefix("x")',
}
TARGET_LAYOUTS = {
    **LAYOUTS,
    "frames": 'pd.Series({}, name="y")',
    "transposed": "np.atleast_2d({}.T)",
    "named-target": '"y"',
    "named-columns": 'pd.Series({}, name="y")',
}
LABEL_INPUTS = ("y_true", "y_pred", "labels", "parent_labels")
CODINGS = ("0/1", "-1/+1", "column", "-1/+1 column", "one-hot")
CONSTANTS = {
    "none": "{}",
    "first": "np.insert({}, 0, 1, axis=1)",
    "last": "np.insert({0}, {0}.shape[1], 1, axis=1)",
}
IMPORTS = {
    "copy.": "import copy",
    "inspect.": "import inspect",
    "random.": "import random",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "clone(": "from sklearn.base import clone",
}
DATA = re.compile(r"\$(X|y|table|rows|labels|d|weights|query)\b")
TWO_CLASSES = ["if len(np.unique(y)) > 2:", '    raise NotImplementedError("two classes only")']


@dataclass(frozen=True)
class Plan:
    """Everything that the adapter does."""

    interface: Interface
    # The adapter's own arguments, with their defaults as source. None means that there is none.
    arguments: dict[str, str | None]
    # The call that gives self.model, and the one that gives self.result.
    build: str = ""
    train: str = ""
    # An expression for each of the contract's calls and attributes. "" is what fitting returns.
    readers: dict[str, str] = field(default_factory=dict)
    # The source of the values of parameters that are fixed.
    presets: dict[str, str] = field(default_factory=dict)
    # What a parameter becomes on its way in, as a template of itself.
    conversions: dict[str, str] = field(default_factory=dict)
    coding: str = "0/1"
    layout: str = "arrays"
    constant: str = "none"
    # Lines that come first in a function's adapter, or in fit.
    guard: tuple[str, ...] = ()
    # The contract's names that the candidate uses for something else.
    hidden: tuple[str, ...] = ()
    # Set when the candidate has no fitting call, and so was never meant to be fitted twice.
    rebuilds: bool = False

    @property
    def is_indexed(self) -> bool:
        """Whether classes go in and come out as positions, so that it never sees the labels."""
        return self.coding == "one-hot" or "self.classes_" in "".join(self.readers.values())

    def is_called_plainly(self) -> bool:
        """Say whether the inputs are passed as the contract passes them."""
        if self.interface.role != "function":
            return self.train == contract_call(self.interface)
        inputs = ", ".join(self.interface.inputs)
        return re.fullmatch(rf"original\({inputs}(, \w+=.*)?\)", self.train) is not None

    def source(self, wrapped: bool = False) -> str:
        """Return standalone Python that defines adapt(original).

        `wrapped` asks for a class, which keeps what fitting returns, even where a renaming would do.
        """
        if self.interface.role == "function":
            body = self._function(self.interface.inputs, self.train)
        elif self._only_renames() and not wrapped:
            body = self._function((), self.build)
        else:
            body = self._class()
        text = "\n".join(body)
        used = [one for name, one in helpers.ALL.items() if f"{name}(" in text]
        text = "\n".join([*map(inspect.getsource, used), text])
        imports = [
            line
            for mark, line in IMPORTS.items()
            if re.search(rf"(?<![\w.]){re.escape(mark)}", text)
        ]
        parts = ["\n".join(imports), text] if imports else [text]
        return "def adapt(original):\n" + textwrap.indent("\n\n".join(parts), "    ") + "\n"

    def filled(self, template: str, place: str) -> str:
        """Return an expression as it is written in "__init__", in "fit" or in a "query"."""
        own = "" if place == "__init__" else "self."
        rows, labels = ("self.X", "self.y") if place == "query" else ("X", "y")
        if given := [one for one in self.interface.inputs if one in LABEL_INPUTS]:
            labels = f"np.r_[{', '.join(given)}]"
        names = self.presets | {name: own + name for name in self.arguments}
        names |= {
            name: Template(one).substitute(names, rows=rows)
            for name, one in self.conversions.items()
            if name in names
        }
        layout, constant = LAYOUTS[self.layout].format, CONSTANTS[self.constant].format
        d = f"{rows}.shape[1]" + " + 1" * (self.constant != "none")
        is_table = self.layout == "frames" and self.coding not in ("0/1", "-1/+1")
        targets = 'pd.DataFrame({}).add_prefix("y")' if is_table else TARGET_LAYOUTS[self.layout]
        is_kept = "column" in self.coding or self.interface.role == "transformer"
        targets = "{}" if self.layout == "transposed" and is_kept else targets
        by_class = f"{{c: {rows}[{labels} == c] for c in np.unique({labels})}}"
        table = layout(f"np.c_[{constant(rows)}, {labels}]")
        if self.layout == "named-columns":
            table = f"{layout(constant(rows))}.assign(label={labels})"
        return Template(template).substitute(
            names,
            X=layout(constant(rows)) + f".assign(y={labels})" * (self.layout == "named-target"),
            query=layout(constant("X_new")),
            each=".iloc" * ("DataFrame" in LAYOUTS[self.layout]),
            y=targets.format(labels),
            table=by_class if self.layout == "by-class" else table,
            rows=rows,
            labels=labels,
            d=d,
            weights=f"({d}, 1)" if "column" in self.coding else d,
        )

    @property
    def _builds_in_fit(self) -> bool:
        converted = [one for name, one in self.conversions.items() if f"${name}" in self.build]
        return bool(
            self.build and (self.rebuilds or DATA.search(" ".join([self.build, *converted])))
        )

    def _only_renames(self) -> bool:
        return (
            (self.coding, self.layout, self.constant, self.guard) == ("0/1", "arrays", "none", ())
            and not self._builds_in_fit
            and self.train == contract_call(self.interface)
            and bool(self.readers)
            and all(one == forwarded(self.interface, name) for name, one in self.readers.items())
            and not self.hidden
        )

    def _header(self, name: str, first: tuple[str, ...]) -> str:
        ordered = sorted(self.arguments.items(), key=lambda pair: pair[1] is not None)
        listed = [name if default is None else f"{name}={default}" for name, default in ordered]
        return f"def {name}({', '.join([*first, *listed])}):"

    def _function(self, inputs: tuple[str, ...], call: str) -> list[str]:
        body = [*self.guard, f"return {self.filled(call, '__init__')}"]
        return [self._header("adapted", inputs), *_indented(body), "", "return adapted"]

    def _class(self) -> list[str]:
        late = [self.build] if self._builds_in_fit else []
        later = " ".join([*late, self.train, *self.readers.values()])
        start = [
            f"self.{name} = {name}"
            for name in self.arguments
            if not self.readers or re.search(rf"\${name}\b", later)
        ]
        if self.build and not late:
            start.append(f"self.model = {self.filled(self.build, '__init__')}")
        members = [
            [self._header("__init__", ("self",)), *_indented(start or ["pass"])],
            self._fit(late),
        ]
        calls = queries(self.interface)
        for name, reader in self.readers.items():
            if name in calls:
                members.append(
                    [f"def {name}(self, X_new):", f"    return {self.filled(reader, 'query')}"]
                )
        properties = [
            f"{name} = property(lambda self: {self.filled(reader, 'query')})"
            for name, reader in self.readers.items()
            if name and name not in calls and not self._is_read_in_fit(name)
        ]
        lines = [line for member in (*members, properties) if member for line in (*member, "")]
        return ["class Adapted:", *_indented(lines), "return Adapted"]

    def _is_read_in_fit(self, name: str) -> bool:
        """Some candidates only set to work when they are asked for the rows' clusters."""
        return name == "labels_" and self.readers[name] != forwarded(self.interface, name)

    def _fit(self, late: list[str]) -> list[str]:
        lines = [*self.guard, *self._coding()]
        afterwards = [
            one for name, one in self.readers.items() if name and not self._is_read_in_fit(name)
        ]
        if not self.readers or re.search(
            r"\$(X|y|table|rows|labels|d|weights)\b", " ".join(afterwards)
        ):
            # The candidate may centre the rows in place.
            lines += [f"self.{name} = {name}.copy()" for name in self.interface.inputs]
        lines += [f"self.model = {self.filled(one, 'fit')}" for one in late]
        if self.train:
            is_kept = not self.readers or "self.result" in " ".join(self.readers.values())
            lines.append("self.result = " * is_kept + self.filled(self.train, "fit"))
        for name in filter(self._is_read_in_fit, self.readers):
            lines.append(f"self.{name} = {self.filled(self.readers[name], 'fit')}")
        lines.append(f"return {self.filled(self.readers.get('', 'self'), 'fit')}")
        return [
            f"def {self.interface.fit}(self, {', '.join(self.interface.inputs)}):",
            *_indented(lines),
        ]

    def _coding(self) -> list[str]:
        is_signed = self.coding.startswith("-1/+1")
        lines = TWO_CLASSES.copy() if is_signed and not self.guard else []
        if self.is_indexed:
            lines.append("self.classes_, y = np.unique(y, return_inverse=True)")
            lines += ["y = 2.0 * y - 1"] * is_signed
        elif is_signed or "self.recoded" in "".join(self.readers.values()):
            lines.append("self.recoded = set(y) == {0, 1}  # other labels are passed as they are")
            lines += ["y = 2.0 * y - 1 if self.recoded else y"] * is_signed
        if self.coding == "one-hot":
            lines.append("y = np.eye(len(self.classes_))[y]")
        return lines + ["y = y[:, None]"] * ("column" in self.coding)


def key(observation: Observation) -> str:
    """Return the observation's name in Plan.readers."""
    return "" if observation.kind == "result" else observation.name


def queries(interface: Interface) -> set[str]:
    """Return the names of the calls that take one array of rows."""
    return {
        one.name
        for one in interface.observations.values()
        if one.kind == "boundary" or (one.kind == "call" and len(one.arguments) == 1)
    }


def contract_call(interface: Interface) -> str:
    """Return the fitting call of a candidate that has the contract's interface."""
    return f"self.model.{interface.fit}({', '.join('$' + name for name in interface.inputs)})"


def forwarded(interface: Interface, name: str) -> str:
    """Return the reader that passes one of the contract's names on unchanged."""
    if not name:
        return "self.result"
    return f"self.model.{name}" + "($query)" * (name in queries(interface))


def literal(value: Any) -> str | None:
    """Return source for a plain value, or None for any other."""
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if type(value) in (list, tuple):
        items = [literal(item) for item in value]
        inner = ", ".join(map(str, items))
        return (
            None
            if None in items
            else f"[{inner}]"
            if type(value) is list
            else f"({inner}{',' * bool(items)})"
        )
    if type(value) is dict:
        pairs = [(literal(name), literal(item)) for name, item in value.items()]
        return (
            None
            if any(None in pair for pair in pairs)
            else "{" + ", ".join(f"{k}: {v}" for k, v in pairs) + "}"
        )
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    is_plain = value is None or type(value) in (bool, int, float, str)
    # A dollar sign would start a placeholder.
    return repr(value).replace("$", r"\x24") if is_plain else None


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]
