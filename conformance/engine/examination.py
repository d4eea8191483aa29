"""One candidate's answers to the cases, and the reading that fits them best."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from conformance import wire
from conformance.engine.bank import Bank, is_well_posed
from conformance.engine.candidate import Candidate
from conformance.engine.jobs import pose
from conformance.engine.options import Options
from conformance.engine.oracle import NO_FAILURE, Findings, Oracle, all_pass
from conformance.engine.readings import Reading, accepted_ids, all_readings
from conformance.errors import UsageError
from conformance.kit.case import Case, Data
from conformance.kit.clauses import Capability, Trial
from conformance.kit.outputs import NotOffered, Outputs, Unusable, same_outputs
from conformance.record import LEVELS, Level

# A reading that fails this many cases before it passes one is not followed further.
HOPELESS = 3


@dataclass(eq=False)
class Attempt:
    """The outputs on one case with one solver budget. No knobs means the defaults."""

    got: Outputs
    knobs: Data = field(default_factory=dict)
    # Not known until it has been asked again.
    repeats: bool | None = None


# An attempt, under these conventions and this estimate.
Judging = tuple[Attempt, frozenset[str], float | None]


class Examination:
    """Runs the cases on a candidate, and holds it to one reading throughout."""

    def __init__(self, bank: Bank, candidate: Candidate, options: Options) -> None:
        self.spec, self.bank, self.candidate, self.options = bank.spec, bank, candidate, options
        self.oracle = Oracle(bank)
        self.accepted = accepted_ids(self.spec, options)
        loaded = candidate.loaded
        renamed = [f"renamed:{name}" for name in loaded.renamed]
        self._readings = all_readings(self.spec, [*loaded.parameters, *loaded.fixed, *renamed])
        if not any(self.is_accepted(one) for one in self._readings):
            raise UsageError(f"every convention of {self.spec.id} on one axis is rejected")
        self.reading = next(filter(self.is_accepted, self._readings))
        # A reading that fits every core case, but that is not accepted.
        self.unaccepted: Reading | None = None
        self.attempts: dict[Case, list[Attempt]] = {}
        # The bank's case that each was posed from.
        self.origin: dict[Case, Case] = {}
        # Cases that were not run, as the candidate kept hanging or dying.
        self.abandoned: list[Case] = []
        self.declined: list[Capability] = []
        # Cases on which a failure may only mean that the solver needed longer.
        self.unconverged: set[Case] = set()
        self.stops_early = False
        self._findings: dict[Judging, Findings] = {}
        self._first_failures: dict[Judging, Findings] = {}
        self._estimates: dict[Reading, Reading | None] = {}

    def run_bank(self) -> None:
        """Run every case up to the chosen level at the candidate's defaults."""
        # Candidates with the same parameters share their cases, and what is cached on those.
        loaded = self.candidate.loaded
        kind = ("posed", self.options.level, loaded.parameters, loaded.fixed, loaded.takes_labels)
        self.origin = dict(self.bank.recent().get(wire.encode(kind), self._pose_bank))
        cases = list(self.origin)
        results = self.candidate.run(
            cases, progress=lambda done: self.options.progress("cases", done, len(cases))
        )
        self.attempts = {case: [Attempt(got)] for case, got in results.items()}
        self._estimates.clear()
        self._set_aside_declined()
        idle = {
            one.id
            for one in self.spec.conventions
            if one.where and not one.is_default and not any(map(one.where, self.attempts))
        }
        self._readings = [one for one in self._readings if not one.ids & idle]
        self.abandoned = [one for one in cases if one not in results and self._is_handled(one)]
        self.choose_reading()

    def pose(self, case: Case) -> Case | None:
        """Return the case as this candidate can take it, or None if it does not apply."""
        posed = pose(self.spec, case, self.candidate.loaded)
        if posed is None or not self._is_handled(posed):
            return None
        return posed if not self.candidate.loaded.fixed or is_well_posed(self.spec, posed) else None

    def try_case(self, case: Case, knobs: Data | None = None) -> tuple[Outputs, Findings]:
        """Run and judge a posed case that does not count towards the verdict."""
        got = self.candidate.run([case], knobs)[case]
        return got, self.oracle.judge(case, got, self.reading)

    def repeats(self, case: Case) -> bool:
        """Say whether asking again gives exactly the outputs of the best attempt at a case."""
        attempt = self.best(case)[0]
        if attempt.repeats is None:
            again = self.candidate.run([case], attempt.knobs)[case]
            attempt.repeats = same_outputs(again, attempt.got, 0.0)
        return attempt.repeats

    def failing(self, case: Case) -> set[str]:
        """Return the requirements that the best attempt at a case fails or crashes on."""
        return {
            name for name, one in self.best(case)[1].items() if one.outcome in ("fail", "crash")
        }

    def add(self, case: Case, attempt: Attempt) -> None:
        """Count another attempt, or another case, towards the verdict."""
        self.attempts.setdefault(case, []).append(attempt)
        self._estimates.clear()

    def level(self, case: Case) -> Level:
        return self.oracle.situations[case.situation].level if case.situation else "core"

    def is_in_scope(self, case: Case) -> bool:
        return LEVELS.index(self.level(case)) <= LEVELS.index(self.options.level)

    def cases(self, *levels: Level) -> list[Case]:
        return [case for case in self.attempts if self.level(case) in levels]

    def is_accepted(self, reading: Reading) -> bool:
        return reading.ids <= self.accepted

    def best(self, case: Case, reading: Reading | None = None) -> tuple[Attempt, Findings]:
        """Return the attempt that does best under the reading, with its findings."""
        judged = []
        for attempt in self.attempts[case]:
            judged.append((attempt, self._judged(case, attempt, reading or self.reading)))
            if all_pass(judged[-1][1]):
                return judged[-1]
        # Among equals the last wins: it had the larger budget.
        return min(reversed(judged), key=lambda pair: _badness(pair[1]))

    def passes(self, case: Case, reading: Reading | None = None) -> bool:
        return self._demerit(case, reading or self.reading) == 0

    def trials(self, cases: Sequence[Case], reading: Reading | None = None) -> list[Trial]:
        """Return the latest attempt at each case, as a judge would see it."""
        reading = reading or self.reading
        return [self.oracle.trial(case, self.attempts[case][-1].got, reading) for case in cases]

    def readings(self, trial_of: tuple[Case, Outputs] | None = None) -> Iterator[Reading]:
        """Yield every reading, plainest first, with any number estimated from the core cases."""
        for reading in self._readings:
            found: Reading | None = reading
            if reading.estimated and trial_of:
                found = _with_estimate(reading, [self.oracle.trial(*trial_of, reading)])
            elif reading.estimated:
                if reading not in self._estimates:
                    trials = self.trials(self.cases("core"), reading)
                    self._estimates[reading] = _with_estimate(reading, trials)
                found = self._estimates[reading]
            if found:
                yield found

    def choose_reading(self) -> None:
        """Take the accepted reading that fails the fewest core cases, then the fewest edge ones."""
        core, edge = self.cases("core"), self.cases("edge")
        # Most candidates fit one throughout, and then no failures need counting.
        for reading in filter(self.is_accepted, self.readings()):
            if not self._failures(core + edge, reading, 0.5):
                self.reading, self.unaccepted = reading, None
                return
        fewest = (float("inf"), float("inf"))
        for reading in filter(self.is_accepted, self.readings()):
            on_core = self._failures(core, reading, fewest[0] + 0.5)
            on_edge = self._failures(edge, reading, fewest[1]) if on_core == 0 else float("inf")
            if (on_core, on_edge) < fewest:
                self.reading, fewest = reading, (on_core, on_edge)
            # What failed once is likely to fail again, and then ends the count soonest.
            core.sort(key=self.passes)
        others = itertools.filterfalse(self.is_accepted, self.readings() if fewest[0] else ())
        self.unaccepted = next((one for one in others if not self._failures(core, one, 0.5)), None)

    def _pose_bank(self) -> dict[Case, Case]:
        in_scope = filter(self.is_in_scope, self.bank.cases)
        return {posed: case for case in in_scope if (posed := self.pose(case))}

    def _failures(self, cases: Sequence[Case], reading: Reading, enough: float) -> float:
        """Count the failing cases, an inconclusive one as half, and stop at `enough`."""
        count = 0.0
        for seen, case in enumerate(cases, start=1):
            count += self._demerit(case, reading)
            if count >= enough:
                return count
            if (
                count == seen == HOPELESS
                and enough < len(cases) + 1
                and reading is not self.reading
            ):
                return len(cases)
        return count

    def _demerit(self, case: Case, reading: Reading) -> float:
        """Return 0 if an attempt passes, ½ if the best is inconclusive, and else 1."""
        least = 1.0
        for attempt in self.attempts[case]:
            least = min(least, _badness(self._judged(case, attempt, reading, until_failure=True)))
            if least == 0:
                break
        return least

    def _judged(
        self, case: Case, attempt: Attempt, reading: Reading, until_failure: bool = False
    ) -> Findings:
        reading = reading.on(case)
        key = (attempt, reading.ids, reading.estimate)
        if key in self._findings:
            return self._findings[key]
        if until_failure and key in self._first_failures:
            return self._first_failures[key]
        findings = self.oracle.judge(case, attempt.got, reading, until_failure=until_failure)
        is_cut_short = until_failure and _badness(findings) >= 1
        (self._first_failures if is_cut_short else self._findings)[key] = findings
        return findings

    def _is_handled(self, case: Case) -> bool:
        return not any(one.applies(self.spec.with_defaults(case)) for one in self.declined)

    def _set_aside_declined(self) -> None:
        """Drop the cases of each capability that the candidate lacks, if that leaves any."""
        core = [
            (self.spec.with_defaults(case), self.attempts[case][0].got)
            for case in self.cases("core")
        ]
        for one in self.spec.capabilities:
            own = [(case, got) for case, got in core if one.applies(case)]
            others = [got for case, got in core if not one.applies(case)]
            if (
                one.id not in self.options.require
                and own
                and all(got.raised or _is_found_out(one, case, got) for case, got in own)
                and not all(got.raised for got in others)
            ):
                self.declined.append(one)
        self.attempts = {one: done for one, done in self.attempts.items() if self._is_handled(one)}


def _badness(findings: Findings) -> float:
    outcomes = [one.outcome for one in findings.values() if one.outcome != "pass"]
    return len(outcomes) if set(outcomes) - {*NO_FAILURE} else 0.5 * bool(outcomes)


def _is_found_out(capability: Capability, case: Case, got: Outputs) -> bool:
    try:
        return bool(not got.answer.failure and capability.lacks and capability.lacks(case, got))
    except NotOffered, Unusable, TypeError, ValueError:
        return False


def _with_estimate(reading: Reading, trials: Sequence[Trial]) -> Reading | None:
    assert reading.estimated and reading.estimated.estimate
    usable = [trial for trial in trials if trial.got.form.outcome == "pass"]
    try:
        estimate = reading.estimated.estimate(usable) if usable else None
    except NotOffered, Unusable, ArithmeticError, ValueError:
        return None
    return None if estimate is None else reading.replace(estimate=float(f"{estimate:.6g}"))
