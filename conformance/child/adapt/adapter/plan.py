"""A way to call a candidate.

Expressions are templates. `$n_clusters` is a parameter; `$X`, `$y` and `$query` are the data as
the candidate takes it; `$rows` and `$labels` are X and y as arrays; `$d` counts its features,
`$weights` is the shape of a weight vector, and `$table` is X and y in one. `$each` makes a
loop over the data go by rows.
"""

import re
from dataclasses import dataclass, field
from string import Template

from conformance.child.adapt.contract import contract_call
from conformance.interface import Interface

# How the rows, and then the targets, are given in each layout.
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
# Where a column of ones is added to the rows.
CONSTANTS = {
    "none": "{}",
    "first": "np.insert({}, 0, 1, axis=1)",
    "last": "np.insert({0}, {0}.shape[1], 1, axis=1)",
}
TWO_CLASSES = ("if len(np.unique(y)) > 2:", '    raise NotImplementedError("two classes only")')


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

    def filled(self, template: str, place: str) -> str:
        """Return an expression as it is written in "__init__", in "fit" or in a "query"."""
        rows, labels = ("self.X", "self.y") if place == "query" else ("X", "y")
        if given := [one for one in self.interface.inputs if one in LABEL_INPUTS]:
            labels = f"np.r_[{', '.join(given)}]"
        prefix = "" if place == "__init__" else "self."
        parameters = self.presets | {name: prefix + name for name in self.arguments}
        parameters |= {
            name: Template(one).substitute(parameters, rows=rows)
            for name, one in self.conversions.items()
            if name in parameters
        }
        d = f"{rows}.shape[1]" if self.constant == "none" else f"{rows}.shape[1] + 1"
        X = self._laid_out(rows)
        return Template(template).substitute(
            parameters,
            X=f"{X}.assign(y={labels})" if self.layout == "named-target" else X,
            y=self._targets(labels),
            table=self._table(rows, labels),
            query=self._laid_out("X_new"),
            each=".iloc" if "DataFrame" in LAYOUTS[self.layout] else "",
            rows=rows,
            labels=labels,
            d=d,
            weights=f"({d}, 1)" if "column" in self.coding else d,
        )

    def shown(self, template: str, place: str) -> str:
        """Return an expression as the user would give it."""
        return self.filled(template, place).replace("self.", "")

    def _laid_out(self, rows: str) -> str:
        return LAYOUTS[self.layout].format(CONSTANTS[self.constant].format(rows))

    def _targets(self, labels: str) -> str:
        if self.layout == "frames" and self.coding not in ("0/1", "-1/+1"):
            return f'pd.DataFrame({labels}).add_prefix("y")'
        is_upright = "column" in self.coding or self.interface.role == "transformer"
        if self.layout == "transposed" and is_upright:
            return labels
        return TARGET_LAYOUTS[self.layout].format(labels)

    def _table(self, rows: str, labels: str) -> str:
        if self.layout == "by-class":
            return f"{{c: {rows}[{labels} == c] for c in np.unique({labels})}}"
        if self.layout == "named-columns":
            return f"{self._laid_out(rows)}.assign(label={labels})"
        with_constant = CONSTANTS[self.constant].format(rows)
        return LAYOUTS[self.layout].format(f"np.c_[{with_constant}, {labels}]")
