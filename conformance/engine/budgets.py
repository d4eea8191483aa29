"""Unconverged is not wrong: offers an iterative solver larger budgets before it is failed."""

import itertools
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conformance.engine.examination import Attempt, Examination
from conformance.engine.oracle import Findings
from conformance.kit.case import Case, Data
from conformance.kit.clauses import Budget
from conformance.kit.findings import Finding
from conformance.kit.outputs import Outputs, same_outputs

MAX_CLIMBS = 10
# A solver whose error falls by less than this, with ten times the iterations, has stalled.
PROGRESS = 0.1


@dataclass
class Rung:
    """An attempt with a larger budget, and how far it is from passing; 0 passes."""

    attempt: Attempt
    shortfall: float


def raise_budgets(exam: Examination) -> None:
    """Retry the failing cases with the budget that is found, one case at a time, to be enough.

    A failure stands only if the solver is seen to stall short of the answer. Stress cases are
    about the defaults, and are not retried.
    """
    if not exam.spec.budget or not exam.candidate.loaded.knobs:
        return
    stalled: set[str | None] = set()
    visits: Counter[Case] = Counter()
    moving: Counter[str | None] = Counter()
    for _ in range(MAX_CLIMBS):
        pending = [case for case in _pending(exam) if case.situation not in stalled]
        pilots = [case for case in pending if visits[case] < 2 and moving[case.situation] < 2]
        if not pilots or None in stalled or moving[None] == 2:
            break
        pilot = pilots[0]
        # The conventions are not known until something has converged, so at first any will do.
        ending, rung = _climb(exam, exam.spec.budget, pilot, any_reading=not visits.total())
        visits[pilot] += 1 if ending == "reached" else 2
        if ending == "moving":
            moving[pilot.situation] += 1
            continue
        _retry(exam, [pilot, *(case for case in pending if case is not pilot)], rung.attempt)
        exam.choose_reading()
        if ending == "stalled" and pilot in _pending(exam):
            stalled.add(pilot.situation)
    if None not in stalled and not exam.unaccepted:
        exam.unconverged = {case for case in _pending(exam) if case.situation not in stalled}


def curable(exam: Examination, findings: Findings) -> dict[str, Finding]:
    """Return the failures that a larger budget, or a smaller step, might cure."""
    names = {one.id for one in exam.spec.requirements if one.converges}
    if "learning_rate" in exam.candidate.loaded.knobs and _diverged(findings[exam.spec.form_id]):
        return {name: one for name, one in findings.items() if one.outcome != "pass"}
    return {
        name: one
        for name, one in findings.items()
        if name in names and one.outcome in ("fail", "inconclusive")
    }


def _diverged(form: Finding) -> bool:
    return any(word in form.message for word in ("NaN", "nan", "Overflow", "finite", "LinAlg"))


def _pending(exam: Examination) -> list[Case]:
    reading = exam.unaccepted or exam.reading
    cases = exam.cases("core") + ([] if exam.unaccepted else exam.cases("edge"))
    return [case for case in cases if curable(exam, exam.best(case, reading)[1])]


def _retry(exam: Examination, cases: list[Case], found: Attempt) -> None:
    exam.add(cases[0], found)
    others = [
        case for case in cases[1:] if all(one.knobs != found.knobs for one in exam.attempts[case])
    ]
    results = exam.candidate.run(
        others, found.knobs, lambda done: exam.options.progress("larger budgets", done, len(others))
    )
    for case, got in results.items():
        if got.form.outcome != "timeout":
            exam.add(case, Attempt(got, found.knobs))


def _climb(
    exam: Examination, budget: Budget, case: Case, any_reading: bool
) -> tuple[Literal["reached", "stalled", "moving"], Rung]:
    """Try ever more iterations, at every step size first and then at the most promising."""
    knobs = exam.candidate.loaded.knobs
    steps: list[float | None] = [*budget.steps] if "learning_rate" in knobs else [None]
    offers = [*itertools.product(steps, budget.tolerances if "tol" in knobs else [None])]
    rounds: list[list[Rung]] = []
    for iterations in _iteration_counts(budget, knobs):
        rungs: list[Rung] = []
        for step, tolerance in offers:
            offer = {"max_iter": iterations, "tol": tolerance, "learning_rate": step}
            rungs.append(_try(exam, case, {name: offer[name] for name in knobs}, any_reading))
            if rungs[-1].shortfall == 0:
                return "reached", rungs[-1]
            if rungs[-1].attempt.got.form.outcome == "timeout":
                return "moving", rungs[-1]
        best = min(range(len(rungs)), key=lambda index: rungs[index].shortfall)
        rounds.append(rungs)
        if "max_iter" not in knobs or _has_stalled(exam, case, rounds):
            exam.stops_early |= _ends_by_step_size(rounds)
            return "stalled", _settled(rounds) or rungs[best]
        offers = offers[best : best + 2]
    return "moving", rungs[best]


