"""Lists the attributes and calls of a fitted candidate that may give one of the contract's answers."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from conformance.child.adapt.answers.found import Guesses
from conformance.child.adapt.answers.places import MAX_ITEMS, Place, parts, within
from conformance.child.adapt.calls.data import QUERY_DATA, bind_by_name, bind_data
from conformance.child.adapt.calls.links import NONE, Links, filler_for
from conformance.child.adapt.contract import forwarded, has_parameter
from conformance.child.adapt.names import data_names, is_like, member_names, ranked
from conformance.child.adapt.probes.measures import differ
from conformance.child.adapt.probes.prober import Fit
from conformance.child.adapt.probes.values import Failed, as_numbers
from conformance.child.adapt.reading import has_method, method_signature, methods_of, signature

# Passed for the true targets of the queries, which a candidate is never told.
NO_TARGETS = "np.zeros(len(X_new), int)"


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
        model, result = self.fit.model_and_result()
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
        return self.fit.plan.shown(reader, "query")

    def guess(self, name: str, reader: str, evidence: str) -> Guesses:
        """Return the guess that this reader is, unless it is the contract's own."""
        is_plain = reader == forwarded(self.fit.plan.interface, name)
        return {} if is_plain else {name or "result": (self.shown(reader), evidence)}

    def calls(self, name: str, aliases: Sequence[str] = (), rows: str = "$query") -> list[str]:
        """Return the calls that may stand for one of the contract's, the likeliest first."""
        if (chosen := self.chosen(name, rows)) is not None:
            return chosen
        return self._calls([name, *aliases], member_names.CALLS.get(name, ()), rows)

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
        plan = self.fit.plan
        if "$table" in " ".join([plan.build, plan.train, *found]):
            # Code that is trained on a table may expect the queries to end in a label too.
            wide = np.pad(self.fit.sample.data["X_new"], ((0, 0), (0, 1)))
            padded = plan.filled("$query", "query").replace("X_new", f"np.c_[X_new, {NO_TARGETS}]")
            for reader in filter(self._skips_last_column, self._in_batches(name, found, wide)):
                yield reader.replace("$query", padded)
        yield from self._in_batches(name, found)

    def _skips_last_column(self, reader: str) -> bool:
        """Say whether a further column changes the answers, whatever is in it."""
        rows = np.random.default_rng(0).normal(0.75, 1.0, (20, self.fit.lengths()["d"]))
        bare, zeros, nines = (
            [as_numbers(part.value) for part in parts(reader, self.fit.value(reader, one))[:1]]
            for one in (rows, np.c_[rows, np.zeros(20)], np.c_[rows, np.full(20, 9)])
        )
        return (
            bool(zeros and nines) and not differ(zeros, nines) and (not bare or differ(bare, zeros))
        )

    def _in_batches(self, name: str, found: list[str], X_new: Any = None) -> Iterator[str]:
        """Yield the calls as they are, and then in a loop over the rows."""
        yield from found
        for reader in (one for one in found if "$query" in one):
            if self._may_take_one_row(name, reader):
                single = reader.replace("$query", "x")
                answers = self.fit.value(f"[{single} for x in $query$each]", X_new)
                for part in parts(single, answers[0] if isinstance(answers, list) else answers):
                    yield f"[{part.reader} for x in $query$each]"

    def parts_of(self, readers: Iterable[str]) -> Iterator[Place]:
        """Yield what each reader gives, or the items of that if it is a tuple."""
        for reader in readers:
            yield from parts(reader, self.fit.value(reader))

    def can_answer(self, name: str, aliases: Sequence[str] = ()) -> bool:
        return next(self.predictions(name, aliases), None) is not None

    def _calls_beside(self) -> list[str]:
        """Return calls of its module's other functions, for a function that returns a tree."""
        plan, original = self.fit.plan, self.fit.prober.original
        if plan.build or not has_parameter(plan.interface, "max_depth"):
            return []
        module = inspect.getmodule(original)
        return [
            call
            for name in ranked(dir(module), ["predict"], [member_names.APPLYING])[:MAX_ITEMS]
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
            found += within(Place("self.result", "", roots["self.result"]), depth=2)
        if "self.model" in roots:
            found += list(within(Place("self.model", "", roots["self.model"]), depth=2))[1:]
        return found

    def named(self, name: str, aliases: Sequence[str] = ()) -> list[Place]:
        """Return the places whose names suit one of the contract's, after the nameless results."""
        if (chosen := self.chosen(name, "$X")) is not None:
            return [Place(one, name, self.fit.value(one)) for one in chosen]
        places = [one for one in self.places() if not is_like(one.name, member_names.STALE)]
        suited = ranked(
            [one.name for one in places], [name, *aliases], member_names.ATTRIBUTES.get(name, ())
        )
        return [
            one for wanted in ("", *filter(None, suited)) for one in places if one.name == wanted
        ]

    def getters(self, name: str) -> list[Place]:
        """Return the properties, and calls with no arguments, whose names suit an attribute."""
        kind, found = type(self.roots().get("self.model")), []
        for own in (one for one in dir(kind) if one[0] != "_" and one != self.trainer):
            member = inspect.getattr_static(kind, own, None)
            is_suited = ranked([own.removeprefix("get_")], [name], member_names.ATTRIBUTES[name])
            if not is_suited or is_like(own, member_names.ACTION):
                continue
            is_call = inspect.isfunction(member) and not method_signature(kind, own).required
            if is_call or isinstance(member, property):
                reader = f"self.model.{own}()" if is_call else f"self.model.{own}"
                found.append(Place(reader, own, self.fit.value(reader)))
        return found

    def _calls(self, exact: Sequence[str], patterns: Sequence[str], rows: str) -> list[str]:
        found = []
        for root, value in self.roots().items():
            if isinstance(value, np.ndarray | list | tuple | dict | int | float):
                continue
            # A candidate that has the contract's call is judged by it, whatever else it has.
            is_exact = has_method(value, exact[0])
            for method in exact[:1] if is_exact else ranked(methods_of(value), exact, patterns):
                if (root, method) != ("self.model", self.trainer):
                    found += self._ways_to_call(f"{root}.{method}", getattr(value, method), rows)
        return found

    def _ways_to_call(self, target: str, function: Any, rows: str) -> list[str]:
        """Return the calls of one function that pass it these rows as its queries."""
        taken = signature(function)
        data = bind_data(taken, self.links, QUERY_DATA)
        # The training data is passed only where a name asks for it.
        named = bind_by_name(taken, self.links, QUERY_DATA)
        data = {own: kind for own, kind in data.items() if kind == "$query" or own in named}
        # It may report its accuracy as well, against whatever it is given.
        data |= {own: NO_TARGETS for own in taken.required if is_like(own, data_names.TEST_TARGETS)}
        # Where nothing takes y, it is expected together with the rows.
        is_table = "y" in self.fit.plan.interface.inputs and "$y" not in data.values()
        given = {"$query": rows, "$X": "$table" if is_table and not self.fit.plan.train else "$X"}
        data = {own: given.get(kind, kind) for own, kind in data.items()}
        spare = [
            own
            for own in self.links.free(taken.defaults)
            if own in taken.required and own not in data
            if not filler_for(own) or is_like(own, f"({data_names.FITTED}|b|bias|intercept)0?")
        ]
        ways = [dict(zip(spare, one, strict=True)) for one in self._handed_back(spare)]
        ways = ways or [{}]
        if scored := self._scored_against(data):
            ways = [one | {scored: NO_TARGETS} for one in ways] + ways
        return [self.links.call(f"{target}(", taken, data | one) for one in ways]

    def _scored_against(self, data: dict[str, str]) -> str | None:
        """Return the y of predict(X, y), which holds the queries' targets if fit had its own."""
        plan = self.fit.plan
        if "$y" not in plan.build + plan.train or {*data.values()} != {"$query", "$y"}:
            return None
        return next((own for own in data if data[own] == "$y" and "train" not in own.lower()), None)

    def _handed_back(self, spare: list[str]) -> list[list[str]]:
        """Return what a call's further arguments may be: weights or a tree from the fit."""
        result, count = self.roots().get("self.result"), len(spare)
        ways = [["self.result"]] if count == 1 and result is not None else []
        if count and isinstance(result, tuple) and len(result) >= count:
            ways.append([f"self.result[{index}]" for index in range(count)])
        if count == 1 and is_like(spare[0], data_names.FITTED):
            ways += [[one.reader] for one in self.places() if is_like(one.name, data_names.FITTED)][
                :3
            ]
        return ways
