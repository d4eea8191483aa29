"""The places where a fitted candidate may keep an answer, and the calls that may give one."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from conformance.child.adapt import names
from conformance.child.adapt.binding import bind_by_name, bind_data
from conformance.child.adapt.links import NONE, Links, filler_for
from conformance.child.adapt.names import is_like
from conformance.child.adapt.plan import literal
from conformance.child.adapt.probing import Failed, Fit, as_numbers
from conformance.child.adapt.reading import has_method, method_signature, methods_of, signature

MAX_ITEMS = 6


class Place(NamedTuple):
    """An expression that reads a value, and the name under which that is kept."""

    reader: str
    name: str
    value: Any


@dataclass
class Found:
    """The readers of a candidate's answers, and how well they did on the easy sample."""

    readers: dict[str, str] = field(default_factory=dict)
    # By subject: the value that is shown, and the evidence.
    guesses: dict[str, tuple[str, str]] = field(default_factory=dict)
    # 1 is a right answer, and 0 a well-formed one that is not at all right.
    score: float = 0.0
    # Set when only a right answer could show that it has been read properly.
    needs_proof: bool = False
    guard: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    # The count that it does not take, and that the reader applies to its full answer.
    applies: str = ""
    # The clusters of the sample's rows, as asking twice may give others.
    labels: Any = None

    @property
    def is_right(self) -> bool:
        return self.score >= 0.95