def _has_stalled(exam: Examination, case: Case, rounds: list[list[Rung]]) -> bool:
    """Say whether the last round gained little, and the solver is not merely getting started."""
    if len(rounds) < 2:
        return False
    earlier, last = (min(rungs, key=lambda rung: rung.shortfall) for rungs in rounds[-2:])
    if last.shortfall < (1 - PROGRESS) * earlier.shortfall:
        return False
    if last.shortfall >= 10 * earlier.shortfall:
        return True
    step = last.attempt.knobs | {"max_iter": earlier.attempt.knobs["max_iter"]}
    middle = next(rung.attempt.got for rung in rounds[-2] if rung.attempt.knobs == step)
    if same_outputs(middle, last.attempt.got):
        return True
    # One that has hardly started gains little too, but it moves further with every round.
    first = exam.candidate.run([case], step | {"max_iter": max(1, step["max_iter"] // 10)})[case]
    return _movement(middle, last.attempt.got) <= 2 * _movement(first, middle)


def _movement(first: Outputs, second: Outputs) -> float:
    """Return the largest change in any real-valued output."""
    pairs = [(value, second.values.get(name)) for name, value in first.values.items()]
    real = [(a, b) for a, b in pairs if isinstance(a, np.ndarray) and a.dtype.kind == "f"]
    changes = [
        np.nan_to_num(abs(a - b)) for a, b in real if np.shape(b) == a.shape and b is not None
    ]
    return max((float(change.max(initial=0.0)) for change in changes), default=0.0)


def _iteration_counts(budget: Budget, knobs: dict[str, float | None]) -> list[int]:
    """Return at least two counts, none below the candidate's own default."""
    default = int(min(max(knobs.get("max_iter") or 0, 0), 10**7))
    counts = [count for count in budget.iterations if count >= default]
    return counts if len(counts) > 1 else [default, 10 * default]


def _try(exam: Examination, case: Case, knobs: Data, any_reading: bool) -> Rung:
    got = exam.candidate.run([case], knobs)[case]
    shortfall = float("inf")
    if got.form.outcome == "pass":
        own = [exam.unaccepted or exam.reading]
        for reading in exam.readings((case, got)) if any_reading else own:
            failures = curable(exam, exam.oracle.judge(case, got, reading)).values()
            shortfall = min(shortfall, max((one.excess or 1.0 for one in failures), default=0.0))
            if shortfall == 0:
                break
    return Rung(Attempt(got, knobs), shortfall)


def _settled(rounds: list[list[Rung]]) -> Rung | None:
    """Return a cheap attempt that another one repeats: that is where the solver ends."""
    rungs = [rung for rungs in rounds for rung in rungs if rung.shortfall < float("inf")]
    for first, second in itertools.combinations(rungs, 2):
        if same_outputs(first.attempt.got, second.attempt.got):
            # At equal cost, the smaller step is likelier to be stable on the other cases.
            is_equal = first.attempt.knobs.get("max_iter") == second.attempt.knobs.get("max_iter")
            return second if is_equal else first
    return None


def _ends_by_step_size(rounds: list[list[Rung]]) -> bool:
    """Say whether more iterations change nothing, while another step size ends elsewhere."""
    if (
        len(rounds) < 2
        or len(rounds[-1]) < 2
        or any(one.attempt.got.problems for one in rounds[-1])
    ):
        return False
    first, second = (rung.attempt.got for rung in rounds[-1])
    earlier = [rung.attempt.got for rung in rounds[-2]]
    halted = all(any(same_outputs(got, one, 0.0) for one in earlier) for got in (first, second))
    return halted and not same_outputs(first, second, 1e-3)
