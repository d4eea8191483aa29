"""Makes a failing input smaller, staying within well-posed inputs and a budget of calls."""

from typing import Any

import numpy as np

from conformance.engine.bank import is_well_posed
from conformance.engine.examination import Examination
from conformance.engine.oracle import all_pass
from conformance.kit.case import Case, Data
from conformance.kit.findings import Finding
from conformance.kit.outputs import Outputs
from conformance.kit.spec import Spec

# The candidate's own time that one failure is worth.
CPU_SECONDS = 1.0
# Smaller inputs that turn out ill posed cost no call, but are not free either.
TRIES_PER_CALL = 4
KEPT_FOR_TIDYING = 4


def keep(spec: Spec, case: Case, axis: str, kept: Any) -> Case:
    """Return the case with only these positions of an axis, in every array that has it."""

    def taken(values: Data) -> Data:
        result = dict(values)
        for name, value in values.items():
            for position, letter in enumerate(spec.axes.get(name, "")):
                if letter == axis and isinstance(value, np.ndarray):
                    result[name] = np.take(result[name], kept, axis=position)
        return result

    earlier = case.earlier
    if earlier and axis != "n":
        past = spec.lengths(case.replace(data=earlier))
        earlier = taken(earlier) if past.get(axis) == spec.lengths(case).get(axis) else earlier
    reruns = [taken(rerun) for rerun in case.reruns]
    return case.replace(
        data=taken(case.data), params=taken(case.params), earlier=earlier, reruns=reruns
    )


class Shrinker:
    """Holds the smallest case so far on which one judge fails in the same way."""

    def __init__(self, exam: Examination, case: Case, judge: str) -> None:
        attempt, findings = exam.best(case)
        self.case, self.knobs = case, attempt.knobs
        self.got: Outputs = attempt.got
        self.finding: Finding = findings[judge]
        self._exam, self._judge = exam, judge
        self._calls, self._seconds = exam.options.shrink_calls, CPU_SECONDS
        self._tries = TRIES_PER_CALL * self._calls
        # A failure that barely shows might be a different, innocent one.
        self._least_excess = min(self.finding.excess, 10.0)

    def shrink(self) -> None:
        """Drop queries, rows and features, then round what is left."""
        if self.finding.outcome == "timeout" or (self.got.answer.failure and not self.got.raised):
            return
        while any(self._accepts(simpler) for simpler in self._exam.spec.simpler(self.case)):
            pass
        self._calls -= KEPT_FOR_TIDYING
        for axis in "qdn":
            self._drop(axis)
        self._calls, self._tries = self._calls + KEPT_FOR_TIDYING, 2 * KEPT_FOR_TIDYING
        if self.case.earlier:
            any(self._accepts(self._with_shorter_past(rows)) for rows in (4, 8, 16))
        if self._exam.level(self.case) != "stress":
            any(self._accepts(self._rounded(decimals)) for decimals in (0, 1))

    def _drop(self, axis: str) -> None:
        """Drop ever shorter stretches of the axis."""
        spec = self._exam.spec
        stretch = spec.lengths(self.case).get(axis, 0) // 2
        while stretch and self._can_go_on():
            start = 0
            while stretch < (length := spec.lengths(self.case)[axis]) and start < length:
                kept = np.r_[0:start, start + stretch : length]
                if not self._accepts(keep(spec, self.case, axis, kept)):
                    start += stretch
            stretch //= 2

    def _with_shorter_past(self, rows: int) -> Case:
        spec, earlier = self._exam.spec, Case(self.case.earlier or {})
        kept = np.arange(min(rows, spec.lengths(earlier)["n"]))
        return self.case.replace(earlier=keep(spec, earlier, "n", kept).data)

    def _rounded(self, decimals: int) -> Case:
        def rounded(data: Data) -> Data:
            real = [name for name, one in data.items() if getattr(one, "dtype", None) == "float64"]
            return data | {name: data[name].round(decimals) + 0.0 for name in real}

        earlier = self.case.earlier and rounded(self.case.earlier)
        return self.case.replace(data=rounded(self.case.data), earlier=earlier)

    def _can_go_on(self) -> bool:
        return min(self._calls, self._tries, self._seconds) > 0

    def _accepts(self, case: Case) -> bool:
        exam = self._exam
        self._tries -= 1
        if not self._can_go_on() or not self._is_fair(case):
            return False
        got, findings = exam.try_case(case, self.knobs)
        self._calls -= 1
        self._seconds -= got.cpu_seconds
        if got.form.outcome == "timeout":
            self._seconds = 0
        finding = findings.get(self._judge)
        if not finding or finding.outcome != self.finding.outcome:
            return False
        if finding.excess < self._least_excess or _error_kinds(got) != _error_kinds(self.got):
            return False
        # If the reference fails too, the input has stopped being a fair question.
        if not all_pass(
            exam.oracle.judge(case, exam.oracle.reference(case, exam.reading), exam.reading)
        ):
            return False
        self.case, self.got, self.finding = case, got, finding
        return True

    def _is_fair(self, case: Case) -> bool:
        spec = self._exam.spec
        if spec.lengths(case).get("c") != spec.lengths(self.case).get("c"):
            return False
        try:
            past = [case.replace(data=case.earlier, earlier=None)] if case.earlier else []
            return all(is_well_posed(spec, one) for one in (case, *past))
        except ArithmeticError, LookupError, ValueError:
            return False


def _error_kinds(got: Outputs) -> set[str]:
    return {one.kind for one in (got.answer.failure, *got.answer.errors.values()) if one}
