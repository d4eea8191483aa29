"""Tells the harness, and through it the user, how the candidate is called."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from msgspec import structs

from conformance.child.adapt import reading
from conformance.child.adapt.confirm import Confirmation
from conformance.child.adapt.conversions import in_our_unit
from conformance.child.adapt.instances import configured_values
from conformance.child.adapt.links import NONE
from conformance.child.adapt.outcome import Outcome, finished
from conformance.child.adapt.plan import (
    CODINGS,
    CONSTANTS,
    LAYOUTS,
    Plan,
    forwarded,
    key,
)
from conformance.child.adapt.supervised import OUTPUTS
from conformance.errors import unknown_name
from conformance.interface import KNOBS, Interface
from conformance.messages import Guess, Loaded, Source

# The subjects whose values come from a list.
OPTIONS = {
    "labels": CODINGS,
    "output": OUTPUTS,
    "classes": ("two", "any"),
    "layout": tuple(LAYOUTS),
    "constant": tuple(CONSTANTS),
    "rows": ("one-by-one", "together"),
    "unset": ("supplied", "kept"),
    "features": ("two", "any"),
    "options": ("plain", "kept"),
    "variance": ("root", "itself"),
    "input": ("labels", "counts", "shares", "share"),
}
# Guesses for a parameter that name none of the candidate's arguments, and are made anyway.
WITHOUT_ARGUMENT = {
    "max_depth": "unlimited",
    "n_components": r"first|\d+",
    "n_clusters": "cut",
    "linkage": "single|complete|average",
}
# Why a search was made again, by the subject of the guess.
REASONS = {
    "unset": "it fails while a solver setting is left at None",
    "features": "it can be fitted to two features, but not to three",
    "values": "it treats the others as it does any unknown word",
}


def sorted_out(source: Source, interface: Interface) -> Source:
    """Return the source with each --guess about one of the candidate's own arguments as a --set."""
    subjects = {*OPTIONS, *KNOBS, "fit", "arguments", "label", "children", "values"}
    subjects |= {one.name for one in interface.parameters}
    subjects |= {key(one) or "result" for one in interface.observations.values()}
    overrides, settings = {}, dict(source.settings)
    for subject, value in source.overrides.items():
        if value not in OPTIONS.get(subject, (value,)):
            raise unknown_name(f"value of the guess {subject}", value, OPTIONS[subject])
        if subject not in subjects:
            try:
                settings[subject] = ast.literal_eval(value)
            except (SyntaxError, ValueError):
                settings[subject] = value
        elif not re.fullmatch(WITHOUT_ARGUMENT.get(subject, ""), value):
            overrides[subject] = value
    return structs.replace(source, overrides=overrides, settings=settings)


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
        return finished(self.outcome)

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
        calls = [
            one.name
            for one in interface.observations.values()
            if one.kind == "call" and not one.optional
        ]
        # One that has the contract's calls is run, so that its failure is shown on a real case.
        if outcome.shape.is_contracts and (
            outcome.failure or (calls and all(reading.has_method(kind, one) for one in calls))
        ):
            return ""
        if outcome.failure:
            call = self._shown(outcome.plan.train or outcome.plan.build)
            return f"no way to call it was found: as {call}, {outcome.failure.reason}. {advice}"
        wanted = sorted(
            {
                key(one) or "the result"
                for one in interface.observations.values()
                if not one.optional
            }
        )
        return f"nothing that it offers could be read as {' and '.join(wanted) or 'a fitted model'}. {advice}"

    def template(self) -> str:
        """Return the adapter as far as it could be worked out."""
        plan = self.plan
        required = {key(one) for one in plan.interface.observations.values() if not one.optional}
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
        return "".join(f"# To do: {one}.\n" for one in notes) + plan.source()

    def loaded(self) -> Loaded:
        links, plan = self.outcome.shape.links, self.plan
        guesses = self._guesses()
        knobs = {name: links.default(name) for name in KNOBS if name in links.varied}
        is_plain = not (
            guesses or plan.hidden or links.supplied or reading.is_instance(self.original)
        )
        is_plain &= plan.is_called_plainly()
        return Loaded(
            parameters=tuple(
                one.name
                for one in plan.interface.parameters
                if one.name
                in {*plan.arguments, *plan.interface.inputs} - self.confirmation.knobs_only
            ),
            fixed=self.fixed,
            knobs={
                name: one if isinstance(one, int | float) else None for name, one in knobs.items()
            },
            renamed={name: own for name, own in links.taken.items() if own != name},
            takes_labels=not plan.is_indexed,
            guesses=tuple(guesses),
            adapter_source="" if is_plain else plan.source(),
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

    def tuples(self) -> set[str]:
        """Return the parameters whose default is a tuple."""
        links = self.outcome.shape.links
        return {name for name in links.varied if isinstance(links.default(name), tuple)}

    def _shown(self, call: str) -> str:
        return self.plan.filled(call, "fit").replace("self.", "")

    def _guesses(self) -> list[Guess]:
        outcome, plan = self.outcome, self.plan
        found = outcome.found
        is_right = bool(found and found.is_right)
        is_sure = found is not None and (is_right or not found.needs_proof)
        proof = (
            "it then solves an easy problem"
            if is_right
            else "it then gives a well-formed answer"
            if is_sure
            else "it does not solve an easy problem"
        )
        guesses = list(self.confirmation.guesses)
        guesses += [
            Guess(name, NONE, True, "it does not behave as that parameter does")
            for name, value in self.revised.items()
            if value == NONE
        ]
        choices = self.confirmation.choices
        guesses += [
            Guess(one, choices[one], True, why) for one, why in REASONS.items() if one in choices
        ]
        if plan.interface.role != "function" and not outcome.shape.is_contracts:
            calls = [
                self._shown(one)
                for one in (plan.build, plan.train)
                if "$X" in one or "$table" in one or one is plan.train
            ]
            guesses.append(
                Guess(
                    "fit",
                    outcome.shape.trainer or NONE,
                    is_sure,
                    "; ".join([*filter(None, calls), proof]),
                )
            )
        for subject, value, usual in (
            ("labels", plan.coding, "0/1"),
            ("layout", plan.layout, "arrays"),
            ("constant", plan.constant, "none"),
        ):
            if value != usual and not (found and subject in found.guesses):
                guesses.append(Guess(subject, value, is_sure, proof))
        guesses += [
            Guess(name, value, is_sure, evidence)
            for name, (value, evidence) in (found.guesses if found else {}).items()
        ]
        guesses += [
            Guess(
                own,
                self._shown(value),
                # No easy problem shows that an invented value leaves it the same method.
                is_known,
                "it is required, and the method has no such parameter; --set changes it",
            )
            for own, (value, is_known) in outcome.shape.links.supplied.items()
            if f"{own}=" in plan.source()
        ]
        links = outcome.shape.links
        guesses += [
            Guess(
                own,
                self._shown(value),
                True,
                "the method is checked at this value; --set changes it",
            )
            for own, value in links.pinned.items()
            if value != repr(links.defaults[own])
        ]
        given = self.source.overrides
        return [
            Guess(one.subject, one.value, True, "given by --guess") if one.subject in given else one
            for one in guesses
        ]