@dataclass
class Finder:
    """Looks through one fit."""

    fit: Fit
    links: Links
    choices: dict[str, str]
    # False while everything about the candidate is as the contract says.
    is_foreign: bool
    # The call of a function that takes the queries together with the training data.
    direct: str = ""
    # The method that did the fitting, which would do it again if it were asked for answers.
    trainer: str = ""

    def roots(self) -> dict[str, Any]:
        """Return the model, and what the fitting returned if that is something else."""
        model, result = (vars(self.fit.outcome).get(name) for name in ("model", "result"))
        found = {"self.model": model, "self.result": None if result is model else result}
        return {reader: value for reader, value in found.items() if value is not None}

    def has(self, name: str) -> bool:
        """Say whether the model has a call or attribute of this name."""
        model = self.roots().get("self.model")
        found = self.fit.prober.attempt(lambda: getattr(model, name, None) is not None)
        return found is not False and name != self.trainer

    def chosen(self, name: str, rows: str = "$query") -> list[str] | None:
        """Return the reader that the user has given for this name, none, or None if not asked."""
        if (choice := self.choices.get(name or "result")) is None:
            return None
        if choice == NONE:
            return []
        if choice.isidentifier() and choice != "result":
            return self._calls([choice], (), rows) or [f"self.model.{choice}"]
        words = {"model": "self.model", "result": "self.result", "X": "$rows", "y": "$labels"}
        words |= {one: f"${one}" for one in self.fit.plan.arguments}
        pattern = r"""(?<![\w.'"])\w+\b(?!=[^=])"""
        return [
            re.sub(pattern, lambda word: words.get(word[0], word[0]), choice.replace("$", "$$"))
        ]

    def shown(self, reader: str) -> str:
        """Return a reader as the user would give it."""
        return self.fit.plan.filled(reader, "query").replace("self.", "")

    def calls(self, name: str, aliases: Sequence[str] = (), rows: str = "$query") -> list[str]:
        """Return the calls that may stand for one of the contract's, the likeliest first."""
        chosen = self.chosen(name, rows)
        return (
            self._calls([name, *aliases], names.CALLS.get(name, ()), rows)
            if chosen is None
            else chosen
        )

    def predictions(self, name: str, aliases: Sequence[str] = ()) -> Iterator[str]:
        """Yield the readers that may answer a batch of queries, also a row at a time."""
        found = self.calls(name, aliases)
        if name in self.choices:
            yield from found
            return
        found += [self.direct] if self.direct else []
        if not found and callable(self.roots().get("self.result")):
            found = ["self.result($query)"]
        found = found or self._calls_beside()
        yield from found
        for reader in (one for one in found if "$query" in one):
            if self._may_take_one_row(name, reader):
                single = reader.replace("$query", "x")
                answers = self.fit.value(f"[{single} for x in $query$each]")
                for part in parts(single, answers[0] if isinstance(answers, list) else answers):
                    yield f"[{part.reader} for x in $query$each]"

    def can_answer(self, name: str, aliases: Sequence[str] = ()) -> bool:
        return next(self.predictions(name, aliases), None) is not None

    def _calls_beside(self) -> list[str]:
        """Return calls of its module's other functions, for a function that returns a tree."""
        plan, original = self.fit.plan, self.fit.prober.original
        if plan.build or all(one.name != "max_depth" for one in plan.interface.parameters):
            return []
        module = inspect.getmodule(original)
        return [
            call
            for name in names.ranked(dir(module), ["predict"], [names.APPLYING])[:MAX_ITEMS]
            if inspect.isfunction(found := self.fit.prober.attempt(partial(getattr, module, name)))
            for call in self._ways_to_call(f"beside(original, {name!r})", found, "$query")
            if "self.result" in call
        ]

    def _may_take_one_row(self, name: str, reader: str) -> bool:
        """With the contract's very names, one plain answer to a whole batch is a fault."""
        model = self.roots().get("self.model")
        is_promised = has_method(model, name) and "X" in method_signature(model, name).defaults
        return (
            self.is_foreign or not is_promised or isinstance(self.fit.value(reader), tuple | Failed)
        )

    def places(self) -> list[Place]:
        """Return what the fitting returned, its parts, and then the model's attributes."""
        roots = self.roots()
        found: list[Place] = []
        if "self.result" in roots:
            found += _within(Place("self.result", "", roots["self.result"]), depth=2)
        if "self.model" in roots:
            found += list(_within(Place("self.model", "", roots["self.model"]), depth=2))[1:]
        return found

    def named(self, name: str, aliases: Sequence[str] = ()) -> list[Place]:
        """Return the places whose names suit one of the contract's, after the nameless results."""
        if (chosen := self.chosen(name, "$X")) is not None:
            return [Place(one, name, self.fit.value(one)) for one in chosen]
        places = [one for one in self.places() if not is_like(one.name, names.STALE)]
        suited = names.ranked(
            [one.name for one in places], [name, *aliases], names.ATTRIBUTES.get(name, ())
        )
        return [
            one for wanted in ("", *filter(None, suited)) for one in places if one.name == wanted
        ]

    def getters(self, name: str) -> list[Place]:
        """Return the properties, and calls with no arguments, whose names suit an attribute."""
        kind, found = type(self.roots().get("self.model")), []
        for own in (one for one in dir(kind) if one[0] != "_" and one != self.trainer):
            member = inspect.getattr_static(kind, own, None)
            is_suited = names.ranked([own.removeprefix("get_")], [name], names.ATTRIBUTES[name])
            if not is_suited or is_like(own, names.ACTION):
                continue
            is_call = inspect.isfunction(member) and not method_signature(kind, own).required
            if is_call or isinstance(member, property):
                reader = f"self.model.{own}" + "()" * is_call
                found.append(Place(reader, own, self.fit.value(reader)))
        return found

    def _calls(self, exact: Sequence[str], patterns: Sequence[str], rows: str) -> list[str]:
        found = []
        for root, value in self.roots().items():
            if isinstance(value, np.ndarray | list | tuple | dict | int | float):
                continue
            # A candidate that has the contract's call is judged by it, whatever else it has.
            own = (
                [exact[0]]
                if has_method(value, exact[0])
                else names.ranked(methods_of(value), exact, patterns)
            )
            for method in own:
                if (root, method) != ("self.model", self.trainer):
                    found += self._ways_to_call(f"{root}.{method}", getattr(value, method), rows)
        return found

    def _ways_to_call(self, target: str, function: Any, rows: str) -> list[str]:
        taken = signature(function)
        data = bind_data(taken, self.links, ("$query", "$X", "$y"))
        # The training data is passed only where a name asks for it.
        named = bind_by_name(taken, self.links, ("$query", "$X", "$y"))
        data = {own: kind for own, kind in data.items() if kind == "$query" or own in named}
        # It may report its accuracy as well, against whatever it is given.
        data |= {
            own: "np.zeros(len(X_new), int)"
            for own in taken.required
            if is_like(own, names.TEST_TARGETS)
        }
        spare = [
            own
            for own in self.links.free(taken.defaults)
            if own in taken.required and own not in data
        ]
        # Where nothing takes y, it is expected together with the rows.
        is_table = "y" in self.fit.plan.interface.inputs and "$y" not in data.values()
        given = {"$query": rows, "$X": "$table" if is_table and not self.fit.plan.train else "$X"}
        data = {own: given.get(kind, kind) for own, kind in data.items()}
        spare = [
            own
            for own in spare
            if not filler_for(own) or is_like(own, f"({names.FITTED}|b|bias|intercept)0?")
        ]
        ways = [dict(zip(spare, one, strict=True)) for one in self._handed_back(spare)]
        return [self.links.call(f"{target}(", taken, data | one) for one in ways or [{}]]

    def _handed_back(self, spare: list[str]) -> list[list[str]]:
        """Return what a call's further arguments may be: weights or a tree from the fit."""
        result, count = self.roots().get("self.result"), len(spare)
        ways = [["self.result"]] if count == 1 and result is not None else []
        if count and isinstance(result, tuple) and len(result) >= count:
            ways.append([f"self.result[{index}]" for index in range(count)])
        if count == 1 and is_like(spare[0], names.FITTED):
            ways += [[one.reader] for one in self.places() if is_like(one.name, names.FITTED)][:3]
        return ways


