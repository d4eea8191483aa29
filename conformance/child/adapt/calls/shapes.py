"""The call shapes that an estimator may have, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.calls.conversions import plan_with
from conformance.child.adapt.calls.data import QUERY_DATA, bind_by_name, bind_data, in_order
from conformance.child.adapt.calls.instances import copying, left_as_configured, with_step
from conformance.child.adapt.calls.links import NONE, Links, filler_for
from conformance.child.adapt.calls.parameters import link, link_leftovers
from conformance.child.adapt.calls.pinning import pin_options
from conformance.child.adapt.contract import contract_call, is_supervised, required_observations
from conformance.child.adapt.names import data_names, is_like, member_names, ranked
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.probes.samples import easy_sample
from conformance.child.adapt.reading import REQUIRED, Signature, method_signature, methods_of
from conformance.errors import unknown_name
from conformance.interface import KNOBS, Interface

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
    def is_fitted_by_contract(self) -> bool:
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
        return not self.is_fitted_by_contract or lacks or bool(renamed - {*KNOBS, "random_state"})


@dataclass
class Shapes:
    """Lists the shapes of one candidate.

    `first` is the signature of the first call, which is to the class, factory or function itself.
    """

    prober: Prober
    interface: Interface
    settings: dict[str, Any]
    choices: dict[str, str]

    def __iter__(self) -> Iterator[Shape]:
        original = self.prober.original
        if reading.is_instance(original):
            held = left_as_configured(original, self.interface, self.settings)
            self.choices = dict.fromkeys(held, NONE) | self.choices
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
            plain = self._function(first)
            yield plain
            if is_supervised(self.interface) and not plain.direct:
                # An argument that no name accounts for may be the one that takes the queries.
                with_queries = self._function(first, expects_queries=True)
                if with_queries.direct:
                    yield with_queries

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
        build = links.call("original(", first, {}, is_first=True)
        plan = plan_with(self.prober, self.interface, links, {}, build=build)
        fit = self.prober.fit(plan, easy_sample(self.interface))
        return None if fit.has_failed else fit.returned.model

    def _with_methods(self, target: str, first: Signature, model: Any) -> Iterator[Shape]:
        """Yield a shape for each method that may do the fitting."""
        answering = self._answering_calls(model)
        for trainer in self._trainers(model, first):
            second = method_signature(model, trainer) if trainer else Signature({})
            links = self._link(first, second, *answering)
            at_build, at_fit = self._shared_out(target, first, second, trainer, links)
            at_query = {
                own: kind
                for one in answering
                for own, kind in bind_data(one, links, QUERY_DATA).items()
            }
            link_leftovers(self.interface, links, {*at_build, *at_fit, *at_query}, self.choices)
            if "$y" not in (*at_build.values(), *at_fit.values(), *at_query.values()):
                at_build, at_fit = self._as_table(at_build), self._as_table(at_fit)
            build = links.call(target, first, at_build, is_first=True)
            plan = self._plan(
                links,
                build=with_step(build, self.prober.original, first),
                train=links.call(f"self.model.{trainer}(", second, at_fit) if trainer else "",
                rebuilds=is_like(trainer, member_names.SELF_FITTING),
            )
            yield Shape(plan, links, trainer, prepared=self._prepared(model, plan.train, links))

    def _answering_calls(self, model: Any) -> list[Signature]:
        """Return the signatures of the required calls, such as predict, that it has."""
        methods = methods_of(model)
        calls = [one for one in required_observations(self.interface) if one.kind == "call"]
        matches = (
            ranked(methods, (one.name, *one.aliases), member_names.CALLS.get(one.name, ()))
            for one in calls
        )
        return [method_signature(model, found[0]) for found in matches if found]

    def _shared_out(
        self, target: str, first: Signature, second: Signature, trainer: str, links: Links
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Return the data that goes to the constructor, and that which goes to the fitting call."""
        at_fit = self._bound(second, links) if trainer else {}
        named = bind_by_name(first, links, self._data)
        at_build = {own: kind for own, kind in named.items() if own in first.required}
        if "$X" in at_build.values():
            # It has the rows already, so they are not forced on a flag or an optional argument.
            at_fit = {
                own: kind
                for own, kind in at_fit.items()
                if kind not in at_build.values()
                or (
                    second.defaults.get(own, REQUIRED) is REQUIRED
                    and filler_for(own) in (None, "None")
                )
            }
        if "$X" in at_fit.values():
            return at_build, at_fit
        is_copied = target != "original("
        return {} if is_copied else self._bound(first._replace(any_positional=False), links), at_fit

    def _plan(self, links: Links, **calls: Any) -> Plan:
        return plan_with(self.prober, self.interface, links, self.choices, **calls)

    def _prepared(self, model: Any, train: str, links: Links) -> str:
        """Return the fitting call after one such as load_data, which the class never makes itself."""
        if not train:
            return ""
        called = reading.names_in(self.prober.original)
        for name in ranked(methods_of(model), (), [member_names.PREPARING]):
            taken = method_signature(model, name)
            data = bind_data(taken, links, self._data)
            if name not in called and {*taken.required} <= {*data}:
                return f"({links.call(f'self.model.{name}(', taken, data)}, {train})[1]"
        return ""

    def _with_queries(self, first: Signature, kind: type) -> Iterator[Shape]:
        """Yield the shape of a class that is given the queries, too, when it is constructed."""
        if not any(is_like(own, data_names.TEST_ROWS) for own in first.required):
            return
        for name in ranked(methods_of(kind), (), member_names.CALLS["predict"])[:1]:
            second = method_signature(kind, name)
            shape = self._function(first, second)
            if shape.direct and not shape.links.free(dict.fromkeys(second.required)):
                yield replace(shape, direct=shape.links.call(f"{shape.direct}.{name}(", second, {}))

    def _trainers(self, model: Any, first: Signature) -> list[str]:
        """Return the methods that may do the fitting. "" stands for the constructor."""
        methods = methods_of(model)
        if choice := self.choices.get("fit"):
            if choice not in (*methods, NONE):
                raise unknown_name("method of the candidate", choice, [*methods, NONE])
            return ["" if choice == NONE else choice]
        found = ranked(methods, [self.interface.fit], member_names.FITTING)[:MAX_TRAINERS]
        has_data = any(is_like(own, data_names.ROWS) for own in first.required)
        if not found and not has_data and self.interface.role in ("clusterer", "transformer"):
            found = ranked(methods, (), [member_names.SELF_FITTING])[:1]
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
            and not is_like(name, member_names.NOT_FITTING)
            and takes_data(name)
        ][:MAX_TRAINERS]

    def _function(
        self, first: Signature, *others: Signature, expects_queries: bool = False
    ) -> Shape:
        links = self._link(first, *others)
        data = self._bound(first, links)
        asked = bind_by_name(first, links, (*self._data, "$query"))
        takes_queries = is_supervised(self.interface) and (
            expects_queries or "$query" in asked.values()
        )
        if takes_queries and "arguments" not in self.choices:
            data = bind_data(first, links, (*self._data, "$query"))
        link_leftovers(self.interface, links, {*data}, self.choices)
        if "$y" not in data.values():
            data = self._as_table(data)
        call = links.call("original(", first, data, is_first=True)
        if "$query" in data.values():
            return Shape(self._plan(links), links, direct=call)
        return Shape(self._plan(links, train=call), links)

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
