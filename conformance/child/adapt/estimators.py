"""Searches the call shapes, data layouts and label codings for the one that the candidate has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from conformance.child.adapt import names, reading, supervised, unsupervised
from conformance.child.adapt.generators import with_generator
from conformance.child.adapt.optional import add_optional
from conformance.child.adapt.places import Finder, Found, shaped
from conformance.child.adapt.plan import CODINGS, LAYOUTS, Plan, forwarded, key
from conformance.child.adapt.probing import Failed, Fit, Prober
from conformance.child.adapt.samples import easy
from conformance.child.adapt.shapes import Shape, Shapes
from conformance.interface import Interface, Observation

PROBE_ITERATIONS = 300
# Tried when the defaults give a wrong answer, which may only mean that they do not converge.
EFFORTS = ({"max_iter": 1000, "learning_rate": 0.1}, {"max_iter": 1000, "learning_rate": 0.003})


@dataclass
class Outcome:
    """The plan that did best, and why it is not certain, if it is not."""

    shape: Shape
    plan: Plan
    found: Found | None = None
    # The knobs at which it did so.
    effort: dict[str, Any] = field(default_factory=dict)
    failure: Failed | None = None
    finder: Finder | None = None


def search(shapes: Shapes) -> Outcome:
    """Return the first plan that gives a right answer, or else the one that comes nearest."""
    tried: list[Outcome] = []
    for shape in map(partial(with_generator, shapes.prober), shapes):
        if not tried and _needs_no_probe(shapes, shape):
            readers = _all_forwarded(shapes.interface, reading.definition(shapes.prober.original))
            return Outcome(shape, shape.plan, Found(readers, score=1.0))
        tried.append(_best_variant(shapes.prober, shape, shapes.choices))
        last = tried[-1]
        is_whole_fit = names.is_like(shape.trainer, names.WHOLE_FIT)
        if last.found and not is_whole_fit and shape.trainer and not shape.plan.rebuilds:
            last.found.needs_proof = True
        # A fit that raises is the candidate's failure, and no reason to call its helpers instead.
        if last.found or (last.failure and is_whole_fit):
            break
    best = tried[-1] if tried[-1].found else tried[0]
    if best.found:
        best = _with_constant(shapes.prober, best, shapes.choices)
    if best.found and best.finder and not best.found.truncates:
        add_optional(best.finder, best.found)
    if best.found and best.finder:
        supervised.keep_to_two_classes(best.finder, best.found)
    return best


def finished(outcome: Outcome) -> Plan:
    """Return the outcome's plan with its readers. With none found, they are the contract's."""
    found = outcome.found or Found(_all_forwarded(outcome.plan.interface))
    arguments = outcome.plan.arguments | ({"n_components": None} if found.truncates else {})
    return replace(
        outcome.plan,
        arguments=arguments,
        readers=found.readers,
        guard=found.guard,
        hidden=found.hidden,
    )


def _all_forwarded(interface: Interface, kind: Any = None) -> dict[str, str]:
    """Return the contract's readers, less the optional calls that the class is not known to have."""
    return {
        key(one): forwarded(interface, key(one))
        for one in interface.observations.values()
        if not (one.optional and one.kind == "call") or hasattr(kind, one.name)
    }


def _is_foreign(shape: Shape) -> bool:
    """Say whether it departs from the contract in more than the names of its knobs and seed."""
    renamed = {name for name, own in shape.links.taken.items() if name != own}
    lacks = any(
        not one.optional and one.name not in {*shape.links.taken, *shape.links.waived}
        for one in shape.plan.interface.parameters
    )
    return not shape.is_contracts or lacks or bool(renamed - {*names.KNOBS, "random_state"})


def _needs_no_probe(shapes: Shapes, shape: Shape) -> bool:
    """Labels must be probed for. Otherwise the names may show that it follows the contract."""
    interface, original = shapes.interface, shapes.prober.original
    if interface.role in ("classifier", "regressor") or _is_foreign(shape) or shapes.choices:
        return False
    kind = reading.definition(original)
    if not isinstance(kind, type) or reading.final_step(original) is not original:
        return False
    mentioned = {*dir(kind), *reading.names_in(original)}
    for one in interface.observations.values():
        if one.kind == "call" and reading.has_method(kind, one.name):
            taken = reading.method_signature(kind, one.name)
            if len(taken.required) != len(one.arguments):
                return False
        elif (
            key(one)
            and one.name not in mentioned
            and (not one.optional or names.ranked(mentioned, one.aliases))
        ):
            return False
    return True


def _variants(shape: Shape, choices: dict[str, str]) -> Iterator[Plan]:
    role = shape.plan.interface.role
    codings = {"classifier": CODINGS, "regressor": ("0/1", "column")}.get(role, ("0/1",))
    for layout in [choices["layout"]] if "layout" in choices else LAYOUTS:
        for coding in [choices["labels"]] if "labels" in choices else codings:
            is_possible = (
                layout != "by-class"
                or "$table" in shape.plan.build + shape.plan.train + shape.direct
            )
            if (is_possible and (layout != "lists" or "column" not in coding)) or choices.keys() & {
                "labels",
                "layout",
            }:
                yield replace(
                    shape.plan,
                    layout=layout,
                    coding=coding,
                    constant=choices.get("constant", "none"),
                )