def parts(reader: str, value: Any) -> list[Place]:
    """Return a value, or its items if it is a tuple such as (labels, confidences)."""
    if isinstance(value, tuple) and len(value) <= MAX_ITEMS:
        return [Place(f"{reader}[{index}]", "", item) for index, item in enumerate(value)]
    return [] if isinstance(value, Failed) else [Place(reader, "", value)]


def shaped(value: Any, *shape: int) -> Any:
    """Return the value as floats of this shape, if only axes of length 1 differ, or None."""
    array = as_numbers(value)
    if array is None or array.squeeze().shape != tuple(size for size in shape if size != 1):
        return None
    return array.reshape(shape)


def _within(place: Place, depth: int) -> Iterator[Place]:
    yield place
    reader, name, value = place
    inner: list[Place] = []
    if (
        isinstance(value, dict)
        and value
        and all(re.fullmatch(r"\D*\d+", str(one)) for one in value)
        and len({re.sub(r"\d", "", str(one)).strip("-") for one in value}) == 1
    ):
        yield Place(f"list({reader}.values())", name, list(value.values()))
    elif isinstance(value, dict):
        inner = [
            Place(f"{reader}[{literal(one)}]", one, item)
            for one, item in value.items()
            if type(one) is str
        ]
    elif isinstance(value, tuple | list) and 0 < len(value) <= MAX_ITEMS:
        yield from _fields(reader, name, value)
        inner = parts(reader, tuple(value)) if reader == "self.result" else []
    elif hasattr(value, "__dict__") and not hasattr(value, "__array__") and reader.count(".") == 1:
        inner = [
            Place(f"{reader}.{one}", one, item)
            for one, item in vars(value).items()
            if one.isidentifier()
        ]
    for one in inner if depth else ():
        yield from _within(one, depth - 1)


def _fields(reader: str, whole: str, items: Sequence[Any]) -> Iterator[Place]:
    """Yield each field of a list that has a tuple, a dict or an object per cluster."""
    if all(
        isinstance(one, tuple | list) and len(one) == len(items[0]) <= MAX_ITEMS for one in items
    ):
        for index, column in enumerate(
            zip(*items, strict=True) if is_like(whole, names.RECORDS) else ()
        ):
            yield Place(f"[one[{index}] for one in {reader}]", whole, list(column))
    is_dict = isinstance(items[0], dict)
    records: list[Any] = [item if is_dict else getattr(item, "__dict__", None) for item in items]
    if all(isinstance(one, dict) and one.keys() == records[0].keys() for one in records):
        for name in (one for one in records[0] if type(one) is str and one.isidentifier()):
            item = f"one[{name!r}]" if is_dict else f"one.{name}"
            yield Place(f"[{item} for one in {reader}]", name, [one[name] for one in records])
