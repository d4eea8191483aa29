"""A function whose arguments have been matched to the interface's inputs."""

from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.answers.found import Found, Guesses
from conformance.child.adapt.calls.conversions import plan_with
from conformance.child.adapt.calls.data import in_order
from conformance.child.adapt.calls.parameters import link, link_leftovers
from conformance.child.adapt.calls.shapes import Shape, Shapes
from conformance.child.adapt.names import data_names, is_like, ranked
from conformance.child.adapt.probes.samples import easy_sample
from conformance.child.adapt.reading import REQUIRED, Signature
from conformance.child.adapt.search.outcome import Outcome


class Function:
    """The ways to call one function, given an expression for each of its inputs.

    A curried one is called as original(outer)(inner). Any other has no outer arguments.
    """

    def __init__(self, shapes: Shapes) -> None:
        self.prober, self.interface, self.choices = shapes.prober, shapes.interface, shapes.choices
        self.sample = easy_sample(self.interface)
        original = self.prober.original
        self.outer, self.inner = Signature({}), reading.signature(original)
        self.is_curried = isinstance(original, type) and "__call__" in dir(original)
        if self.is_curried:
            self.outer, self.inner = self.inner, reading.method_signature(original, "__call__")
        keywords = reading.keywords_in(original) if self.inner.any_keyword else None
        defaults = self.outer.defaults | self.inner.defaults
        self.links = link(self.interface, defaults, shapes.settings, self.choices, keywords)
        if not self.free() and not self.inner.any_positional and not self.is_curried:
            # It takes the parameters alone, so it gives the function.
            self.outer, self.inner = self.inner, Signature({}, any_positional=True)
            self.is_curried = True
        self.guesses: Guesses = {}
        self.is_sure = True
        self.slots = self._slots()
        link_leftovers(self.interface, self.links, {*self.slots}, self.choices)
        for own in (one for one in self.free() if one in self.inner.required):
            if own not in self.slots and is_like(own, data_names.CLASS_LIST):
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
            found = ranked(
                [own for own in free if own not in named], [name], [data_names.INPUTS.get(name, "")]
            )
            if found:
                named[found[0]] = name
        # An argument that has a default is left alone unless its name asks for an input.
        usable = [own for own in free if own in named or self.inner.defaults[own] is REQUIRED]
        if len(usable) < len(inputs) and "label" not in inputs:
            usable = free
        by_position = dict(zip(usable, inputs, strict=False))
        if len(named) == len(inputs) or ({*named} == {*by_position} and len(named) > 1):
            if sorted(named, key=free.index) != list(named):
                order = ", ".join(named[own] for own in free if own in named)
                self.guesses["arguments"] = (order, "by the names of its arguments")
            return named
        return by_position

    def call(self, given: dict[str, str]) -> str:
        """Return the source of the call."""
        target = "original"
        if self.is_curried:
            target = self.links.call("original(", self.outer, {}, is_first=True)
        data = {own: given[name] for own, name in self.slots.items()}
        return self.links.call(f"{target}(", self.inner, data, is_first=not self.is_curried)

    def outcome(
        self, call: str, guard: tuple[str, ...] = (), guesses: Guesses | None = None
    ) -> Outcome:
        plan = plan_with(
            self.prober, self.interface, self.links, self.choices, train=call, guard=guard
        )
        guesses = self.guesses | (guesses or {})
        found = Found(guesses=guesses, score=float(self.is_sure), needs_proof=True, guard=guard)
        return Outcome(Shape(plan, self.links), plan, found)

    def value(self, outcome: Outcome, **changed: Any) -> Any:
        """Return its result on the sample, in which these inputs are changed."""
        return self.prober.fit(outcome.plan, self.sample.changed(**changed)).returned
