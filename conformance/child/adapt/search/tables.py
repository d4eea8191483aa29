"""Measures of impurity that take a data set, and are told which column to split or to count."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.child.adapt.names import data_names, is_like
from conformance.child.adapt.probes.values import are_equal, shaped
from conformance.child.adapt.search.calling import Function

TWO_CHILDREN = ("if len(children) != 2:", '    raise NotImplementedError("two children only")')
# The columns of the data set: the child that each row goes to, and its label.
OF_A_SPLIT = (
    "x = np.repeat(range(len(children)), [len(child) for child in children])",
    "y = np.concatenate([child for child in children if len(child)])",
)
OF_A_NODE = ("x, y = np.zeros(len(labels), int), labels",)
PURE, MIXED = [[0, 0, 0], [1, 1]], [[0, 1, 1], [0, 1, 0, 0]]
THREE = [0, 0, 0, 1], [1, 1, 0, 1, 1], [0, 1, 0]


def take_as_table(function: Function, given: dict[str, str]) -> tuple[str, ...] | None:
    """Make up the data set that its arguments are named for, and return the lines that do so."""
    roles = _roles(function)
    is_wanted = function.choices.get("input", "table") == "table"
    if not (roles and is_wanted and given.keys() & {"children", "labels"}):
        return None
    lines = OF_A_SPLIT if "children" in given else OF_A_NODE
    by_position, function.slots = function.slots, roles
    forms = [one for one in _forms({*roles.values()}) if {*roles.values()} <= {*one}]
    working = (one for one in forms if _value(function, one, lines, MIXED) is not None)
    first = next(working, None)
    if first is None:
        function.slots = by_position
        return None
    # Indexing an array as if it were a DataFrame may well give some number.
    proven = next((one for one in forms if _measures_mixing(function, one, lines)), None)
    form, function.is_sure = proven or first, proven is not None
    given |= form
    evidence = "its arguments are named for a data set and its columns"
    function.guesses["input"] = ("table", evidence)
    is_binary = "children" in given and _merges_children(function, form)
    return (*TWO_CHILDREN, *lines) if is_binary else lines


def _roles(function: Function) -> dict[str, str]:
    """Return what each argument is named for, if that accounts for all that it requires."""
    roles, defaults = {}, function.inner.defaults
    for own in function.free():
        role = next((role for role, like in data_names.OF_TABLES.items() if is_like(own, like)), "")
        names_a_column = role in ("target", "feature") and isinstance(defaults[own], str | int)
        if own in function.inner.required or names_a_column:
            roles[own] = role
    kinds = {*roles.values()}
    return roles if "" not in kinds and len(kinds) == len(roles) > 1 else {}


def _forms(roles: set[str]) -> Iterator[dict[str, str]]:
    """Yield the expression for each role, in each form that the data set may take."""
    split = {"threshold": "0.5", "mask": "x == 0", "left": "np.flatnonzero(x == 0)"}
    split["right"] = "np.flatnonzero(x == 1)"
    if not {"data", "feature"} <= roles and "target" in roles:
        for vector in ("{}", "{}.tolist()", "pd.Series({})"):
            x, y = vector.format("x"), vector.format("y")
            yield split | {"data": x, "feature": x, "target": y}
    if "target" in roles:
        yield split | {"data": "x[:, None]", "feature": "0", "target": "y"}
        yield split | {"data": 'pd.DataFrame({"x": x})', "feature": '"x"', "target": "pd.Series(y)"}
    for table in ("np.c_[x, y]", "np.c_[x, y].tolist()"):
        yield split | {"data": table, "feature": "0", "target": "1"}
    for table in ('pd.DataFrame({"x": x, "y": y})', '[{"x": a, "y": b} for a, b in zip(x, y)]'):
        yield split | {"data": table, "feature": '"x"', "target": '"y"'}


def _value(function: Function, form: dict[str, str], lines: tuple[str, ...], parts: Any) -> Any:
    """Return the gain of the split into these parts, or else the first part's impurity."""
    children, labels = [*map(np.array, parts)], np.concatenate(parts)
    data = {"children": children, "parent_labels": labels}
    outcome = function.outcome(function.call(form), lines)
    return shaped(function.value(outcome, **data, labels=children[0]))


def _measures_mixing(function: Function, form: dict[str, str], lines: tuple[str, ...]) -> bool:
    """Say whether the answer depends on how mixed the labels are, and not on the rows' order."""
    turns = [[np.roll(part, step) for part in MIXED] for step in range(3)]
    pure, mixed, *again = (_value(function, form, lines, one) for one in (PURE, *turns))
    is_steady = all(are_equal(mixed, one) for one in again)
    return pure is not None and is_steady and not are_equal(pure, mixed)


def _merges_children(function: Function, form: dict[str, str]) -> bool:
    """Say whether it splits in two, whatever the number of values in the column."""
    if {*function.slots.values()} & {"threshold", "mask", "left"}:
        return True
    a, b, c = THREE
    whole = _value(function, form, OF_A_SPLIT, THREE)
    merged = ([a, b + c], [a + c, b], [a + b, c])
    return any(are_equal(whole, _value(function, form, OF_A_SPLIT, one)) for one in merged)
