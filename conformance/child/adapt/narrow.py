"""Candidates that lack a parameter, or some of its values, and are judged on what they have."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.child.adapt import names, reading
from conformance.child.adapt.instances import configured_values
from conformance.child.adapt.measures import answers, count_of, differ
from conformance.child.adapt.outcome import Outcome
from conformance.child.adapt.probing import Failed, Fit, Prober
from conformance.child.adapt.samples import hard, shapeless
from conformance.messages import Guess

Fitter = Callable[..., Fit]
STARTS_A_WORD = "(?<![a-z])"
NO_SUCH_WORD = "unheard-of"


def assumed_values(fit: Fitter, prober: Prober, outcome: Outcome) -> dict[str, tuple[Any, Guess]]:
    """Return the value at which it runs, for each parameter that it lacks and that can be told."""
    interface, found = outcome.plan.interface, outcome.found
    if not found:
        return {}
    present = {*outcome.shape.links.taken, *configured_values(prober.original, interface)}
    lacking = {
        one.name: one for one in interface.parameters if one.name not in present | {found.applies}
    }
    assumed: dict[str, tuple[Any, Guess]] = {}
    if "max_depth" in lacking and not lacking["max_depth"].optional:
        assumed["max_depth"] = None, _unlimited_depth(fit(hard(interface)))
    if "linkage" in lacking and (linkage := _documented_linkage(prober.original)):
        evidence = "it takes no linkage, and its source names this one alone"
        assumed["linkage"] = linkage, Guess("linkage", linkage, True, evidence)
    is_embedding = "perplexity" in present and "n_components" in lacking
    if is_embedding and (count := count_of(fit(hard(interface)))):
        evidence = "it takes no number of dimensions, and gives this many"
        assumed["n_components"] = count, Guess("n_components", str(count), True, evidence)
    return assumed


def _unlimited_depth(fit: Fit) -> Guess:
    y = fit.sample.data["y"]
    predicted = fit.numbers("self.predict(X_new)", fit.sample.data["X"])
    is_exact = np.size(predicted) == len(y) and np.allclose(np.ravel(predicted), y)
    evidence = f"it takes no depth, and {'fits' if is_exact else 'does not fit'} noisy rows exactly"
    return Guess("max_depth", "unlimited", bool(is_exact), evidence)


def _documented_linkage(original: Any) -> str | None:
    for read in (reading.own_text, reading.module_source):
        text = read(original).lower()
        named = {*re.findall(rf"(single|complete|average)[-_ ]?link|{STARTS_A_WORD}ward", text)}
        if named:
            return (named.pop() or None) if len(named) == 1 else None
    return None


def offered_values(fit: Fitter, prober: Prober, outcome: Outcome) -> list[str]:
    """Return the kernels or linkages that it has, if an `else` silently takes others as well.

    A value that its source mentions is always held against it, and so is one value for the `else`.
    """
    name = next((one for one in ("kernel", "linkage") if one in outcome.plan.arguments), None)
    if name is None or not outcome.found:
        return []
    strings = {*map(names.folded, reading.strings_in(prober.original))}
    words = names.WORDS[name]
    untested = [word for word, others in words.items() if not strings & {word, *others}]
    text = reading.own_text(prober.original).lower() if untested else ""
    unmentioned = [word for word in untested if not re.search(STARTS_A_WORD + word, text)]
    if not text or not unmentioned:
        return []
    sample = shapeless(outcome.plan.interface)
    default = fit(sample, **{name: NO_SUCH_WORD})
    if isinstance(default.outcome, Failed):
        return []
    alike = [
        word
        for word in words
        if not isinstance((one := fit(sample, **{name: word})).outcome, Failed)
        and not differ(answers(one), answers(default), 1e-9)
    ]
    if len(alike) == len(words):
        return []
    strays = [word for word in alike if word in unmentioned]
    strays = strays[:-1] if strays == alike else strays
    return [word for word in words if word not in strays] if strays else []
