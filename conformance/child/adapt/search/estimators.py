"""Searches the call shapes, data layouts and label codings for the one that the candidate has."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.plan import CODINGS, LAYOUTS, Plan
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.optional import SPECTRA, add_optional
from conformance.child.adapt.calls.generators import with_generator
from conformance.child.adapt.calls.shapes import Shape, Shapes
from conformance.child.adapt.contract import all_forwarded, reader_name
from conformance.child.adapt.names import data_names, is_like, member_names, ranked
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.search.attempts import attempt
from conformance.child.adapt.search.constant import with_constant
from conformance.child.adapt.search.frames import declares_frames, with_frames
from conformance.child.adapt.search.narrow import keep_to_two_classes
from conformance.child.adapt.search.outcome import Outcome

CODINGS_BY_ROLE = {
    "classifier": CODINGS,
    "regressor": ("0/1", "column"),
    "transformer": ("0/1", "column", "one-hot"),
}


def search(shapes: Shapes) -> Outcome:
    """Return the first plan that gives a right answer, or else the one that comes nearest."""
    tried: list[Outcome] = []
    for shape in map(partial(with_generator, shapes.prober), shapes):
        if not tried and _needs_no_probe(shapes, shape):
            readers = all_forwarded(shapes.interface, reading.definition(shapes.prober.original))
            return Outcome(shape, shape.plan, Found(readers, score=1.0))
        tried.append(_best_variant(shapes.prober, shape, shapes.choices))
        if tried[-1].failure and shape.prepared:
            again = replace(shape, plan=replace(shape.plan, train=shape.prepared))
            tried.append(_best_variant(shapes.prober, again, shapes.choices))
        last = tried[-1]
        is_whole_fit = is_like(shape.trainer, member_names.WHOLE_FIT)
        if last.found and not is_whole_fit and shape.trainer and not shape.plan.rebuilds:
            last.found.needs_proof = True
        if last.found and not shape.trainer and any(one.failure for one in tried):
            # What the constructor left may be no more than starting values.
            last.found.needs_proof = True
            if not last.found.readers:
                last.found.score = 0.0
        # A fit that raises is the candidate's failure, and no reason to call its helpers instead.
        if last.found or (last.failure and is_whole_fit):
            break
    best = tried[-1] if tried[-1].found else tried[0]
    if best.found:
        best = with_frames(shapes.prober, best, shapes.choices)
        best = with_constant(shapes.prober, best, shapes.choices)
    if best.found and best.finder:
        add_optional(best.finder, best.found)
        keep_to_two_classes(best.finder, best.found)
    return best


def _needs_no_probe(shapes: Shapes, shape: Shape) -> bool:
    """Targets must be probed for. Otherwise the names may show that it follows the contract."""
    interface, original = shapes.interface, shapes.prober.original
    takes_targets = "y" in interface.inputs and interface.role in CODINGS_BY_ROLE
    if takes_targets or shape.is_foreign or shape.prepared or shapes.choices:
        return False
    kind = reading.definition(original)
    if not isinstance(kind, type) or reading.final_step(original) is not original:
        return False
    mentioned = {*dir(kind), *reading.names_in(original)}
    if mentioned & data_names.OF_FRAMES or declares_frames(original, shape):
        return False
    for one in interface.observations.values():
        if one.kind == "call" and reading.has_method(kind, one.name):
            if len(reading.method_signature(kind, one.name).required) != len(one.arguments):
                return False
        elif one.kind == "attribute" and reading.has_method(kind, one.name):
            return False
        elif reader_name(one) and one.name not in mentioned:
            patterns = (
                member_names.ATTRIBUTES.get(one.name, ())
                if one.aliases or one.name in SPECTRA
                else ()
            )
            if not one.optional or ranked(mentioned, one.aliases, patterns):
                return False
    return True


def _variants(shape: Shape, choices: dict[str, str]) -> Iterator[Plan]:
    """Yield the shape's plan in each layout and coding that go together."""
    plan = replace(shape.plan, constant=choices.get("constant", "none"))
    codings = CODINGS_BY_ROLE[plan.interface.role] if "y" in plan.interface.inputs else ("0/1",)
    calls = plan.build + plan.train + shape.direct
    takes_table = "y" in plan.interface.inputs and "$y" not in calls
    for layout in [choices["layout"]] if "layout" in choices else LAYOUTS:
        for coding in [choices["labels"]] if "labels" in choices else codings:
            is_odd = {
                "by-class": not takes_table,
                "lists": "column" in coding,
                "named-target": "$y" not in calls or coding != "0/1",
                "named-columns": coding != "0/1",
            }.get(layout)
            if not is_odd or choices.keys() & {"labels", "layout"}:
                yield replace(plan, layout=layout, coding=coding)


def _best_variant(prober: Prober, shape: Shape, choices: dict[str, str]) -> Outcome:
    best: Outcome | None = None
    for plan in _variants(shape, choices):
        if best and plan.layout != best.plan.layout and prober.is_unwritten:
            break
        if best and not _is_worth_trying(plan, best):
            continue
        outcome = attempt(prober, shape, plan, choices)
        if best is None or _is_better(outcome, best):
            best = outcome
        if best.is_settled:
            break
    assert best is not None
    if best.found and best.plan.coding not in ("0/1", "-1/+1"):
        best.found.needs_proof = True
    return best


def _is_worth_trying(plan: Plan, best: Outcome) -> bool:
    if best.failure and best.failure.is_slow:
        # A perceptron that is given 0 for -1 never stops.
        return (plan.layout, plan.coding) == ("arrays", "-1/+1")
    # Given one-hot targets, a model that wrongly averages its labels would look right.
    would_hide = plan.coding == "one-hot" and best.plan.coding == "0/1"
    if not best.found or (plan.layout == "transposed" and _is_unproven_projection(best)):
        return True
    # Arrays are the contract's. Any other layout that gives a wrong answer may have run by chance.
    return (plan.layout == best.plan.layout or best.plan.layout != "arrays") and not would_hide


def _is_unproven_projection(outcome: Outcome) -> bool:
    is_projection = outcome.plan.interface.role == "transformer"
    return is_projection and outcome.found is not None and outcome.found.needs_proof


def _is_better(new: Outcome, old: Outcome) -> bool:
    """Another coding or layout must earn its place: by a right answer, or the only answer."""
    if new.found is None:
        return False
    if old.found is None:
        is_drastic = new.plan.layout == "transposed" or new.plan.coding == "one-hot"
        return new.found.is_right or not is_drastic
    answers_in_signs = old.found.guesses.get("output", ("",))[0] == "-1/+1"
    if answers_in_signs and new.plan.coding == "-1/+1":
        return new.found.score >= old.found.score
    return new.found.is_right
