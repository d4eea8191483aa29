"""Fits an estimator to the easy sample under one plan, and looks for its answers."""

import re
from typing import Any

from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.required import find_required
from conformance.child.adapt.calls.shapes import Shape
from conformance.child.adapt.contract import is_supervised
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.probes.samples import easy_sample
from conformance.child.adapt.search.outcome import Outcome

PROBE_ITERATIONS = 300
# Tried when the defaults give a wrong answer, which may only mean that they do not converge.
EFFORTS = ({"max_iter": 1000, "learning_rate": 0.1}, {"max_iter": 1000, "learning_rate": 0.003})


def attempt(prober: Prober, shape: Shape, plan: Plan, choices: dict[str, str]) -> Outcome:
    """Fit at the defaults, and with more effort or another seed while the answer is wrong."""
    best = None
    for effort in _efforts(shape, plan):
        fit = prober.fit(plan, easy_sample(plan.interface), **effort)
        outcome = Outcome(shape, plan, effort=effort)
        if fit.has_failed:
            outcome.failure = fit.returned
        else:
            is_foreign = shape.is_foreign or (plan.layout, plan.coding) != ("arrays", "0/1")
            trainer = shape.trainer if plan.rebuilds else ""
            outcome.finder = Finder(fit, shape.links, choices, is_foreign, shape.direct, trainer)
            outcome.found = find_required(outcome.finder)
        if best is None or _score(outcome) > _score(best):
            best = outcome
        if best.is_settled or not (outcome.found or _may_have_diverged(outcome)):
            break
    assert best is not None
    return best


def _efforts(shape: Shape, plan: Plan) -> list[dict[str, Any]]:
    default = shape.links.default("max_iter") if "max_iter" in plan.arguments else None
    is_long = isinstance(default, int | float) and default > PROBE_ITERATIONS
    first = {"max_iter": PROBE_ITERATIONS} if is_long else {}
    if not is_supervised(plan.interface):
        return [first, first | {"seed": 1}]
    if "learning_rate" in plan.arguments:
        return [first, *EFFORTS]
    return [first, EFFORTS[0]] if "max_iter" in plan.arguments else [first]


def _score(outcome: Outcome) -> float:
    return outcome.found.score if outcome.found else -1.0


def _may_have_diverged(outcome: Outcome) -> bool:
    reason = outcome.failure.reason if outcome.failure else ""
    return re.search("Overflow|LinAlg|ZeroDivision|NaN|nan|math domain", reason) is not None
