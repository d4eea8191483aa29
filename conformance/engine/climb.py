"""Tries one case at ever larger budgets, until the solver arrives, stalls or runs out."""

import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conformance.engine.examination import Attempt, Examination
from conformance.engine.oracle import Findings
from conformance.engine.readings import Reading
from conformance.kit.case import Case, Data
from conformance.kit.clauses import Budget
from conformance.kit.findings import Finding
from conformance.kit.outputs import Outputs, same_outputs

# A solver whose error falls by less than this, with ten times the iterations, may have stalled.
PROGRESS = 0.1
SIGNS_OF_DIVERGENCE = ("NaN", "nan", "Overflow", "finite", "LinAlg")


@dataclass
class Rung:
    """An attempt with a larger budget, and how far it is from passing; 0 passes."""

    attempt: Attempt
    shortfall: float


def curable(exam: Examination, findings: Findings) -> dict[str, Finding]:
    """Return the failures that a larger budget, or a smaller step, might cure."""
    form = findings[exam.spec.form_id].message
    if "learning_rate" in exam.candidate.loaded.knobs and any(
        one in form for one in SIGNS_OF_DIVERGENCE
    ):
        return {name: one for name, one in findings.items() if one.outcome != "pass"}
    # A situation's own judge stands in for requirements, so it is given the same chance.
    names = exam.spec.converging | {one.id for one in exam.spec.situations}
    return {
        name: one
        for name, one in findings.items()
        if name in names and one.outcome in ("fail", "inconclusive")
    }


class Climber:
    """Remembers every attempt, so that aiming again at another reading costs little."""

    def __init__(self, exam: Examination, budget: Budget) -> None:
        self.tried: dict[Case, list[Attempt]] = {}
        self._exam, self._budget, self._knobs = exam, budget, exam.candidate.loaded.knobs

    def climb(
        self, case: Case, aim: Reading | None
    ) -> tuple[Literal["reached", "stalled", "moving"], Attempt]:
        """Try ever more iterations, at every step size first and then at the most promising.

        With no aim, any reading will do.
        """
        knobs, budget = self._knobs, self._budget
        steps = budget.steps if "learning_rate" in knobs else [None]
        offers = [*itertools.product(steps, budget.tolerances if "tol" in knobs else [None])]
        rounds: list[list[Rung]] = []
        for iterations in self._iteration_counts():
            rungs: list[Rung] = []
            for step, tolerance in offers:
                offer = {"max_iter": iterations, "tol": tolerance, "learning_rate": step}
                attempt = self._attempt(case, {name: offer[name] for name in knobs})
                rungs.append(Rung(attempt, self._shortfall(case, attempt.got, aim)))
                if rungs[-1].shortfall == 0:
                    return "reached", attempt
                if attempt.got.form.outcome == "timeout":
                    return "moving", attempt
            best = min(range(len(rungs)), key=lambda index: rungs[index].shortfall)
            rounds.append(rungs)
            if "max_iter" not in knobs or self._has_stalled(case, rounds):
                self._exam.stops_early |= _ends_by_step_size(rounds)
                return "stalled", _settled(rounds) or rungs[best].attempt
            offers = offers[best : best + 2]
        return "stalled" if budget.is_enough else "moving", rungs[best].attempt

    def _iteration_counts(self) -> list[int]:
        """Return at least two counts, none below the candidate's own default."""
        default = int(min(max(self._knobs.get("max_iter") or 0, 0), 10**7))
        counts = [count for count in self._budget.iterations if count >= default]
        return counts if len(counts) > 1 else [default, 10 * default]

    def _attempt(self, case: Case, knobs: Data) -> Attempt:
        made = self.tried.setdefault(case, [])
        if all(one.knobs != knobs for one in made):
            made.append(Attempt(self._exam.candidate.run([case], knobs)[case], knobs))
        return next(one for one in made if one.knobs == knobs)

    def _shortfall(self, case: Case, got: Outputs, aim: Reading | None) -> float:
        exam, least = self._exam, float("inf")
        if got.form.outcome != "pass":
            return least
        for reading in [aim] if aim else exam.readings((case, got)):
            failures = curable(exam, exam.oracle.judge(case, got, reading)).values()
            least = min(least, max((one.excess or 1.0 for one in failures), default=0.0))
            if least == 0:
                break
        return least

    def _has_stalled(self, case: Case, rounds: list[list[Rung]]) -> bool:
        """Say whether the last round gained little, and the solver is not merely getting started."""
        if len(rounds) < 2:
            return False
        earlier, last = (min(rungs, key=lambda rung: rung.shortfall) for rungs in rounds[-2:])
        if last.shortfall < (1 - PROGRESS) * earlier.shortfall:
            return False
        if last.shortfall >= 10 * earlier.shortfall:
            return True
        knobs, count = last.attempt.knobs, earlier.attempt.knobs["max_iter"]
        middle = self._attempt(case, knobs | {"max_iter": count}).got
        if same_outputs(middle, last.attempt.got):
            return True
        # One that has hardly started gains little too, but it moves further with every round.
        first = self._attempt(case, knobs | {"max_iter": max(1, count // 10)}).got
        return _movement(middle, last.attempt.got) <= 2 * _movement(first, middle)


def _movement(first: Outputs, second: Outputs) -> float:
    """Return the largest change in any real-valued output."""
    changes = [
        float(np.nan_to_num(abs(before - after)).max(initial=0.0))
        for name, before in first.values.items()
        if isinstance(before, np.ndarray) and before.dtype.kind == "f"
        if isinstance(after := second.values.get(name), np.ndarray) and after.shape == before.shape
    ]
    return max(changes, default=0.0)


def _settled(rounds: list[list[Rung]]) -> Attempt | None:
    """Return a cheap attempt that another one repeats: that is where the solver ends."""
    attempts = [rung.attempt for rungs in rounds for rung in rungs if rung.shortfall < float("inf")]
    for first, second in itertools.combinations(attempts, 2):
        if same_outputs(first.got, second.got):
            # At equal cost, the smaller step is likelier to be stable on the other cases.
            return second if first.knobs.get("max_iter") == second.knobs.get("max_iter") else first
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
