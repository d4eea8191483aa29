"""Searches the ways to call a function for one that gives a result of the right size."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.child.adapt.calling import Function, are_equal
from conformance.child.adapt.helpers import from_cells
from conformance.child.adapt.inputs import adjust
from conformance.child.adapt.outcome import Outcome
from conformance.child.adapt.places import shaped
from conformance.child.adapt.plan import literal
from conformance.child.adapt.probing import Failed, as_numbers
from conformance.child.adapt.samples import Sample
from conformance.child.adapt.shapes import Shapes

CONTAINERS = {"lists": "{}.tolist()", "frames": "pd.Series({})"}


def search(shapes: Shapes) -> Outcome:
    """Return the first such way, or else the plainest."""
    function = Function(shapes)
    given = {name: name for name in function.interface.inputs}
    guard = adjust(function, given)
    first = function.outcome(function.call(given), guard, {})
    is_probed = {*function.sample.data} == {*given} and all(
        one.holds != "plain" for one in function.interface.observations.values()
    )
    if not is_probed:
        return first
    value = function.value(first)
    if unpacked := _unpacked(function, first, value):
        return unpacked
    if _is_sized(function, value) and not function.choices.keys() & {"rows", "layout"}:
        return _per_class(function, first, value)
    for call, guesses in _alternatives(function, given, isinstance(value, Failed)):
        outcome = function.outcome(call, guard, guesses)
        chosen = {
            name: function.choices[name] for name in ("rows", "layout") if name in function.choices
        }
        if all(guesses.get(name, (one,))[0] == one for name, one in chosen.items()) and _is_sized(
            function, function.value(outcome)
        ):
            return outcome
    return _per_class(function, first, value)


def _unpacked(function: Function, outcome: Outcome, value: Any) -> Outcome | None:
    """Read the answer out of a tuple or a dict. Of several that fit, the first is a mere guess."""
    (wanted,) = function.interface.observations.values()

    def fits(item: Any) -> bool:
        array = as_numbers(item)
        if array is None or _lengths(function):
            return array is not None and _is_sized(function, item)
        # A result of no stated shape is a table of the classes.
        return bool(array.ndim == (2 if wanted.shape is None else len(wanted.shape)))

    is_per_class = "label" in function.guesses and shaped(value, 2) is not None
    if choice := function.choices.get("result"):
        readers = [choice]
    elif not isinstance(value, tuple | dict) or fits(value) or is_per_class:
        return None
    else:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        readers = [f"result[{literal(key)}]" for key, item in items if fits(item)]
        if isinstance(value, dict) and fits(function.prober.attempt(lambda: from_cells(value))):
            readers = ["from_cells(result)"]
    reader = next(iter(readers), "result")
    call = re.sub(r"\bresult\b", lambda _: outcome.plan.train, reader, count=1)
    evidence = f"{len(readers)} of the things that it returns could be the answer"
    function.is_sure &= len(readers) == 1
    return function.outcome(call, outcome.plan.guard, {"result": (reader, evidence)})


def _lengths(function: Function) -> list[int] | None:
    """Return the shape of a result that has a number per point or per pair of points."""
    (wanted,) = function.interface.observations.values()
    data = function.sample.data
    if {"X", "Y"} <= {*data}:
        return [len(data["X"]), len(data["Y"])]
    is_pointwise = function.interface.inputs[0] in ("x", "z") or len(wanted.shape or "") == 1
    return [len(data[function.interface.inputs[0]])] if is_pointwise else None


def _is_sized(function: Function, value: Any) -> bool:
    shape = _lengths(function)
    return not isinstance(value, Failed) and (shape is None or shaped(value, *shape) is not None)


def _alternatives(
    function: Function, given: dict[str, str], raised: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    first, shape = function.interface.inputs[0], _lengths(function)
    # With the contract's name for a matrix, a wrong shape is a fault and no convention.
    is_promised = function.slots.get("X") == "X" or (not raised and first in ("x", "z"))
    if shape and (not is_promised or "rows" in function.choices):
        guess = {"rows": ("one-by-one", "it gives one number for one point, or one pair")}
        if len(shape) == 2:
            yield f"[[{function.call(given | {'X': 'a', 'Y': 'b'})} for b in Y] for a in X]", guess
        elif first in ("x", "z"):
            yield (
                f"np.vectorize(lambda a: {function.call(given | {first: 'a'})}, [float])({first})",
                guess,
            )
        else:
            yield f"[{function.call(given | {first: 'a'})} for a in {first}]", guess
    for layout, form in CONTAINERS.items() if raised or "layout" in function.choices else ():
        changed = {
            name: _contained(one, function.sample.data.get(name), form)
            for name, one in given.items()
        }
        yield function.call(changed), {"layout": (layout, "it raises an error on arrays")}
    if raised and given.get("labels") == "labels" and "labels" not in function.slots:
        evidence = "it takes a table whose last column holds the labels"
        yield function.call({"labels": "labels[:, None]"}), {"labels": ("column", evidence)}


def _per_class(function: Function, outcome: Outcome, value: Any) -> Outcome:
    """With no label to pass, it may answer for class 1, for every class, or for their mean."""
    assert outcome.found
    if "label" not in function.guesses:
        return outcome
    if shaped(value, 2) is not None:
        return replace(outcome, plan=replace(outcome.plan, train=f"{outcome.plan.train}[-1]"))
    other = function.prober.fit(outcome.plan, Sample(function.sample.data | {"label": 0})).outcome
    if shaped(value) is None or are_equal(value, other):
        outcome.found.score = 0.0
    return outcome


def _contained(expression: str, sample: Any, form: str) -> str:
    if isinstance(sample, list) and expression.isidentifier():
        return f"[{form.format('one')} for one in {expression}]"
    is_array = isinstance(sample, np.ndarray | list) or expression.endswith("]")
    return form.format(expression) if is_array else expression
