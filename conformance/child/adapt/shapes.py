"""The call shapes that an estimator may have, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from conformance.child.adapt import names, reading
from conformance.child.adapt.arguments import link, link_leftovers
from conformance.child.adapt.binding import bind_by_name, bind_data, in_order
from conformance.child.adapt.conversions import planned
from conformance.child.adapt.instances import configured_values, copying, with_step
from conformance.child.adapt.links import NONE, Links, filler_for
from conformance.child.adapt.pinning import pin_options
from conformance.child.adapt.plan import Plan, contract_call
from conformance.child.adapt.probing import Failed, Prober
from conformance.child.adapt.reading import REQUIRED, Signature, method_signature, methods_of
from conformance.child.adapt.samples import easy
from conformance.errors import unknown_name
from conformance.interface import Interface

MAX_TRAINERS = 3


@dataclass
class Shape:
    """A plan that has no readers yet, with what was decided on the way to it."""

    plan: Plan
    links: Links
    # The method that fits. It is empty for a function, or where the constructor fits.
    trainer: str = ""
    # The call of a function that takes the queries together with the training data.
    direct: str = ""
    # The fitting call preceded by one that loads the data or the starting values, if there is one.
    prepared: str = ""

    @property
    def is_contracts(self) -> bool:
        """Whether it is constructed and fitted as the contract says, whatever the names."""
        plan = self.plan
        is_fitted_so = plan.train.startswith(contract_call(plan.interface).removesuffix(")"))
        return is_fitted_so and "$X" not in plan.build and "$table" not in plan.build

    @property
    def is_foreign(self) -> bool:
        """Whether it departs from the contract in more than the names of its knobs and seed."""
        renamed = {name for name, own in self.links.taken.items() if name != own}
        lacks = any(
            not one.optional and one.name not in {*self.links.taken, *self.links.waived}
            for one in self.plan.interface.parameters
        )
        return not self.is_contracts or lacks or bool(renamed - {*names.KNOBS, "random_state"})


@dataclass
class Shapes:
    """Lists the shapes of one candidate."""

    prober: Prober
    interface: Interface
    settings: dict[str, Any]
    choices: dict[str, str]

    def __iter__(self) -> Iterator[Shape]:
        original = self.prober.original
        if reading.is_instance(original):
            held = configured_values(original, self.interface).items()
            self.choices = {
                name: NONE for name, (own, _) in held if not {name, own} & {*self.settings}
            } | self.choices
            target, first = copying(original, self.interface, self.settings)
            yield from self._with_methods(target, first, original)
            return
        first = reading.signature(original)
        if isinstance(kind := reading.definition(original), type):
            yield from self._with_queries(first, kind)
            yield from self._with_methods("original(", first, kind)
        elif (model := self._made_by_factory(first)) is not None:
            passed_on = reading.signature(type(model)).defaults if first.any_keyword else {}
            passed_on = {name: one for name, one in passed_on.items() if name not in first.defaults}
            yield from self._with_methods(
                "original(", first._replace(defaults=first.defaults | passed_on), model
            )
        else:
            yield self._function(first)

    @property
    def _data(self) -> tuple[str, ...]:
        return tuple(f"${name}" for name in self.interface.inputs)

    def _link(self, first: Signature, *others: Signature) -> Links:
        defaults: dict[str, Any] = {}
        for one in (first, *others):
            defaults |= {
                name: value for name, value in one.defaults.items() if name not in defaults
            }
        keywords = reading.keywords_in(self.prober.original) if first.any_keyword else None
        links = link(self.interface, defaults, self.settings, self.choices, keywords)
        if not reading.is_instance(self.prober.original) and self.choices.get("options") != "kept":
            pin_options(self.prober.original, self.interface, links)
        return links

    def _made_by_factory(self, first: Signature) -> Any:
        """Return the model that a function gives when it is passed no data, if it gives one."""
        links = link(self.interface, first.defaults, {}, {}, set() if first.any_keyword else None)
        if bind_data(first._replace(any_positional=False), links, self._data):
            return None
        links.settings = {
            name: value for name, value in self.settings.items() if name in first.defaults
        }
        plan = planned(
            self.prober,
            self.interface,
            links,
            {},
            build=links.call("original(", first, {}, is_first=True),
        )
        made = self.prober.fit(plan, easy(self.interface)).outcome
        return None if isinstance(made, Failed) else made.model

    def _with_methods(self, target: str, first: Signature, model: Any) -> Iterator[Shape]:
        methods = methods_of(model)
        answering = [
            method_signature(model, found[0])
            for one in self.interface.observations.values()
            if one.kind == "call" and not one.optional
            if (
                found := names.ranked(
                    methods, (one.name, *one.aliases), names.CALLS.get(one.name, ())
                )
            )
        ]
        for trainer in self._trainers(model, first):
            second = method_signature(model, trainer) if trainer else Signature({})
            links = self._link(first, second, *answering)
            later = self._bound(second, links) if trainer else {}
            early = bind_by_name(first, links, self._data)
            early = {own: kind for own, kind in early.items() if own in first.required}
            if "$X" in early.values():
                # It has the rows already, so they are not forced on a flag or an optional argument.
                later = {
                    own: kind
                    for own, kind in later.items()
                    if kind not in early.values()
                    or (
                        second.defaults.get(own, REQUIRED) is REQUIRED
                        and filler_for(own) in (None, "None")
                    )
                }
            if "$X" not in later.values():
                early = (
                    self._bound(first._replace(any_positional=False), links)
                    if target == "original("
                    else {}
                )
            asked = {
                own: kind
                for one in answering
                for own, kind in bind_data(one, links, ("$query", "$X", "$y")).items()
            }
            link_leftovers(self.interface, links, {*early, *later, *asked}, self.choices)
            if "$y" not in (*early.values(), *later.values(), *asked.values()):
                early, later = self._as_table(early), self._as_table(later)
            plan = planned(
                self.prober,
                self.interface,
                links,
                self.choices,
                build=links.call(target, first, early, is_first=True),
                train=links.call(f"self.model.{trainer}(", second, later) if trainer else "",
                rebuilds=bool(names.ranked([trainer], (), names.SELF_FITTING)),
            )
            plan = replace(plan, build=with_step(plan.build, self.prober.original, first))
            yield Shape(plan, links, trainer, prepared=self._prepared(model, plan.train, links))

    def _prepared(self, model: Any, train: str, links: Links) -> str:
        called = reading.names_in(self.prober.original)
        for name in names.ranked(methods_of(model), (), [names.PREPARING]) if train else ():
            taken = method_signature(model, name)
            data = bind_data(taken, links, self._data)
            if name not in called and {*taken.required} <= {*data}:
                return f"({links.call(f'self.model.{name}(', taken, data)}, {train})[1]"
        return ""

    def _with_queries(self, first: Signature, kind: type) -> Iterator[Shape]:
        """Yield the shape of a class that is given the queries, too, when it is constructed."""
        if not any(names.is_like(own, names.TEST_ROWS) for own in first.required):
            return
        for name in names.ranked(methods_of(kind), (), names.CALLS["predict"])[:1]:
            second = method_signature(kind, name)
            shape = self._function(first, second)
            if shape.direct and not shape.links.free(dict.fromkeys(second.required)):
                yield replace(shape, direct=shape.links.call(f"{shape.direct}.{name}(", second, {}))

    def _trainers(self, model: Any, first: Signature) -> list[str]:
        methods = methods_of(model)
        if choice := self.choices.get("fit"):
            if choice not in (*methods, NONE):
                raise unknown_name("method of the candidate", choice, [*methods, NONE])
            return ["" if choice == NONE else choice]
        found = names.ranked(methods, [self.interface.fit], names.FITTING)[:MAX_TRAINERS]
        has_data = any(names.is_like(own, names.ROWS) for own in first.required)
        if not found and not has_data and self.interface.role in ("clusterer", "transformer"):
            found = names.ranked(methods, (), names.SELF_FITTING)[:1]
        return [*(found or self._entry_points(model, methods)), ""]

    def _entry_points(self, model: Any, methods: list[str]) -> list[str]:
        """Return the methods that take the training data, and that no other method calls."""
        called = reading.names_in(self.prober.original)

        def takes_data(name: str) -> bool:
            taken = bind_by_name(method_signature(model, name), Links({}), self._data)
            return {*taken.values()} == {*self._data}

        return [
            name
            for name in methods
            if name not in called
            and not names.is_like(name, names.NOT_FITTING)
            and takes_data(name)
        ][:MAX_TRAINERS]

    def _function(self, first: Signature, *others: Signature) -> Shape:
        links = self._link(first, *others)
        is_supervised = self.interface.role in ("classifier", "regressor")
        data = self._bound(first, links)
        asked = bind_by_name(first, links, (*self._data, "$query"))
        if is_supervised and "$query" in asked.values() and "arguments" not in self.choices:
            data = bind_data(first, links, (*self._data, "$query"))
        link_leftovers(self.interface, links, {*data}, self.choices)
        call = links.call(
            "original(",
            first,
            data if "$y" in data.values() else self._as_table(data),
            is_first=True,
        )
        is_direct = "$query" in data.values()
        plan = planned(
            self.prober, self.interface, links, self.choices, train="" if is_direct else call
        )
        return Shape(plan, links, direct=call if is_direct else "")

    def _bound(self, signature: Signature, links: Links) -> dict[str, str]:
        if order := self.choices.get("arguments"):
            known = {name: f"${name}" for name in self.interface.inputs} | {"X_new": "$query"}
            free = [own for own in signature.required if not links.is_spoken_for(own)]
            return dict(zip(free, (known[one] for one in in_order(order, known)), strict=False))
        return bind_data(signature, links, self._data)

    def _as_table(self, data: dict[str, str]) -> dict[str, str]:
        """Where nothing takes y, it is expected as the last column."""
        if "y" not in self.interface.inputs:
            return data
        return {own: "$table" if kind == "$X" else kind for own, kind in data.items()}