def _best_variant(prober: Prober, shape: Shape, choices: dict[str, str]) -> Outcome:
    best: Outcome | None = None
    for plan in _variants(shape, choices):
        if best and not _is_worth_trying(plan, best):
            continue
        outcome = _try(prober, shape, plan, choices)
        if best is None or _is_better(outcome, best):
            best = outcome
        if best.found and (best.found.is_right or _knows_its_classes(best)):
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
    return plan.layout == best.plan.layout and not would_hide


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


def _knows_its_classes(outcome: Outcome) -> bool:
    """A model that lists the labels it was given, and answers in them, needs no other coding."""
    assert outcome.finder and outcome.found
    classes = shaped(outcome.finder.fit.value("self.model.classes_"), 2)
    return classes is not None and classes.tolist() == [0, 1] and not outcome.found.guesses


def _try(prober: Prober, shape: Shape, plan: Plan, choices: dict[str, str]) -> Outcome:
    """Fit at the defaults, and with more effort or another seed while the answer is wrong."""
    default = shape.links.default("max_iter") if "max_iter" in plan.arguments else None
    is_long = isinstance(default, int | float) and default > PROBE_ITERATIONS
    efforts: list[dict[str, Any]] = [{"max_iter": PROBE_ITERATIONS} if is_long else {}]
    if plan.interface.role not in ("classifier", "regressor"):
        efforts.append(efforts[0] | {"seed": 1})
    elif {*plan.arguments} & {*EFFORTS[0]}:
        efforts += EFFORTS if "learning_rate" in plan.arguments else EFFORTS[:1]
    best = None
    for effort in efforts:
        fit = prober.fit(plan, easy(plan.interface), **effort)
        outcome = Outcome(shape, plan, effort=effort)
        if isinstance(fit.outcome, Failed):
            outcome.failure = fit.outcome
        else:
            is_foreign = _is_foreign(shape) or (plan.layout, plan.coding) != ("arrays", "0/1")
            outcome.finder = Finder(
                fit,
                shape.links,
                choices,
                is_foreign,
                shape.direct,
                shape.trainer if plan.rebuilds else "",
            )
            outcome.found = _read(outcome.finder)
        if best is None or (
            outcome.found and (not best.found or outcome.found.score > best.found.score)
        ):
            best = outcome
        if best.found and (best.found.is_right or _knows_its_classes(best)):
            break
        if not outcome.found and not _may_have_diverged(outcome):
            break
    assert best is not None
    return best


def _may_have_diverged(outcome: Outcome) -> bool:
    reason = outcome.failure.reason if outcome.failure else ""
    return re.search("Overflow|LinAlg|ZeroDivision|NaN|nan|math domain", reason) is not None


def _read(finder: Finder) -> Found | None:
    """Find every required observation."""
    interface = finder.fit.plan.interface
    total = Found(score=1.0)
    for wanted in interface.observations.values():
        if wanted.optional or key(wanted) in total.readers:
            continue
        found = _reader_for(interface, wanted)(finder, wanted)
        if found is None:
            return None
        total = replace(
            found,
            readers=total.readers | found.readers,
            guesses=total.guesses | found.guesses,
            score=min(total.score, found.score),
            needs_proof=total.needs_proof or found.needs_proof,
        )
    # With nothing required, a fit must at least have been called.
    return (
        total if total.readers or finder.fit.plan.train or "$X" in finder.fit.plan.build else None
    )


def _reader_for(interface: Interface, wanted: Observation) -> Any:
    if wanted.kind == "result":
        return unsupervised.embedding
    if wanted.name == "predict" and interface.role in ("classifier", "regressor"):
        return supervised.classifier if interface.role == "classifier" else supervised.regressor
    if wanted.name == "labels_":
        return unsupervised.clusters
    return unsupervised.projection if wanted.name == "transform" else unsupervised.anything


def _with_constant(prober: Prober, outcome: Outcome, choices: dict[str, str]) -> Outcome:
    """Add a column of ones for a model that has no intercept, and leaves that to its caller.

    A model that merely lacks an intercept behaves alike, so there must be some other sign.
    """
    assert outcome.found
    if (
        outcome.finder is None
        or "constant" in choices
        or outcome.plan.interface.role not in ("classifier", "regressor")
    ):
        return outcome
    evidence = _sign_of_constant(prober.original, outcome.finder, outcome.found)
    if not evidence:
        return outcome
    with_ones = _try(prober, outcome.shape, replace(outcome.plan, constant="first"), choices)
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
        if names.is_like(own, names.INTERCEPT_SWITCH)
    }
    if switches.keys() & finder.links.settings.keys():
        return ""
    source = reading.source_of(original) if finder.is_foreign else ""
    if re.search(names.ADDS_CONSTANT, f"{reading.documentation(original)} {source}", re.IGNORECASE):
        return "it has no intercept, and its documentation leaves that to the caller"
    if re.search(names.FIRST_IS_SPECIAL, source):
        return "it has no intercept, and its code sets the first weight apart"
    return ""


def _has_no_intercept(fit: Fit, found: Found) -> bool:
    """Say whether the origin is predicted as zero, or lies on the boundary between the classes."""
    vars(fit.outcome).update(classes_=np.arange(2), recoded=True)
    X_new = fit.sample.data["X_new"]
    near = shaped(fit.value(found.readers["predict"], 1e-9 * X_new), len(X_new))
    if near is None:
        return False
    return bool(
        np.abs(near).max() < 1e-7 if fit.plan.interface.role == "regressor" else np.ptp(near) > 0
    )
