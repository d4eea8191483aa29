"""A function whose arguments have been matched to the interface's inputs."""

from typing import Any

import numpy as np

from conformance.child.adapt import names, reading
from conformance.child.adapt.arguments import link, link_leftovers
from conformance.child.adapt.binding import in_order
from conformance.child.adapt.conversions import planned
from conformance.child.adapt.links import Links
from conformance.child.adapt.outcome import Outcome
from conformance.child.adapt.places import Found, shaped
from conformance.child.adapt.reading import REQUIRED, Signature
from conformance.child.adapt.samples import easy
from conformance.child.adapt.shapes import Shape, Shapes


class Function:
    """The ways to call one function, given an expression for each of its inputs."""

    def __init__(self, shapes: Shapes) -> None:
        self.prober, self.interface, self.choices = shapes.prober, shapes.interface, shapes.choices
        self.sample = easy(self.interface)
        original = self.prober.original
        self.outer, self.inner = Signature({}), reading.signature(original)
        self.is_curried = isinstance(original, type) and "__call__" in dir(original)
        if self.is_curried:
            self.outer, self.inner = self.inner, reading.method_signature(original, "__call__")
        keywords = reading.keywords_in(original) if self.inner.any_keyword else None
        defaults = self.outer.defaults | self.inner.defaults
        self.links: Links = link(self.interface, defaults, shapes.settings, self.choices, keywords)
        if not self.free() and not self.inner.any_positional and not self.is_curried:
            # It takes the parameters alone, so it gives the function.
            self.outer, self.inner = self.inner, Signature({}, any_positional=True)
            self.is_curried = True
        self.guesses: dict[str, tuple[str, str]] = {}
        self.is_sure = True
        self.slots = self._slots()
        link_leftovers(self.interface, self.links, {*self.slots}, self.choices)
        for own in (one for one in self.free() if one in self.inner.required):
            if own not in self.slots and names.is_like(own, names.CLASS_LIST):
                self.links.offered[own] = "np.unique($labels).tolist()"

    def free(self) -> list[str]:
        return list(self.links.free(self.inner.defaults))

    def _slots(self) -> dict[str, str]:
        """Return the input that each argument takes: by position, unless all the names differ."""
        inputs, free = self.interface.inputs, self.free()
        if order := self.choices.get("arguments"):
            self.guesses["arguments"] = (order, "given")
            return dict(zip(free, in_order(order, inputs), strict=False))
        leading = [own for own in free if own not in self.inner.keyword_only]
        if self.inner.any_positional and len(leading) < len(inputs):
            return dict(zip([*leading, *(f"*{name}" for name in inputs)], inputs, strict=False))
        named: dict[str, str] = {}
        for name in inputs:
            found = names.ranked(
                [own for own in free if own not in named], [name], [names.INPUTS.get(name, "")]
            )
            named |= {found[0]: name} if found else {}
        # An argument that has a default is left alone unless its name asks for an input.
        usable = [own for own in free if own in named or self.inner.defaults[own] is REQUIRED]
        if len(usable) < len(inputs) and "label" not in inputs:
            usable = free
        by_position = dict(zip(usable, inputs, strict=False))
        if len(named) == len(inputs) or ({*named} == {*by_position} and len(named) > 1):
            if list(named) != free[: len(named)] and sorted(named, key=free.index) != list(named):
                order = ", ".join(named[own] for own in free if own in named)
                self.guesses["arguments"] = (order, "by the names of its arguments")
            return named
        return by_position

    def call(self, given: dict[str, str]) -> str:
        target = (
            self.links.call("original(", self.outer, {}, is_first=True)
            if self.is_curried
            else "original"
        )
        data = {own: given[name] for own, name in self.slots.items()}
        return self.links.call(f"{target}(", self.inner, data, is_first=not self.is_curried)

    def outcome(self, call: str, guard: tuple[str, ...], guesses: dict[str, Any]) -> Outcome:
        plan = planned(
            self.prober, self.interface, self.links, self.choices, train=call, guard=guard
        )
        return Outcome(
            Shape(plan, self.links),
            plan,
            Found(
                guesses=self.guesses | guesses,
                score=float(self.is_sure),
                needs_proof=True,
                guard=guard,
            ),
        )

    def value(self, outcome: Outcome) -> Any:
        return self.prober.fit(outcome.plan, self.sample).outcome


def are_equal(first: Any, second: Any) -> bool:
    numbers = [shaped(one) for one in (first, second)]
    return all(one is not None for one in numbers) and bool(np.isclose(*numbers))
