"""Checks by behaviour that an argument means what its name suggests."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conformance.child.adapt import names
from conformance.child.adapt.conversions import INVERSE, asks_for_type, unit_of
from conformance.child.adapt.links import FEATURE_COUNT, NONE, filler_for
from conformance.child.adapt.measures import (
    answers,
    count_of,
    differ,
    keeps_that_many,
    size_of,
    weights_of,
)
from conformance.child.adapt.narrow import assumed_values, offered_values
from conformance.child.adapt.outcome import Outcome, finished
from conformance.child.adapt.probing import Failed, Fit, Prober
from conformance.child.adapt.reading import REQUIRED
from conformance.child.adapt.samples import VALUES, Sample, easy, hard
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
        self._plan, self._links = finished(self.outcome), self.outcome.shape.links
        if self._fails_on_unset_knob():
            self.revisions["unset"] = "supplied"
            return
        parameters = {one.name: one for one in self._plan.interface.parameters}
        if not self.outcome.found and self._links.pinned and "options" not in self.choices:
            self.revisions["options"] = "kept"
            return
        if self._counts_features_in_words():
            self.revisions["max_features"] = NONE
            return
        if "values" not in self.choices and (
            offered := offered_values(self._fit, self.prober, self.outcome)
        ):
            self.revisions["values"] = ", ".join(offered)
            return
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
            elif is_translated and name in names.WORDS:
                self._add(name, True, "its values are translated into those that its code mentions")
            elif not (is_translated and name == "max_depth"):
                self._confirm(name, own, parameters[name].optional)

    def _fails_on_unset_knob(self) -> bool:
        links, failure = self._links, self.outcome.failure
        is_unset = any(
            links.defaults.get(links.varied.get(one, ""), 0) is None for one in names.KNOBS
        )
        return bool(failure and not failure.is_slow and is_unset and "unset" not in self.choices)

    def _counts_features_in_words(self) -> bool:
        """Say whether max_features acts on a word such as "sqrt", and was never meant for numbers."""
        default = self._links.defaults.get(self._links.varied.get("max_features", ""))
        if not isinstance(default, str) or "max_features" in self.choices or not self.outcome.found:
            return False
        sample = hard(self._plan.interface)
        one, two = (answers(self._fit(sample, max_features=count)) for count in (1, 2))
        if differ(one, two, 1e-9) or asks_for_type(self.prober.original):
            return False
        return not (one or two) or differ(one, answers(self._fit(sample)), 1e-9)

    def _is_guess(self, name: str, own: str) -> bool:
        """Even the contract's own name may be switched off, or take objects for words."""
        links = self._links
        is_switched_off = name == "C" and any(
            names.is_like(one, names.PENALTY_SWITCH) and str(value).lower() in ("none", "false")
            for one, value in links.defaults.items()
            if one not in links.taken.values()
        )
        takes_objects = name == "kernel" and not isinstance(links.defaults.get(own), str)
        is_changed = own != name or name in self._plan.conversions or own in links.extra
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
        if not self.outcome.found and can_be_dropped and own != name and name not in names.KNOBS:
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
        for sample in (hard(self._plan.interface), easy(self._plan.interface)):
            fits = [self._fit(sample, **given, **{name: value}) for value in (usual, other)]
            if not (both_fail := all(isinstance(one.outcome, Failed) for one in fits)):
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
        failures = sum(isinstance(one.outcome, Failed) for one in fits)
        # A damping term also has a penalty's name, and moves the result a very little.
        least = 1e-3 if name == "C" and optional else 1e-6
        has_effect = failures == 1 or differ(answers(fits[0]), answers(fits[1]), least)
        evidence = f"{change} changes {'the answers' if has_effect else 'nothing'}"
        is_unnamed = name in self._links.unnamed
        is_vague_cost = name == "C" and (is_unnamed or names.is_like(own, names.VAGUE_PENALTY))
        is_idle = optional and not has_effect
        if name == "n_estimators" and not has_effect and all(map(keeps_that_many, fits)):
            self._add(name, True, "it keeps that many members")
        elif is_vague_cost and not failures and size_of(fits[1]) > CLEARLY * size_of(fits[0]) > 0:
            self.revisions[name] = own if name in self._plan.conversions else f"1/{own}"
        elif is_idle and name == "max_iter":
            self.knobs_only.add(name)
            self._add(name, True, ONLY_A_KNOB)
        elif is_idle and not failures and (name == "C" or own in self._links.extra):
            self.revisions[name] = NONE
        elif is_vague_cost and (failures or not size_of(fits[0])):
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
            alike = names.ranked(self._links.defaults, [name], names.PARAMETERS.get(name, ()))
            is_respelt = alike == [own] and names.noun(own) == names.noun(name) and not failures
            self._add(name, has_effect or is_excused or is_respelt, evidence)

    def _alpha_is_the_step(self) -> bool:
        """`alpha` is a step size if, when it is tiny, nothing is learnt from the targets."""
        is_decided = {"C", "learning_rate"} & {*self.choices} or "alpha" in self._links.settings
        if is_decided or "learning_rate" in self._links.taken:
            return False
        sample = easy(self._plan.interface)
        swapped = sample._replace(data=sample.data | {"y": 1 - sample.data["y"]})
        first, second = (weights_of(self._fit(one, C=1e12)) for one in (sample, swapped))
        norm = np.linalg.norm
        return not (
            first.shape == second.shape and norm(first - second) > 1e-6 + norm(first + second)
        )


def _acts_as(name: str, fits: list[Fit]) -> bool:
    """Say whether the fits differ in the very way that this parameter makes them."""
    if name in COUNTS:
        return all(count_of(fit) == fit.params[name] for fit in fits)
    return name in ("C", "alpha") and size_of(fits[1]) < size_of(fits[0])
