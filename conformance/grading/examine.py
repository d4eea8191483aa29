"""Judges one answer on the hidden cases, and explains it on the public ones.

A candidate that has seen hidden cases can put them into its exceptions, its printing or its
results. So nothing that it says after loading is kept from that check: the explanation comes
from another process, which has seen only public cases. A submission's answers share the process
for the hidden cases, so that other process also shows whether a failure is the answer's own.
"""

import re
import threading
from dataclasses import replace

import numpy as np

from conformance.catalogue import find_spec
from conformance.engine.bank import Bank
from conformance.engine.check import check
from conformance.engine.examination import Examination
from conformance.engine.options import Options
from conformance.engine.results import FAILED
from conformance.grading.outcome import Outcome
from conformance.grading.plan import Task
from conformance.grading.seed import hidden_seed
from conformance.grading.solution import modules_behind
from conformance.kit.spec import Spec
from conformance.messages import Answer, Source
from conformance.record import Diagnosis, Record, RequirementResult
from conformance.runner.launcher import Launcher
from conformance.runner.relay import Relay

# The parts of this package that implement a method, or can build a module that does.
OUR_ANSWERS = ("conformance.twins", "conformance.specs", "conformance.kit")
PUBLIC_SEEDS = (0, 1, 2)
SHRINK_CALLS = 16
MOST_NOTES, LONGEST_NOTE = 12, 600
# Deaths that may be the machine's doing and not the candidate's.
FROM_OUTSIDE = re.compile("SIGKILL|launcher has ended")
NOT_ACCEPTED = re.compile(r"That is accepted only with --accept .*")


class Examiner:
    """Judges answers to one question, in any number of threads."""

    def __init__(self, task: Task, secret: str | None) -> None:
        self.spec, self._task = find_spec(task.method), task
        self.watched = (*task.banned, *(() if task.allow_library else _own_versions(self.spec)))
        self._banks: dict[int, Bank] = {}
        self._lock = threading.Lock()
        self._hidden = self._bank(PUBLIC_SEEDS[0] if secret is None else hidden_seed(secret))
        self._options = Options(
            level=task.level,
            accept=task.accept,
            reject=task.reject,
            require=task.require,
            seconds=task.seconds,
            three_way=False,
            shrink_calls=0,
        )

    def judge(self, source: Source, relay: Relay) -> Outcome:
        """Return the outcome on the hidden cases, with nothing in it that could reveal them."""
        follows_another = relay.spare is not None
        outcome = self._on_hidden(source, relay)
        # One that does not load has been tried in a new process already.
        is_settled = outcome.kind == "conforms" or (
            outcome.kind == "unloadable" and not outcome.requirements
        )
        if is_settled or not follows_another or _only_hangs(outcome):
            return outcome
        if _lacks_explanation(outcome) and self._on_public(source, relay.launcher, outcome):
            return outcome
        # What a new process does not repeat may be the doing of the earlier answer.
        relay.close()
        return self._on_hidden(source, relay)

    def explain(self, source: Source, launcher: Launcher, outcome: Outcome) -> None:
        """Give the outcome its failing inputs, unless judging has found them already."""
        if _lacks_explanation(outcome):
            self._on_public(source, launcher, outcome)

    def _on_public(self, source: Source, launcher: Launcher, outcome: Outcome) -> bool:
        """Add to the outcome what the public cases show of it, and say whether they repeat it."""
        failed = [one for one in outcome.requirements if one.status in FAILED]
        # Awkward cases teach little while ordinary ones fail, and cost as much.
        level = (
            "core" if failed and all(one.level == "core" for one in failed) else self._task.level
        )
        suspects = [one.id for one in outcome.diagnoses]
        options = replace(self._options, level=level, suspects=suspects, shrink_calls=SHRINK_CALLS)
        for seed in PUBLIC_SEEDS:
            record = check(self.spec, source, launcher, options, self._bank(seed))
            failures = {one.id: one.failure for one in record.requirements}
            for one in failed:
                one.failure = failures.get(one.id)
            if not failed or any(one.failure for one in failed):
                break
        outcome.output = record.output
        public = {one.id: _for_students(one) for one in record.diagnoses}
        outcome.diagnoses = [public.get(one.id, one) for one in outcome.diagnoses]
        if _is_open(outcome):
            general = "Too little could be judged to settle the mark."
            outcome.message = record.summary if record.verdict == "inconclusive" else general
        if outcome.kind == "unloadable" and record.verdict == "error":
            outcome.message = record.summary[:LONGEST_NOTE]
        return record.verdict != "conforms" and all(one.failure for one in failed)

    def _on_hidden(self, source: Source, relay: Relay) -> Outcome:
        answers: list[Answer] = []

        def collect(exam: Examination, record: Record) -> None:
            answers.extend(one.got.answer for tried in exam.attempts.values() for one in tried)

        record = check(self.spec, source, relay, self._options, self._hidden, collect)
        outcome = self._classify(record, answers)
        # Notes are made before any case is sent, or by the engine.
        outcome.notes = [note[:LONGEST_NOTE] for note in record.notes[:MOST_NOTES]]
        if outcome.kind not in ("library", "unattempted"):
            outcome.requirements = [
                RequirementResult(one.id, one.level, one.status, one.cases, one.text, one.form_only)
                for one in record.requirements
            ]
            outcome.diagnoses = [self._without_numbers(one) for one in record.diagnoses]
        return outcome

    def _classify(self, record: Record, answers: list[Answer]) -> Outcome:
        raised = [
            one for answer in answers for one in (answer.failure, *answer.errors.values()) if one
        ]
        statuses = {one.status for one in record.requirements}
        if used := [name for name in self.watched if name in record.used]:
            return Outcome("library", f"It uses {', '.join(used)}, which is not allowed here.")
        deaths = [one.message for one in raised if one.kind == "died"]
        if any(map(FROM_OUTSIDE.search, deaths if record.requirements else [record.summary])):
            return Outcome("fault", "Its process was killed, perhaps for want of memory.")
        if not record.requirements:
            # It did not load, and so has seen no case.
            return Outcome("unloadable", record.summary[:LONGEST_NOTE])
        if record.verdict == "conforms":
            return Outcome("conforms")
        if "error" in statuses:
            return Outcome(
                "fault", "A judge failed on its results, which is a fault of the grader."
            )
        if answers and all(_is_placeholder(answer) for answer in answers):
            return Outcome("unattempted", "It raises NotImplementedError.")
        if record.verdict == "error":
            return Outcome("unloadable", "It could not be run on any case.")
        fails_core = any(
            one.level == "core" and one.status in FAILED for one in record.requirements
        )
        if record.verdict == "deviates" and fails_core and not raised and _is_constant(answers):
            return Outcome("constant", "It gives the same value whatever the input.")
        if record.verdict == "deviates" and (fails_core or "inconclusive" not in statuses):
            return Outcome("deviates")
        if "timeout" in statuses:
            seconds = self._task.seconds or self.spec.seconds
            message = f"It ran out of time: no answer came within {seconds:g} s. It never ends, or it is very slow."
            return Outcome("inconclusive", message)
        return Outcome("inconclusive")

    def _without_numbers(self, diagnosis: Diagnosis) -> Diagnosis:
        """A factor or an offset was measured on hidden cases, so the candidate can choose it."""
        if diagnosis.id in ("constant-factor", "constant-offset"):
            return Diagnosis(
                diagnosis.id, f"The values are off by a {diagnosis.id.replace('-', ' ')}."
            )
        return _for_students(diagnosis)

    def _bank(self, seed: int) -> Bank:
        with self._lock:
            if seed not in self._banks:
                self._banks[seed] = Bank(self.spec, seed, stored=False)
            return self._banks[seed]


