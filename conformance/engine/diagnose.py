"""Names the mistake, but only one that accounts for every comparable case."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from conformance.engine import probes
from conformance.engine.examination import Examination
from conformance.engine.jobs import outputs_of
from conformance.engine.oracle import all_pass
from conformance.engine.readings import Mistake, Reading
from conformance.engine.shared_state import shared_state
from conformance.kit.case import Case
from conformance.kit.outputs import NotOffered, Unusable, same_outputs
from conformance.kit.variants import EditMismatch, edited_module
from conformance.record import Diagnosis

# Every mistake is tried under each of these many readings.
PLAINEST, NEAREST = 8, 4


def diagnose(exam: Examination) -> list[Diagnosis]:
    """Return the diagnoses. A fault may show another reading to be the true one, which is taken."""
    if exam.unaccepted:
        return [
            Diagnosis(one.id, f"{one.text} That is accepted only with --accept {one.id}.")
            for one in exam.unaccepted.conventions
            if one.id not in exam.accepted
        ]
    groups: dict[str | None, list[Case]] = {}
    for case in exam.attempts:
        if case not in exam.unconverged and exam.failing(case):
            groups.setdefault(case.situation, []).append(case)
    if None in groups:
        return _diagnose_group(exam, groups[None])
    found = {one.id: one for failed in groups.values() for one in _diagnose_group(exam, failed)}
    return list(found.values())


def _diagnose_group(exam: Examination, failed: list[Case]) -> list[Diagnosis]:
    """Go from the most specific kind of evidence to the least, and stop at the first."""
    situation = failed[0].situation
    others = [case for case in exam.attempts if case.situation in (None, situation)]
    others = [case for case in others if case not in failed]
    faults = [Mistake(one.id, one.hint, one.edits, where=one.where) for one in exam.spec.faults]
    plain = probes.undo_awkwardness(exam, failed[0]) if situation else None
    matches = _matches(exam, faults, failed, others)
    if not matches and not situation:
        matches = _matches(exam, probes.slips(exam), failed, others)
    if len(matches) == 1:
        [(mistake, reading)] = matches
        # A number that is estimated can make a mistake fit by chance.
        if reading.estimated and (surer := _symptom(exam, failed, others, estimates=False)):
            return [surer]
        _adopt(exam, reading, failed)
        return [Diagnosis(mistake.id, mistake.hint)]
    if plain:
        return [plain]
    # If two mistakes fit, either name could be wrong, and so could any vaguer one.
    if matches:
        return []
    # An experiment that removes the failure is surer than a pattern in the outputs.
    found = (
        probes.depends_on_batch(exam, failed[0])
        or shared_state(exam, failed)
        or probes.fixed_width(exam, failed)
        or _symptom(exam, failed, others)
        or probes.rescaled(exam, failed, others)
        or probes.last_resort(exam, failed)
    )
    return [found] if found else []


def _matches(
    exam: Examination, mistakes: Iterable[Mistake], failed: list[Case], others: list[Case]
) -> list[tuple[Mistake, Reading]]:
    """Return each mistake that fits, with the plainest reading under which it does."""
    readings = [exam.reading] if failed[0].situation else _likely_readings(exam, failed[0])
    matches, suspects = {}, exam.options.suspects
    for mistake in (one for one in mistakes if suspects is None or one.id in suspects):
        fitting = (
            one for one in readings if _fits(exam, one.replace(mistake=mistake), failed, others)
        )
        if reading := next(fitting, None):
            matches[mistake.id] = (mistake, reading)
    return list(matches.values())


def _likely_readings(exam: Examination, case: Case) -> list[Reading]:
    """Return the plainest readings, and those that come nearest to the candidate on a case."""

    def distance(reading: Reading) -> float:
        return max(one.excess for one in exam.best(case, reading)[1].values())

    accepted = list(filter(exam.is_accepted, exam.readings()))
    nearest = sorted(accepted[PLAINEST:], key=distance)[:NEAREST]
    return list(dict.fromkeys([exam.reading, *accepted[:PLAINEST], *nearest]))


def _fits(exam: Examination, reading: Reading, failed: list[Case], others: list[Case]) -> bool:
    assert reading.mistake
    try:
        edited_module(exam.spec.reference.partition(":")[0], reading.edits)
    except EditMismatch:
        return False
    where = reading.mistake.where or (lambda case: True)

    def comparable(cases: Sequence[Case]) -> Iterator[Case]:
        for case in cases:
            first, last = exam.attempts[case][0], exam.attempts[case][-1]
            # A step size of our choosing that diverges is no evidence either way.
            diverged = last.got.problems and not first.got.problems
            is_answered = last.got.answer.values and not diverged
            if is_answered and where(exam.spec.with_defaults(case)):
                yield case

    cases = itertools.chain(comparable(failed), comparable(others))
    return any(comparable(failed)) and all(_explains(exam, reading, case) for case in cases)


def _explains(exam: Examination, reading: Reading, case: Case) -> bool:
    """Say whether the candidate is right, or the very same, by the mistaken reference."""
    assert reading.mistake
    wrong = {name for name, one in exam.best(case)[1].items() if one.outcome == "fail"}
    for attempt in reversed(exam.attempts[case]):
        got = attempt.got
        if reading.mistake.change and got.problems:
            # With one cluster too many, say, the outputs have the shapes of the changed case.
            answers = [one.answer for one in (got, *got.reruns)]
            got = outputs_of(exam.spec, reading.mistake.change(case), answers)
        findings = exam.oracle.judge(case, got, reading, until_failure=True)
        if all_pass(findings) and wrong <= findings.keys():
            return True
        if not exam.spec.is_repeatable:
            continue
        mistaken = exam.oracle.reference(case, reading)
        if mistaken.answer.errors.keys() <= got.answer.errors.keys() and same_outputs(
            got, mistaken
        ):
            return True
    return False


def _symptom(
    exam: Examination, failed: list[Case], others: list[Case], estimates: bool = True
) -> Diagnosis | None:
    passed = [case for case in others if exam.passes(case)]
    for symptom in exam.spec.symptoms:
        is_open = symptom.any_reading and not failed[0].situation
        readings = _likely_readings(exam, failed[0]) if is_open else [exam.reading]
        for reading in (one for one in readings if estimates or not one.estimated):
            with suppress(NotOffered, Unusable, ArithmeticError, LookupError, ValueError):
                if symptom.shows(exam.trials(failed, reading), exam.trials(passed, reading)):
                    _adopt(exam, reading, failed)
                    return Diagnosis(symptom.id, symptom.hint)
    return None


def _adopt(exam: Examination, reading: Reading, failed: list[Case]) -> None:
    """Take the reading under which a mistake shows, unless it leaves nothing wrong."""
    if not all(exam.passes(case, reading) for case in failed):
        exam.reading = reading
