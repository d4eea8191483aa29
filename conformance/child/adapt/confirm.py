"""Checks by behaviour that an argument means what its name suggests."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conformance.child.adapt import names
from conformance.child.adapt.arguments import NONE
from conformance.child.adapt.conversions import INVERSE, unit_of
from conformance.child.adapt.estimators import Outcome, finished
from conformance.child.adapt.measures import (
    answers,
    count_of,
    differ,
    keeps_that_many,
    size_of,
    weights_of,
)
from conformance.child.adapt.probing import Failed, Fit, Prober
from conformance.child.adapt.reading import REQUIRED
from conformance.child.adapt.samples import VALUES, Sample, easy, hard
from conformance.child.adapt.shapes import configured_values
from conformance.messages import Guess

# A name is overruled only if the weights change the other way by this factor.
CLEARLY = 1.3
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

    # Required parameters that it lacks, but whose value can be told from its behaviour.
    assumed: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._plan = finished(self.outcome)
        links = self.outcome.shape.links
        parameters = {one.name: one for one in self._plan.interface.parameters}
        unset = [
            name
            for name in names.KNOBS
            if links.defaults.get(links.varied.get(name, ""), 0) is None
        ]
        failure = self.outcome.failure
        if failure and not failure.is_slow and unset and "unset" not in self.choices:
            self.revisions["unset"] = "supplied"
            return
        is_switched = any(
            names.is_like(own, names.PENALTY_SWITCH) and str(value).lower() in ("none", "false")
            for own, value in links.defaults.items()
            if own not in links.taken.values()
        )
        if (
            "max_depth" in parameters.keys() - links.taken.keys()
            and not parameters["max_depth"].optional
        ):
            self._assume_unlimited_depth()
        for name, own in links.taken.items():
            takes_objects = name == "kernel" and not isinstance(links.defaults.get(own), str)
            is_suspect = (name == "C" and is_switched) or takes_objects
            if (
                own == name
                and name not in self._plan.conversions
                and own not in links.extra
                and not is_suspect
            ):
                continue
            if own == "alpha" and name in ("C", "learning_rate") and self._revise_alpha(name):
                return
            if own in links.settings or name in self.choices or name not in parameters:
                self._add(
                    name,
                    True,
                    "by its name"
                    if name in parameters
                    else "by its name; it only gives a failing case another try",
                )
            elif (
                own == name
                and name in (*names.WORDS, "max_depth")
                and name in self._plan.conversions
            ):
                self._words(name)
            else:
                self._confirm(name, parameters[name].optional)

    def _add(self, name: str, confirmed: bool, evidence: str) -> None:
        own = self.outcome.shape.links.taken[name]
        is_inverse = unit_of(name, own, self.choices) is INVERSE
        if own != name or is_inverse or not confirmed or name in self._plan.conversions:
            self.guesses.append(Guess(name, f"1/{own}" if is_inverse else own, confirmed, evidence))

    def _assume_unlimited_depth(self) -> None:
        if self.outcome.found and "max_depth" not in configured_values(
            self.prober.original, self._plan.interface
        ):
            data = (sample := hard(self._plan.interface)).data
            predicted = self._fit(sample).numbers("self.predict(X_new)", data["X"])
            is_exact = (
                predicted is not None
                and predicted.size == len(data["y"])
                and np.allclose(predicted.ravel(), data["y"])
            )
            evidence = f"it takes no depth, and {'fits' if is_exact else 'does not fit'} noisy rows exactly"
            self.assumed.add("max_depth")
            self.guesses.append(Guess("max_depth", "unlimited", bool(is_exact), evidence))

    def _words(self, name: str) -> None:
        if name != "max_depth":
            self._add(name, True, "its values are translated into those that its code mentions")

    def _is_required(self, own: str) -> bool:
        return self.outcome.shape.links.defaults.get(own) is REQUIRED

    def _fit(self, sample: Sample, **params: Any) -> Fit:
        return self.prober.fit(self._plan, sample, **(self.outcome.effort | params))

    def _confirm(self, name: str, optional: bool) -> None:
        own = self.outcome.shape.links.taken[name]
        if (
            self.outcome.found is None
            and optional
            and own != name
            and name not in names.KNOBS
            and not self._is_required(own)
        ):
            # This very guess may be what makes it fail.
            self.revisions[name] = NONE
            return
        if self.outcome.found is None or name not in VALUES:
            self._add(name, own == name or name == "random_state", "by its name only")
            return
        usual, other, given = VALUES[name]
        sample = hard(self._plan.interface)
        if name == "C":
            # Small weights, at which a fixed step is stable whichever way they count.
            usual, other = (100.0, 2.0) if name in self._plan.conversions else (0.5, 0.01)
        fits = [self._fit(sample, **given, **{name: value}) for value in (usual, other)]
        failed = [isinstance(one.outcome, Failed) for one in fits]
        if all(failed) and optional and not given and not self._is_required(own):
            self.revisions[name] = NONE
            return
        if name == "kernel" and not all(failed):
            self._add(name, True, "it takes the kernels' names, or functions of its own module")
            return
        if name == "random_state":
            kind = "a generator" if name in self._plan.conversions else "an integer"
            self._add(name, True, f"it takes {kind}")
            return
        # A damping term also has a penalty's name, and moves the result a very little.
        least = 1e-3 if name == "C" and optional else 1e-6
        has_effect = any(failed) != all(failed) or differ(answers(fits[0]), answers(fits[1]), least)
        if name == "n_estimators" and not has_effect and all(map(keeps_that_many, fits)):
            self._add(name, True, "it keeps that many members")
            return
        evidence = f"changing it from {usual!r} to {other!r} changes {'the answers' if has_effect else 'nothing'}"
        is_vague = name in self.outcome.shape.links.unnamed or names.is_like(
            own, names.VAGUE_PENALTY
        )
        if (
            name == "C"
            and is_vague
            and not any(failed)
            and size_of(fits[1]) > CLEARLY * size_of(fits[0]) > 0
        ):
            self.revisions[name] = own if name in self._plan.conversions else f"1/{own}"
        elif not has_effect and name == "max_iter" and optional:
            self.knobs_only.add(name)
            self._add(name, True, "by its name; it only gives a failing case another try")
        elif (
            not has_effect
            and optional
            and (name == "C" or own in self.outcome.shape.links.extra)
            and not any(failed)
        ):
            self.revisions[name] = NONE
        elif name == "C" and is_vague and (any(failed) or not size_of(fits[0])):
            self._add(name, False, "by its name, which does not say which way it counts")
        elif name in self.outcome.shape.links.unnamed:
            is_count = (
                name in COUNTS
                and has_effect
                and all(count_of(fit) == fit.params[name] for fit in fits)
            )
            shrinks = name in ("C", "alpha") and has_effect and size_of(fits[1]) < size_of(fits[0])
            self._add(name, is_count or shrinks, f"no other argument is left, and {evidence}")
        else:
            # An argument that a kernel or option leaves idle is no reason to doubt its name.
            self._add(name, has_effect or (bool(given) and all(failed)), evidence)

    def _revise_alpha(self, name: str) -> bool:
        """`alpha` is a step size if, when it is tiny, nothing is learnt from the targets."""
        interface, links = self._plan.interface, self.outcome.shape.links
        may_be_step = "learning_rate" not in links.taken
        if (
            name != "C"
            or not may_be_step
            or {"C", "learning_rate"} & {*self.choices}
            or "alpha" in links.settings
        ):
            return False
        sample = easy(interface)
        swapped = sample._replace(data=sample.data | {"y": 1 - sample.data["y"]})
        first, second = (weights_of(self._fit(one, C=1e12)) for one in (sample, swapped))
        if first.shape == second.shape and np.linalg.norm(first - second) > 1e-6 + np.linalg.norm(
            first + second
        ):
            return False
        self.revisions |= {"C": NONE, "learning_rate": "alpha"}
        return True
