"""Checks by behaviour that an argument means what its name suggests."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conformance.child.adapt.calls.conversions import INVERSE, asks_for_type, unit_of
from conformance.child.adapt.calls.links import FEATURE_COUNT, NONE, filler_for
from conformance.child.adapt.names import is_like, noun, parameter_names, ranked
from conformance.child.adapt.probes.measures import (
    answers_of,
    count_of,
    differ,
    keeps_that_many,
    strength_of,
    weights_of,
)
from conformance.child.adapt.probes.prober import Fit, Prober
from conformance.child.adapt.probes.samples import VALUES, Sample, easy_sample, hard_sample
from conformance.child.adapt.reading import REQUIRED
from conformance.child.adapt.search.narrow import assumed_values, offered_values
from conformance.child.adapt.search.outcome import Outcome
from conformance.interface import KNOBS
from conformance.messages import Guess

# A name is overruled only if the weights change the other way by this factor.
CLEARLY = 1.3
ONLY_A_KNOB = "by its name; it only gives a failing case another try"
COUNTS = ("n_clusters", "n_components")


@dataclass
class Confirmation:
    """The guesses about the parameters, and what must be decided otherwise in a new search."""

    prober: Prober
    outcome: Outcome
    choices: dict[str, str]
    guesses: list[Guess] = field(default_factory=list)
    revisions: dict[str, str] = field(default_factory=dict)
    # Knobs that the interface also has as parameters, but that did not prove to be those.
    knobs_only: set[str] = field(default_factory=set)
    # The values that it has for parameters which it lacks.
    assumed: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._plan, self._links = self.outcome.finished_plan(), self.outcome.shape.links
        self.revisions = self._overall_revision()
        if not self.revisions:
            self._confirm_all()

    def _overall_revision(self) -> dict[str, str]:
        """Return a choice that must change before any parameter is worth testing."""
        if self._fails_on_unset_knob():
            return {"unset": "supplied"}
        if not self.outcome.found and self._links.pinned and "options" not in self.choices:
            return {"options": "kept"}
        if self._counts_features_in_words():
            return {"max_features": NONE}
        if "values" in self.choices:
            return {}
        offered = offered_values(self._fit, self.prober, self.outcome)
        return {"values": ", ".join(offered)} if offered else {}

    def _confirm_all(self) -> None:
        parameters = {one.name: one for one in self._plan.interface.parameters}
        for name, (value, guess) in assumed_values(self._fit, self.prober, self.outcome).items():
            self.assumed[name] = value
            self.guesses.append(guess)
        for name, own in self._links.taken.items():
            if not self._is_guess(name, own):
                continue
            if (name, own) == ("C", "alpha") and self._alpha_is_the_step():
                self.revisions |= {"C": NONE, "learning_rate": "alpha"}
                return
            is_translated = own == name and name in self._plan.conversions
            if name not in parameters:
                self._add(name, True, ONLY_A_KNOB)
            elif own in self._links.settings or name in self.choices:
                self._add(name, True, "by its name")
            elif is_translated and name in parameter_names.WORDS:
                self._add(name, True, "its values are translated into those that its code mentions")
            elif not (is_translated and name == "max_depth"):
                self._confirm(name, own, parameters[name].optional)

    def _fails_on_unset_knob(self) -> bool:
        links, failure = self._links, self.outcome.failure
        is_unset = any(one in links.varied and links.is_unset(one) for one in KNOBS)
        return bool(failure and not failure.is_slow and is_unset and "unset" not in self.choices)

    def _counts_features_in_words(self) -> bool:
        """Say whether max_features acts on a word such as "sqrt", and was never meant for numbers."""
        default = self._links.defaults.get(self._links.varied.get("max_features", ""))
        if not isinstance(default, str) or "max_features" in self.choices or not self.outcome.found:
            return False
        sample = hard_sample(self._plan.interface)
        one, two = (answers_of(self._fit(sample, max_features=count)) for count in (1, 2))
        if differ(one, two) or asks_for_type(self.prober.original):
            return False
        return not (one or two) or differ(one, answers_of(self._fit(sample)))

    def _is_guess(self, name: str, own: str) -> bool:
        """Even the contract's own name may be switched off, or take objects for words."""
        links = self._links
        is_switched_off = name == "C" and any(
            is_like(one, parameter_names.PENALTY_SWITCH) and str(value).lower() in ("none", "false")
            for one, value in links.defaults.items()
            if one not in links.taken.values()
        )
        takes_objects = name == "kernel" and not isinstance(links.defaults.get(own), str)
        is_changed = own != name or name in self._plan.conversions or own in links.through_kwargs
        return is_changed or is_switched_off or takes_objects

    def _add(self, name: str, confirmed: bool, evidence: str) -> None:
        own = self._links.taken[name]
        is_inverse = unit_of(name, own, self.choices) is INVERSE
        if own != name or is_inverse or not confirmed or name in self._plan.conversions:
            self.guesses.append(Guess(name, f"1/{own}" if is_inverse else own, confirmed, evidence))

    def _is_filler(self, name: str, own: str) -> bool:
        """Say whether the argument, if it is not this parameter, is the number of features."""
        return name in self._links.unnamed and filler_for(own) == FEATURE_COUNT

    def _fit(self, sample: Sample, **params: Any) -> Fit:
        return self.prober.fit(self._plan, sample, **(self.outcome.effort | params))

    def _confirm(self, name: str, own: str, optional: bool) -> None:
        """Fit at two values of the parameter."""
        can_be_dropped = self._is_filler(name, own) or (
            optional and self._links.defaults.get(own) is not REQUIRED
        )
        if not self.outcome.found and can_be_dropped and own != name and name not in KNOBS:
            # This very guess may be what makes it fail.
            self.revisions[name] = NONE
            return
        if not self.outcome.found or name not in VALUES:
            self._add(name, own == name or name == "random_state", "by its name only")
            return
        usual, other, given = VALUES[name]
        if name == "C":
            # Small weights, at which a fixed step is stable whichever way they count.
            usual, other = (100.0, 2.0) if name in self._plan.conversions else (0.5, 0.01)
        for sample in (hard_sample(self._plan.interface), easy_sample(self._plan.interface)):
            fits = [self._fit(sample, **given, **{name: value}) for value in (usual, other)]
            if not (both_fail := all(one.has_failed for one in fits)):
                break
        if both_fail and can_be_dropped and not given:
            self.revisions[name] = NONE
        elif name == "kernel" and not both_fail:
            self._add(name, True, "it takes the kernels' names, or functions of its own module")
        elif name == "random_state":
            kind = "a generator" if name in self._plan.conversions else "an integer"
            self._add(name, True, f"it takes {kind}")
        else:
            self._compare(name, own, optional, fits, f"changing it from {usual!r} to {other!r}")

    def _compare(self, name: str, own: str, optional: bool, fits: list[Fit], change: str) -> None:
        """Decide from the two fits whether the argument acts as the parameter does."""
        failures = sum(one.has_failed for one in fits)
        # A damping term also has a penalty's name, and moves the result a very little.
        least = 1e-3 if name == "C" and optional else 1e-6
        has_effect = failures == 1 or differ(answers_of(fits[0]), answers_of(fits[1]), least)
        evidence = f"{change} changes {'the answers' if has_effect else 'nothing'}"
        is_unnamed = name in self._links.unnamed
        is_vague_cost = name == "C" and (is_unnamed or is_like(own, parameter_names.VAGUE_PENALTY))
        is_idle = optional and not has_effect
        if name == "n_estimators" and not has_effect and all(map(keeps_that_many, fits)):
            self._add(name, True, "it keeps that many members")
        elif (
            is_vague_cost
            and not failures
            and strength_of(fits[1]) > CLEARLY * strength_of(fits[0]) > 0
        ):
            self.revisions[name] = own if name in self._plan.conversions else f"1/{own}"
        elif is_idle and name == "max_iter":
            self.knobs_only.add(name)
            self._add(name, True, ONLY_A_KNOB)
        elif is_idle and not failures and (name == "C" or own in self._links.through_kwargs):
            self.revisions[name] = NONE
        elif is_vague_cost and (failures or not strength_of(fits[0])):
            self._add(name, False, "by its name, which does not say which way it counts")
        elif is_unnamed:
            is_shown = has_effect and _acts_as(name, fits)
            if not is_shown and self._is_filler(name, own):
                self.revisions[name] = NONE
            self._add(name, is_shown, f"no other argument is left, and {evidence}")
        else:
            # An argument that a kernel or option leaves idle is no reason to doubt its name.
            is_excused = bool(VALUES[name].given) and failures == 2
            # Nor is a name in doubt if it is the contract's own, and no other argument is like it.
            alike = ranked(self._links.defaults, [name], parameter_names.PARAMETERS.get(name, ()))
            is_respelt = alike == [own] and noun(own) == noun(name) and not failures
            self._add(name, has_effect or is_excused or is_respelt, evidence)

    def _alpha_is_the_step(self) -> bool:
        """`alpha` is a step size if, when it is tiny, nothing is learnt from the targets."""
        is_decided = {"C", "learning_rate"} & {*self.choices} or "alpha" in self._links.settings
        if is_decided or "learning_rate" in self._links.taken:
            return False
        sample = easy_sample(self._plan.interface)
        swapped = sample.changed(y=1 - sample.data["y"])
        first, second = (weights_of(self._fit(one, C=1e12)) for one in (sample, swapped))
        norm = np.linalg.norm
        return not (
            first.shape == second.shape and norm(first - second) > 1e-6 + norm(first + second)
        )


def _acts_as(name: str, fits: list[Fit]) -> bool:
    """Say whether the fits differ in the very way that this parameter makes them."""
    if name in COUNTS:
        return all(count_of(fit) == fit.params[name] for fit in fits)
    return name in ("C", "alpha") and strength_of(fits[1]) < strength_of(fits[0])
