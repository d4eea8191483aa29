"""Fits an estimator to the easy sample under one plan, and looks for its answers."""

import re
from dataclasses import replace
from typing import Any

from conformance.child.adapt import supervised, unsupervised
from conformance.child.adapt.outcome import Outcome
from conformance.child.adapt.places import Finder, Found
from conformance.child.adapt.plan import Plan, key
from conformance.child.adapt.probing import Failed, Prober
from conformance.child.adapt.samples import easy
from conformance.child.adapt.shapes import Shape
from conformance.interface import Interface, Observation

PROBE_ITERATIONS = 300
# Tried when the defaults give a wrong answer, which may only mean that they do not converge.
EFFORTS = ({"max_iter": 1000, "learning_rate": 0.1}, {"max_iter": 1000, "learning_rate": 0.003})


def attempt(prober: Prober, shape: Shape, plan: Plan, choices: dict[str, str]) -> Outcome:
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
            is_foreign = shape.is_foreign or (plan.layout, plan.coding) != ("arrays", "0/1")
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
        if best.is_settled:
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
