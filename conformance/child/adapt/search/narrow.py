"""Candidates that lack a parameter, some of its values or a third class, and are judged on what they have."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.plan import TWO_CLASSES
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.calls.instances import configured_values
from conformance.child.adapt.contract import has_parameter
from conformance.child.adapt.names import STARTS_A_WORD, folded, parameter_names
from conformance.child.adapt.probes.measures import answers_of, count_of, differ
from conformance.child.adapt.probes.prober import Fit, Prober
from conformance.child.adapt.probes.samples import hard_sample, shapeless_sample, three_class_sample
from conformance.child.adapt.reading import is_instance
from conformance.child.adapt.search.linkage import fixed_linkage
from conformance.child.adapt.search.outcome import Outcome
from conformance.messages import Guess

Fitter = Callable[..., Fit]
NO_SUCH_WORD = "unheard-of"


def assumed_values(fit: Fitter, prober: Prober, outcome: Outcome) -> dict[str, tuple[Any, Guess]]:
    """Return the value at which it runs, for each parameter that it lacks and that can be told."""
    interface, found = outcome.plan.interface, outcome.found
    if not found:
        return {}
    present = {*outcome.shape.links.taken, *configured_values(prober.original, interface)}
    lacking = {
        one.name: one
        for one in interface.parameters
        if one.name not in present | {found.applied_count}
    }
    assumed: dict[str, tuple[Any, Guess]] = {}
    if "max_depth" in lacking and not lacking["max_depth"].optional:
        assumed["max_depth"] = None, _unlimited_depth(fit(hard_sample(interface)))
    if "linkage" in lacking and (guess := fixed_linkage(fit, prober, outcome)):
        assumed["linkage"] = guess.value, guess
    is_embedding = "perplexity" in present and "n_components" in lacking
    if is_embedding and (count := count_of(fit(hard_sample(interface)))):
        evidence = "it takes no number of dimensions, and gives this many"
        assumed["n_components"] = count, Guess("n_components", str(count), True, evidence)
    return assumed


def _unlimited_depth(fit: Fit) -> Guess:
    y = fit.sample.data["y"]
    predicted = fit.numbers("self.predict(X_new)", fit.X)
    is_exact = np.size(predicted) == len(y) and np.allclose(np.ravel(predicted), y)
    evidence = f"it takes no depth, and {'fits' if is_exact else 'does not fit'} noisy rows exactly"
    return Guess("max_depth", "unlimited", bool(is_exact), evidence)


def offered_values(fit: Fitter, prober: Prober, outcome: Outcome) -> list[str]:
    """Return the kernels or linkages that it has, if an `else` silently takes others as well.

    A value that its source mentions is always held against it, and so is one value for the `else`.
    """
    name = next((one for one in ("kernel", "linkage") if one in outcome.plan.arguments), None)
    if name is None or not outcome.found:
        return []
    strings = {*map(folded, reading.strings_in(prober.original))}
    words = parameter_names.WORDS[name]
    untested = [word for word, others in words.items() if not strings & {word, *others}]
    text = reading.own_text(prober.original).lower() if untested else ""
    unmentioned = [word for word in untested if not re.search(STARTS_A_WORD + word, text)]
    if not text or not unmentioned:
        return []
    sample = shapeless_sample(outcome.plan.interface)
    default = fit(sample, **{name: NO_SUCH_WORD})
    if default.has_failed:
        return []
    alike = [
        word
        for word in words
        if not (one := fit(sample, **{name: word})).has_failed
        and not differ(answers_of(one), answers_of(default))
    ]
    if len(alike) == len(words):
        return []
    strays = [word for word in alike if word in unmentioned]
    strays = strays[:-1] if strays == alike else strays
    return [word for word in words if word not in strays] if strays else []


def keep_to_two_classes(finder: Finder, found: Found) -> None:
    """Find out a tree that counts labels as 0 or 1, and so never tells three classes apart.

    Its leaves may still repeat a third label, so its answers to the cases do not show this.
    """
    plan = finder.fit.plan
    is_tree = has_parameter(plan.interface, "max_depth")
    if plan.interface.role != "classifier" or not is_tree or found.guard:
        return
    choice = finder.choices.get("classes")
    if choice is None and found.is_right:
        whole = replace(plan, readers=found.readers)
        fit = finder.fit.prober.fit(whole, three_class_sample(), max_depth=8, n_estimators=9)
        predicted = fit.numbers("self.predict(X_new)")
        # A depth that is fixed may be too small for three leaves.
        is_deep = "max_depth" in plan.arguments or "max_depth" not in finder.links.taken
        is_deep &= not is_instance(finder.fit.prober.original)
        choice = "two" if is_deep and predicted is not None and len({*predicted.flat}) < 3 else None
    if choice == "two":
        found.guard = TWO_CLASSES
        found.guesses["classes"] = ("two", "it tells two distant classes apart, but not three")
