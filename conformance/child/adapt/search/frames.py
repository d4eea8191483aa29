"""Estimators that are written for a DataFrame, and that run on an array with another meaning.

X.mean() is a mean per column of a DataFrame, but one number for an array.
"""

from dataclasses import replace
from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.calls.shapes import Shape
from conformance.child.adapt.probes.measures import differ, observations_of
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.probes.samples import hard_sample
from conformance.child.adapt.search.attempts import attempt
from conformance.child.adapt.search.outcome import Outcome

DECLARED = "it asks for a DataFrame, and answers otherwise when it is given an array"


def declares_frames(original: Any, shape: Shape) -> bool:
    """Say whether it is constructed or fitted with an argument that is meant for a DataFrame."""
    kind = reading.definition(original)
    calls = [kind, getattr(kind, shape.trainer, None)] if shape.trainer else [kind]
    return any(map(reading.asks_for_frame, calls))


def with_frames(prober: Prober, outcome: Outcome, choices: dict[str, str]) -> Outcome:
    """Give it the DataFrames that it declares, if that changes its answers."""
    is_open = outcome.plan.layout == "arrays" and "layout" not in choices
    if not (outcome.found and is_open and declares_frames(prober.original, outcome.shape)):
        return outcome
    framed = attempt(prober, outcome.shape, replace(outcome.plan, layout="frames"), choices)
    if not framed.found or framed.found.score < outcome.found.score:
        return outcome
    sample = hard_sample(outcome.plan.interface)
    fits = [prober.fit(one.finished_plan(), sample, **outcome.effort) for one in (outcome, framed)]
    on_arrays, on_frames = ([one.numbers("self.result"), *observations_of(one)] for one in fits)
    if fits[1].has_failed or not differ(on_arrays, on_frames, 1e-6):
        return outcome
    framed.found.guesses["layout"] = ("frames", DECLARED)
    return framed
