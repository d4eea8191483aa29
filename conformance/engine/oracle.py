"""Judges outputs on one case, under one reading."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from conformance.engine.bank import Bank, Memo
from conformance.engine.jobs import outputs_of, run_here
from conformance.engine.readings import Reading
from conformance.kit.case import Case
from conformance.kit.clauses import Judge, Trial
from conformance.kit.findings import Finding
from conformance.kit.outputs import Expected, NotOffered, Outputs, Unusable
from conformance.kit.variants import edited_module
from conformance.messages import Answer

Findings = dict[str, Finding]
NO_FAILURE = ("pass", "inconclusive")


class Oracle:
    """The reference's side of one check. What other checks can reuse is kept in the bank."""

    def __init__(self, bank: Bank) -> None:
        self.spec, self._bank = bank.spec, bank
        self._bank_data = {id(case.data) for case in bank.cases}
        self._bank_names = {case.name for case in bank.cases}
        self._private = Memo()
        self.situations = {one.id: one for one in self.spec.situations}
        self._module_name, _, self._symbol = self.spec.reference.partition(":")
        core = {one.id: one.judge for one in self.spec.requirements}
        self._judges: dict[str | None, dict[str, Judge]] = {None: core}
        for one in self.spec.situations:
            chosen = core if one.judged_by is None else (self.spec.form_id, *one.judged_by)
            self._judges[one.id] = {name: core[name] for name in chosen}
            if one.judge:
                self._judges[one.id][one.id] = one.judge

    def judge(
        self,
        case: Case,
        got: Outputs,
        reading: Reading,
        against: Callable[[], Outputs] | None = None,
        until_failure: bool = False,
    ) -> Findings:
        """Return the finding of each requirement that has something to say on this case.

        `against` puts other outputs in the place of the reference's. `until_failure` leaves out
        the requirements after the first that fails, for callers that only ask whether one does.
        """
        if case.situation and self.situations[case.situation].may_refuse and got.raised:
            return {self.spec.form_id: Finding("pass", "refused")}
        findings = {}
        with np.errstate(all="ignore"):
            trial = self.trial(case, got, reading, against)
            for name, judge in self._judges[case.situation].items():
                if finding := _apply(judge, trial):
                    findings[name] = finding
                    if until_failure and finding.outcome not in NO_FAILURE:
                        break
        return findings

    def trial(
        self,
        case: Case,
        got: Outputs,
        reading: Reading,
        against: Callable[[], Outputs] | None = None,
    ) -> Trial:
        """Return what a judge is given."""
        reading = reading.on(case)
        seen, memo = reading.translate(self.spec, case), self._memo(case, reading)

        outputs = against or partial(self._expected, seen, reading, memo)
        module, remember = partial(self._module, reading), partial(_remember, memo, seen, reading)
        return Trial(seen, got, Expected(seen, module, reading.ids, outputs, remember))

    def reference(self, case: Case, reading: Reading) -> Outputs:
        """Return the reference's outputs."""
        reading = reading.on(case)
        return self._outputs(reading.translate(self.spec, case), reading, self._memo(case, reading))

    def _expected(self, seen: Case, reading: Reading, memo: Memo) -> Outputs:
        """A judge that finds nothing to compare with is silent, which would pass any candidate."""
        outputs = self._outputs(seen, reading, memo)
        if outputs.answer.failure and not reading.mistake and not seen.situation:
            raise RuntimeError(f"the reference has no answer. {outputs.form.message}")
        return outputs

    def _outputs(self, seen: Case, reading: Reading, memo: Memo) -> Outputs:
        key = _key(seen, reading)
        if key not in memo.built:

            def compute() -> list[Answer]:
                return run_here(self.spec, getattr(self._module(reading), self._symbol), seen)

            memo.built[key] = outputs_of(self.spec, seen, memo.get(key, compute, list[Answer]))
        return memo.built[key]

    def _module(self, reading: Reading) -> ModuleType:
        return edited_module(self._module_name, reading.edits)

    def _memo(self, case: Case, reading: Reading) -> Memo:
        """The bank's own cases and readings are kept for good, and what is made of them a while."""
        if id(case.data) in self._bank_data and reading.estimate is None:
            return self._bank.memo
        return self._bank.recent() if case.name in self._bank_names else self._private


def all_pass(findings: Findings) -> bool:
    return all(one.outcome == "pass" for one in findings.values())


def _key(seen: Case, reading: Reading) -> bytes:
    return seen.key + reading.edits_digest


def _remember(
    memo: Memo, seen: Case, reading: Reading, name: str, compute: Callable[[], Any]
) -> Any:
    return memo.get(_key(seen, reading) + name.encode(), compute)


def _apply(judge: Judge, trial: Trial) -> Finding | None:
    try:
        return judge(*trial)
    except NotOffered:
        return None
    except Unusable:
        return Finding("blocked")
    except Exception as error:
        return Finding("error", f"The judge raised {type(error).__name__}: {error}")
