"""Models that have no intercept because their caller adds a column of ones."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.child.adapt import reading
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.contract import is_supervised
from conformance.child.adapt.names import data_names, is_like, option_names
from conformance.child.adapt.probes.measures import has_spare_weight
from conformance.child.adapt.probes.prober import Fit, Prober
from conformance.child.adapt.probes.values import shaped
from conformance.child.adapt.search.attempts import attempt
from conformance.child.adapt.search.outcome import Outcome


def with_constant(prober: Prober, outcome: Outcome, choices: dict[str, str]) -> Outcome:
    """Add a column of ones for a model that has no intercept, and leaves that to its caller.

    A model that merely lacks an intercept behaves alike, so there must be some other sign.
    """
    assert outcome.found
    if outcome.finder is None or "constant" in choices or not is_supervised(outcome.plan.interface):
        return outcome
    evidence = _sign_of_constant(prober.original, outcome.finder, outcome.found)
    if not evidence:
        return outcome
    with_ones = attempt(prober, outcome.shape, replace(outcome.plan, constant="first"), choices)
    if with_ones.found is None or not (
        with_ones.found.is_right or with_ones.found.score >= outcome.found.score
    ):
        return outcome
    with_ones.found.guesses["constant"] = ("first", evidence)
    return with_ones


def _sign_of_constant(original: Any, finder: Finder, found: Found) -> str:
    if found.guesses.pop("intercept", None):
        return "it gives one weight per column, and no intercept"
    if reading.is_instance(original) or not _has_no_intercept(finder.fit, found):
        return ""
    switches = {
        own: default
        for own, default in finder.links.defaults.items()
        if is_like(own, option_names.INTERCEPT_SWITCH)
    }
    if switches.keys() & finder.links.settings.keys():
        return ""
    source = reading.source_of(original) if finder.is_foreign else ""
    if re.search(
        data_names.ADDS_CONSTANT, f"{reading.documentation(original)} {source}", re.IGNORECASE
    ):
        return "it has no intercept, and its documentation leaves that to the caller"
    if re.search(data_names.FIRST_IS_SPECIAL, source) and not has_spare_weight(finder.fit):
        return "it has no intercept, and its code sets the first weight apart"
    return ""


def _has_no_intercept(fit: Fit, found: Found) -> bool:
    """Say whether the origin is predicted as zero, or lies on the boundary between the classes."""
    fit.note_classes()
    X_new = fit.sample.data["X_new"]
    near = shaped(fit.value(found.readers["predict"], 1e-9 * X_new), len(X_new))
    if near is None:
        return False
    return bool(
        np.abs(near).max() < 1e-7 if fit.plan.interface.role == "regressor" else np.ptp(near) > 0
    )