def _own_versions(spec: Spec) -> tuple[str, ...]:
    """Return the libraries' versions of the method, ours included."""
    return (*spec.library, *modules_behind(spec.reference.partition(":")[0]), *OUR_ANSWERS)


def _for_students(diagnosis: Diagnosis) -> Diagnosis:
    message = NOT_ACCEPTED.sub("This assignment does not accept that.", diagnosis.message)
    return Diagnosis(diagnosis.id, message)


def _lacks_explanation(outcome: Outcome) -> bool:
    failed = [one for one in outcome.requirements if one.status in FAILED]
    if any(one.failure for one in failed) or _only_hangs(outcome):
        return False
    return bool(failed) or _is_open(outcome)


def _is_open(outcome: Outcome) -> bool:
    return outcome.kind == "inconclusive" and not outcome.message


def _only_hangs(outcome: Outcome) -> bool:
    """There is no failing input to look for, and looking would take as long again."""
    statuses = {one.status for one in outcome.requirements}
    return "timeout" in statuses and not statuses & {"pass", "fail", "crash"}


def _is_placeholder(answer: Answer) -> bool:
    return answer.failure is not None and answer.failure.kind == "NotImplementedError"


def _is_constant(answers: list[Answer]) -> bool:
    """Say whether each observation holds a single number, the same one in every answer."""
    seen: dict[str, set[float]] = {}
    for answer in answers:
        for name, value in answer.values.items():
            try:
                numbers = np.nan_to_num(np.asarray(value, dtype=float))
            except TypeError, ValueError, OverflowError:
                return False
            seen.setdefault(name, set()).update(np.unique(numbers)[:2].tolist())
            if len(seen[name]) > 1:
                return False
    return bool(seen)
