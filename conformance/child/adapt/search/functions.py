"""Searches the ways to call a function for one that gives a result of the right size."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.child.adapt.adapter.helpers import from_cells
from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.adapter.plan import LAYOUTS
from conformance.child.adapt.answers.found import Guesses
from conformance.child.adapt.calls.shapes import Shapes
from conformance.child.adapt.probes.measures import differ
from conformance.child.adapt.probes.values import Failed, are_equal, as_numbers, shaped
from conformance.child.adapt.reading import asks_for_frame
from conformance.child.adapt.search.calling import Function
from conformance.child.adapt.search.frames import DECLARED
from conformance.child.adapt.search.inputs import adjust_inputs
from conformance.child.adapt.search.outcome import Outcome


def search(shapes: Shapes) -> Outcome:
    """Return the first such way, or else the plainest."""
    function = Function(shapes)
    given = {name: name for name in function.interface.inputs}
    guard = adjust_inputs(function, given)
    first = function.outcome(function.call(given), guard)
    is_probed = {*function.sample.data} == {*given} and all(
        one.holds != "plain" for one in function.interface.observations.values()
    )
    if not is_probed or function.guesses.get("input", ("",))[0] == "table":
        return first
    value = function.value(first)
    if unpacked := _unpacked(function, first, value):
        return unpacked
    chosen = {name: one for name, one in function.choices.items() if name in ("rows", "layout")}
    if chosen or not _is_sized(function, value):
        for call, guesses in _alternatives(function, given, isinstance(value, Failed)):
            outcome = function.outcome(call, guard, guesses)
            is_allowed = all(guesses[name][0] == chosen[name] for name in guesses.keys() & chosen)
            if is_allowed and _is_sized(function, function.value(outcome)):
                return outcome
    elif framed := _with_frames(function, given, first):
        return framed
    return _per_class(function, first, value)


def _with_frames(function: Function, given: dict[str, str], plain: Outcome) -> Outcome | None:
    """Give it the DataFrame that it declares, if that changes its answer."""
    if "X" not in given or not asks_for_frame(function.prober.original):
        return None
    call = _call_in("frames", function, given)
    framed = function.outcome(call, plain.plan.guard, {"layout": ("frames", DECLARED)})
    before, after = (as_numbers(function.value(one)) for one in (plain, framed))
    is_alike = after is not None and np.shape(before) == after.shape
    return framed if is_alike and differ([before], [after], 1e-6) else None


def _unpacked(function: Function, outcome: Outcome, value: Any) -> Outcome | None:
    """Read the answer out of a tuple or a dict. Of several that fit, the first is a mere guess."""
    (wanted,) = function.interface.observations.values()

    def fits(item: Any) -> bool:
        array = as_numbers(item)
        if array is None or _result_shape(function):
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


def _result_shape(function: Function) -> list[int] | None:
    """Return the shape of a result that has a number per point or per pair of points."""
    (wanted,) = function.interface.observations.values()
    data = function.sample.data
    if {"X", "Y"} <= {*data}:
        return [len(data["X"]), len(data["Y"])]
    is_pointwise = function.interface.inputs[0] in ("x", "z") or len(wanted.shape or "") == 1
    return [len(data[function.interface.inputs[0]])] if is_pointwise else None


def _is_sized(function: Function, value: Any) -> bool:
    shape = _result_shape(function)
    return not isinstance(value, Failed) and (shape is None or shaped(value, *shape) is not None)


def _alternatives(
    function: Function, given: dict[str, str], raised: bool
) -> Iterator[tuple[str, Guesses]]:
    """Yield the calls that pass the data a point at a time, or in another container."""
    first, shape = function.interface.inputs[0], _result_shape(function)
    # With the contract's name for a matrix, a wrong shape is a fault and no convention.
    is_promised = function.slots.get("X") == "X" or (not raised and first in ("x", "z"))
    if shape and (not is_promised or "rows" in function.choices):
        guess = {"rows": ("one-by-one", "it gives one number for one point, or one pair")}
        if len(shape) == 2:
            yield f"[[{function.call(given | {'X': 'a', 'Y': 'b'})} for b in Y] for a in X]", guess
        elif first in ("x", "z"):
            single = function.call(given | {first: "a"})
            yield f"np.vectorize(lambda a: {single}, [float])({first})", guess
        else:
            yield f"[{function.call(given | {first: 'a'})} for a in {first}]", guess
    if (raised and not function.prober.is_unwritten) or "layout" in function.choices:
        for layout in ("lists", "frames"):
            yield (
                _call_in(layout, function, given),
                {"layout": (layout, "it raises an error on arrays")},
            )
    if raised and given.get("labels") == "labels" and "labels" not in function.slots:
        evidence = "it takes a table whose last column holds the labels"
        for table in ("labels[:, None]", "[labels[:, None].tolist()]"):
            yield function.call({"labels": table}), {"labels": ("column", evidence)}


def _per_class(function: Function, outcome: Outcome, value: Any) -> Outcome:
    """With no label to pass, it may answer for class 1, for every class, or for their mean."""
    assert outcome.found
    if "label" not in function.guesses:
        return outcome
    if shaped(value, 2) is not None:
        return replace(outcome, plan=replace(outcome.plan, train=f"{outcome.plan.train}[-1]"))
    other = function.value(outcome, label=0)
    if shaped(value) is None or are_equal(value, other):
        outcome.found.score = 0.0
    return outcome


def _call_in(layout: str, function: Function, given: dict[str, str]) -> str:
    """Return the call with each array as a list, or as a Series or DataFrame."""

    def contained(expression: str, sample: Any) -> str:
        if isinstance(sample, list) and expression.isidentifier():
            return f"[{contained('one', sample[0])} for one in {expression}]"
        if not (isinstance(sample, np.ndarray | list) or expression.endswith("]")):
            return expression
        is_vector = layout == "frames" and getattr(sample, "ndim", 1) == 1
        return f"pd.Series({expression})" if is_vector else LAYOUTS[layout].format(expression)

    data = function.sample.data
    return function.call({name: contained(one, data.get(name)) for name, one in given.items()})
