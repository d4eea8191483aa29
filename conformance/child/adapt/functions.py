"""Fits a function to an interface whose role is "function"."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.child.adapt import names, reading
from conformance.child.adapt.arguments import Links, link, link_leftovers
from conformance.child.adapt.conversions import planned
from conformance.child.adapt.estimators import Outcome
from conformance.child.adapt.names import is_like
from conformance.child.adapt.places import Found, shaped
from conformance.child.adapt.probing import Failed, as_numbers
from conformance.child.adapt.reading import REQUIRED, Signature
from conformance.child.adapt.samples import Sample, easy
from conformance.child.adapt.shapes import Shape, Shapes
from conformance.errors import UsageError, unknown_name

TWO_CHILDREN = ("if len(children) != 2:", '    raise NotImplementedError("two children only")')
# Each form of a class distribution: the expression that gives it, an even and an uneven value.
DISTRIBUTIONS = {
    "shares": ("np.unique(labels, return_counts=True)[1] / len(labels)", [0.5, 0.5], [0.25, 0.75]),
    "counts": ("np.unique(labels, return_counts=True)[1]", [4, 4], [2, 6]),
    "share": ("np.mean(labels == labels.max())", 0.5, 0.25),
}
CONTAINERS = {"lists": "{}.tolist()", "frames": "pd.Series({})"}


class Function:
    """The ways to call one function, given an expression for each of its inputs."""

    def __init__(self, shapes: Shapes) -> None:
        self.prober, self.interface, self.choices = shapes.prober, shapes.interface, shapes.choices
        self.sample = easy(self.interface)
        original = self.prober.original
        self.outer, self.inner = Signature({}), reading.signature(original)
        if isinstance(original, type) and "__call__" in dir(original):
            self.outer, self.inner = self.inner, reading.method_signature(original, "__call__")
        keywords = reading.keywords_in(original) if self.inner.any_keyword else None
        defaults = self.outer.defaults | self.inner.defaults
        self.links: Links = link(self.interface, defaults, shapes.settings, self.choices, keywords)
        self.is_curried = isinstance(original, type) and "__call__" in dir(original)
        if not self._free() and not self.inner.any_positional and not self.is_curried:
            # It takes the parameters alone, so it gives the function.
            self.outer, self.inner, self.is_curried = (
                self.inner,
                Signature({}, any_positional=True),
                True,
            )
        self.guesses: dict[str, tuple[str, str]] = {}
        self.is_sure = True
        self.slots = self._slots()
        link_leftovers(self.interface, self.links, {*self.slots}, self.choices)

    def search(self) -> Outcome:
        """Return the first way of calling it that gives a result of the right size."""
        given = {name: name for name in self.interface.inputs}
        guard = self._adjust(given)
        first = self._outcome(self._call(given), guard, {})
        is_probed = {*self.sample.data} == {*given} and all(
            one.holds != "plain" for one in self.interface.observations.values()
        )
        if not is_probed:
            return first
        value = self._value(first)
        if self._is_sized(value) and not self.choices.keys() & {"rows", "layout"}:
            return self._per_class(first, value)
        for call, guesses in self._alternatives(given, isinstance(value, Failed)):
            outcome = self._outcome(call, guard, guesses)
            chosen = {
                name: self.choices[name] for name in ("rows", "layout") if name in self.choices
            }
            if all(
                guesses.get(name, (one,))[0] == one for name, one in chosen.items()
            ) and self._is_sized(self._value(outcome)):
                return outcome
        return self._per_class(first, value)

    def _free(self) -> list[str]:
        return [own for own in self.inner.defaults if not self.links.is_spoken_for(own)]

    def _slots(self) -> dict[str, str]:
        """Return the input that each argument takes: by position, unless all the names differ."""
        inputs, free = self.interface.inputs, self._free()
        if order := self.choices.get("arguments"):
            given = [name.strip() for name in order.split(",")]
            for name in set(given) - {*inputs}:
                raise unknown_name("input", name, inputs)
            self.guesses["arguments"] = (order, "given")
            return dict(zip(free, given, strict=False))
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

    def _adjust(self, given: dict[str, str]) -> tuple[str, ...]:
        """Change the expressions where it takes fewer or other arguments, and return any guard."""
        if self._take_children_apart(given):
            return TWO_CHILDREN
        if self._count_cells(given):
            return () if "label" in given else _two_only("[*y_true, *y_pred]")
        missing = [name for name in given if name not in self.slots.values()]
        if missing == ["label"]:
            given |= {name: f"({name} == label).astype(int)" for name in ("y_true", "y_pred")}
            self.guesses["label"] = ("1", "it takes no label, so the class in question is coded 1")
        elif missing:
            raise UsageError(f"it takes no argument for {missing[0]!r}")
        own = {name: own for own, name in self.slots.items()}
        if "variance" in given and self._takes_deviation(own["variance"], given):
            given["variance"] = "variance**0.5"
            self.guesses["variance"] = ("root", "the peak falls in proportion to this argument")
        if "labels" in given:
            return self._count_labels(own["labels"], given)
        return ()

    def _count_cells(self, given: dict[str, str]) -> bool:
        """Pass the numbers of true and false positives and negatives, if it is named for them."""
        label = "label" if "label" in given else "max(*y_true, *y_pred)"
        cells = {
            own: f"int(np.sum((y_true {truth} {label}) & (y_pred {guess} {label})))"
            for own in self._free()
            for pattern, (truth, guess) in names.CELLS.items()
            if is_like(own, pattern)
        }
        if "y_pred" not in given or len(cells) < 2:
            return False
        given |= cells
        self.slots = {own: own for own in cells}
        self.guesses["input"] = ("counts", "its arguments are named for a confusion matrix's cells")
        return True

    def _take_children_apart(self, given: dict[str, str]) -> bool:
        """Pass two children to two arguments, where it has them."""
        required = [own for own in self._free() if self.inner.defaults[own] is REQUIRED]
        sides = [own for pattern in names.SIDES for own in required if is_like(own, pattern)]
        sides = sides if len(sides) == 2 else required[1:]
        if "children" not in given or len(sides) != 2 or len(required) > 3:
            return False
        given |= {"left": "children[0]", "right": "children[1]"}
        self.slots = dict.fromkeys(required, "parent_labels") | dict(
            zip(sides, ("left", "right"), strict=True)
        )
        self.guesses["children"] = (", ".join(sides), "it takes two, whose order does not matter")
        outcome = self._outcome(self._call(given), (), {})
        swapped = Sample(self.sample.data | {"children": self.sample.data["children"][::-1]})
        self.is_sure = _are_equal(
            self._value(outcome), self.prober.fit(outcome.plan, swapped).outcome
        )
        return True

    def _count_labels(self, own: str, given: dict[str, str]) -> tuple[str, ...]:
        """Pass the classes' counts or shares if it needs them, and return any guard."""
        form = self.choices.get("input") or self._form_taken(own, given)
        if form not in DISTRIBUTIONS:
            return ()
        given["labels"] = DISTRIBUTIONS[form][0]
        self.guesses["input"] = (form, "it reads its argument as the classes' sizes, not as labels")
        return _two_only("labels") if form == "share" else ()

    def _form_taken(self, own: str, given: dict[str, str]) -> str:
        """Read as labels, two equal numbers are pure. Read as sizes, they are the most mixed."""
        named = "counts" if is_like(own, names.COUNTS) else "shares" * is_like(own, names.SHARES)
        if not named and is_like(own, names.LABELS):
            return "labels"
        plan = self._outcome(self._call(given), (), {}).plan

        def value(labels: Any) -> Any:
            return shaped(self.prober.fit(plan, Sample({"labels": np.array(labels)})).outcome)

        for form in sorted(DISTRIBUTIONS, key=lambda one: one != named):
            even, uneven = map(value, DISTRIBUTIONS[form][1:])
            if even is not None and uneven is not None and even > uneven > 0:
                return form
        labels = self.sample.data["labels"]
        return named if named and not _are_equal(value(labels), value(3 + 2 * labels)) else "labels"

    def _takes_deviation(self, own: str, given: dict[str, str]) -> bool:
        if "variance" in self.choices:
            return self.choices["variance"] == "root"
        if not is_like(own, names.DEVIATION):
            return False
        plan = self._outcome(self._call(given), (), {}).plan
        peaks = [
            as_numbers(
                self.prober.fit(
                    plan, Sample({"x": np.float64(0), "mean": 0.0, "variance": one})
                ).outcome
            )
            for one in (1.0, 4.0)
        ]
        return all(one is not None for one in peaks) and np.allclose(peaks[0], 4 * peaks[1])

    def _call(self, given: dict[str, str]) -> str:
        target = (
            self.links.call("original(", self.outer, {}, is_first=True)
            if self.is_curried
            else "original"
        )
        data = {own: given[name] for own, name in self.slots.items()}
        return self.links.call(f"{target}(", self.inner, data, is_first=not self.is_curried)

    def _outcome(self, call: str, guard: tuple[str, ...], guesses: dict[str, Any]) -> Outcome:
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

    def _value(self, outcome: Outcome) -> Any:
        return self.prober.fit(outcome.plan, self.sample).outcome

    def _lengths(self) -> list[int] | None:
        """Return the shape of a result that has a number per point or per pair of points."""
        (wanted,) = self.interface.observations.values()
        data = self.sample.data
        if {"X", "Y"} <= {*data}:
            return [len(data["X"]), len(data["Y"])]
        is_pointwise = self.interface.inputs[0] in ("x", "z") or len(wanted.shape or "") == 1
        return [len(data[self.interface.inputs[0]])] if is_pointwise else None

    def _is_sized(self, value: Any) -> bool:
        shape = self._lengths()
        return not isinstance(value, Failed) and (
            shape is None or shaped(value, *shape) is not None
        )

    def _alternatives(
        self, given: dict[str, str], raised: bool
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        first, shape = self.interface.inputs[0], self._lengths()
        # With the contract's name for a matrix, a wrong shape is a fault and no convention.
        is_promised = self.slots.get("X") == "X" or (not raised and first in ("x", "z"))
        if shape and (not is_promised or "rows" in self.choices):
            guess = {"rows": ("one-by-one", "it gives one number for one point, or one pair")}
            if len(shape) == 2:
                yield f"[[{self._call(given | {'X': 'a', 'Y': 'b'})} for b in Y] for a in X]", guess
            elif first in ("x", "z"):
                yield (
                    f"np.vectorize(lambda a: {self._call(given | {first: 'a'})}, [float])({first})",
                    guess,
                )
            else:
                yield f"[{self._call(given | {first: 'a'})} for a in {first}]", guess
        for layout, form in CONTAINERS.items() if raised or "layout" in self.choices else ():
            changed = {
                name: _contained(one, self.sample.data.get(name), form)
                for name, one in given.items()
            }
            yield self._call(changed), {"layout": (layout, "it raises an error on arrays")}
        if raised and given.get("labels") == "labels" and "labels" not in self.slots:
            evidence = "it takes a table whose last column holds the labels"
            yield self._call({"labels": "labels[:, None]"}), {"labels": ("column", evidence)}

    def _per_class(self, outcome: Outcome, value: Any) -> Outcome:
        """With no label to pass, it may answer for class 1, for every class, or for their mean."""
        assert outcome.found
        if "label" not in self.guesses:
            return outcome
        if shaped(value, 2) is not None:
            return replace(outcome, plan=replace(outcome.plan, train=f"{outcome.plan.train}[-1]"))
        other = self.prober.fit(outcome.plan, Sample(self.sample.data | {"label": 0})).outcome
        if shaped(value) is None or _are_equal(value, other):
            outcome.found.score = 0.0
        return outcome


def _two_only(labels: str) -> tuple[str, ...]:
    return (f"if len(set({labels})) > 2:", '    raise NotImplementedError("two classes only")')


def _are_equal(first: Any, second: Any) -> bool:
    numbers = [shaped(one) for one in (first, second)]
    return all(one is not None for one in numbers) and bool(np.isclose(*numbers))


def _contained(expression: str, sample: Any, form: str) -> str:
    if isinstance(sample, list) and expression.isidentifier():
        return f"[{form.format('one')} for one in {expression}]"
    is_array = isinstance(sample, np.ndarray | list) or expression.endswith("]")
    return form.format(expression) if is_array else expression
