"""Tells the harness, and through it the user, how the candidate is called."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.adapter.writing import adapter_source
from conformance.child.adapt.calls.conversions import in_our_unit
from conformance.child.adapt.calls.instances import configured_values
from conformance.child.adapt.contract import forwarded, reader_name, required_observations
from conformance.child.adapt.guesses import list_guesses
from conformance.child.adapt.search.confirm import Confirmation
from conformance.child.adapt.search.outcome import Outcome
from conformance.interface import KNOBS
from conformance.messages import Loaded, Source


@dataclass
class Account:
    """The outcome of the search, as a reply."""

    original: Any
    source: Source
    outcome: Outcome
    confirmation: Confirmation
    # What behaviour has decided against the names.
    revised: dict[str, str]

    @cached_property
    def plan(self) -> Plan:
        return self.outcome.finished_plan()

    @cached_property
    def fixed(self) -> dict[str, Any]:
        """The interface's parameters that are not ours to vary, with their values."""
        links, interface = self.outcome.shape.links, self.plan.interface
        held = {
            name: pair
            for name, pair in configured_values(self.original, interface).items()
            if name not in links.varied
        }
        for one in interface.parameters:
            if (own := links.taken.get(one.name)) in links.settings:
                held[one.name] = (own, links.settings[own])
        held |= {name: ("", value) for name, value in self.confirmation.assumed.items()}
        choices = self.confirmation.choices
        return {
            name: links.presets.get(name, in_our_unit(name, own, value, choices))
            for name, (own, value) in held.items()
        }

    @cached_property
    def missing(self) -> list[str]:
        """The required parameters that it cannot be given, and has no value of its own for."""
        present = {*self.plan.arguments, *self.fixed, *self.plan.interface.inputs}
        return [
            one.name
            for one in self.plan.interface.parameters
            if not one.optional and one.name not in present
        ]

    @cached_property
    def obstacle(self) -> str:
        """Why it cannot be judged, or nothing."""
        outcome, interface = self.outcome, self.plan.interface
        advice = "Edit the adapter, save it and pass it to --adapter"
        if self.missing:
            name = self.missing[0]
            return f"it takes no parameter {name!r}, under any name that is known. {advice}, or give --guess {name}=NAME"
        if outcome.found:
            return ""
        kind = reading.definition(self.original)
        calls = [one.name for one in required_observations(interface) if one.kind == "call"]
        # One that has the contract's calls is run, so that its failure is shown on a real case.
        if outcome.shape.is_fitted_by_contract and (
            outcome.failure or (calls and all(reading.has_method(kind, one) for one in calls))
        ):
            return ""
        if outcome.failure:
            call = self.plan.shown(outcome.plan.train or outcome.plan.build, "fit")
            return f"no way to call it was found: as {call}, {outcome.failure.reason}. {advice}"
        wanted = sorted(
            {reader_name(one) or "the result" for one in required_observations(interface)}
        )
        return f"nothing that it offers could be read as {' and '.join(wanted) or 'a fitted model'}. {advice}"

    def template(self) -> str:
        """Return the adapter as far as it could be worked out."""
        plan = self.plan
        required = {reader_name(one) for one in required_observations(plan.interface)}
        plan = replace(plan, arguments=dict.fromkeys(self.missing) | plan.arguments)
        notes = [f"pass {name} on to the candidate" for name in self.missing]
        if not self.outcome.found:
            unknown = {
                name: "..." if not plan.build else one
                for name, one in plan.readers.items()
                if name in required
            }
            plan = replace(plan, readers=unknown or plan.readers, hidden=tuple(plan.readers))
            notes.append("check each call, and read each answer from where the candidate has it")
        return "".join(f"# To do: {one}.\n" for one in notes) + adapter_source(plan)

    def loaded(self) -> Loaded:
        links, plan = self.outcome.shape.links, self.plan
        guesses = list_guesses(self.outcome, self.confirmation, self.revised, self.source.overrides)
        knobs = {name: links.default(name) for name in KNOBS if name in links.varied}
        is_plain = not (
            guesses or plan.hidden or links.supplied or reading.is_instance(self.original)
        )
        is_plain &= plan.is_called_plainly()
        taken = {*plan.arguments, *plan.interface.inputs} - self.confirmation.knobs_only
        return Loaded(
            parameters=tuple(one.name for one in plan.interface.parameters if one.name in taken),
            fixed=self.fixed,
            knobs={
                name: one if isinstance(one, int | float) else None for name, one in knobs.items()
            },
            renamed={name: own for name, own in links.taken.items() if own != name},
            takes_labels=not plan.is_indexed,
            guesses=tuple(guesses),
            adapter_source="" if is_plain else adapter_source(plan),
        )

    def guessed_optional(self) -> set[str]:
        """Return the optional observations that were found under other names."""
        interface, readers = self.plan.interface, self.plan.readers
        return {
            name
            for name, one in interface.observations.items()
            if one.optional and one.kind == "attribute" and one.name not in self.source.overrides
            if readers.get(one.name) not in (None, forwarded(interface, one.name))
        }

    def tuple_parameters(self) -> set[str]:
        """Return the parameters whose default is a tuple."""
        links = self.outcome.shape.links
        return {name for name in links.varied if isinstance(links.default(name), tuple)}
