"""Unconverged is not wrong: offers an iterative solver larger budgets before it is failed."""

from collections import Counter

from conformance.engine.climb import Climber, curable
from conformance.engine.examination import Attempt, Examination
from conformance.engine.readings import Reading
from conformance.kit.case import Case
from conformance.record import Level

MAX_CLIMBS = 10
# A requirement is given up on once the solver is still moving on this many of its cases.
MAX_MOVING = 2
# The CPU time for all larger budgets together, in units of the limit on one fit.
ALLOWANCE = 12


def raise_budgets(exam: Examination) -> None:
    """Retry the failing cases with the budget that is found, one case at a time, to be enough.

    A failure stands only if the solver is seen to stall short of the answer. Stress cases are
    about the defaults, and are not retried.
    """
    if not exam.spec.budget or not exam.candidate.loaded.knobs:
        return
    climber = Climber(exam, exam.spec.budget)
    stalled = _pursue(exam, climber)
    # A solver that is cut short can look like another convention, such as a stronger penalty.
    is_suspect = exam.reading.estimated or _pending(exam, exam.reading, "core", "edge")
    for plainer in _plainer_readings(exam) if is_suspect else ():
        if _reach(exam, climber, plainer):
            stalled = _pursue(exam, climber)
            break
    if None not in stalled and not exam.unaccepted:
        pending = _pending(exam, exam.reading, "core", "edge")
        exam.unconverged = {case for case in pending if case.situation not in stalled}


def _pursue(exam: Examination, climber: Climber) -> set[str | None]:
    """Aim at whichever reading fits best so far. Return the situations in which it stalls."""
    stalled: set[str | None] = set()
    visits: Counter[Case] = Counter()
    moving: Counter[str | None] = Counter()

    def pending() -> list[Case]:
        if exam.unaccepted:
            return []
        cases = _pending(exam, exam.reading, "core", "edge")
        return [case for case in cases if case.situation not in stalled]

    for _ in range(MAX_CLIMBS):
        pilots = [
            one for one in pending() if visits[one] < 2 and moving[one.situation] < MAX_MOVING
        ]
        is_over = None in stalled or moving[None] == MAX_MOVING or _is_out_of_time(exam)
        if not pilots or is_over:
            break
        pilot = pilots[0]
        # The conventions are not known until something has converged, so at first any will do.
        is_first = not climber.tried and not pilot.situation
        ending, found = climber.climb(pilot, None if is_first else exam.reading)
        visits[pilot] += 1 if ending == "reached" else 2
        if ending == "moving":
            moving[pilot.situation] += 1
            continue
        # Where it stalls, the cases that seemed to pass may only have been on their way.
        suspect = exam.cases("core") if ending == "stalled" and not pilot.situation else []
        _retry(exam, pilot, found, [*pending(), *suspect])
        exam.choose_reading()
        if ending == "stalled" and pilot in pending():
            stalled.add(pilot.situation)
    return stalled


def _reach(exam: Examination, climber: Climber, reading: Reading) -> bool:
    """Aim at one reading, and say whether every core case then reaches it."""
    for _ in range(MAX_CLIMBS):
        pending = _pending(exam, reading, "core")
        if not pending:
            exam.choose_reading()
            return True
        if _is_out_of_time(exam):
            break
        # A case that has been climbed before costs little to climb again.
        pilot = max(pending, key=lambda case: case in climber.tried)
        ending, found = climber.climb(pilot, reading)
        if ending != "reached":
            break
        _retry(exam, pilot, found, pending)
    return False


def _plainer_readings(exam: Examination) -> list[Reading]:
    """Return the accepted readings that have some, but not all, of the present one's oddities."""

    def oddities(reading: Reading) -> set[str]:
        return {one.id for one in reading.conventions if not one.is_default}

    if exam.unaccepted or not oddities(exam.reading):
        return []
    accepted = filter(exam.is_accepted, exam.readings())
    return [one for one in accepted if oddities(one) < oddities(exam.reading)][:3]


def _pending(exam: Examination, reading: Reading, *levels: Level) -> list[Case]:
    return [case for case in exam.cases(*levels) if curable(exam, exam.best(case, reading)[1])]


def _is_out_of_time(exam: Examination) -> bool:
    return exam.candidate.seconds_on_budgets >= ALLOWANCE * exam.candidate.seconds


def _retry(exam: Examination, pilot: Case, found: Attempt, cases: list[Case]) -> None:
    """Give every case the budget that was found on the pilot."""

    def is_new(case: Case) -> bool:
        return all(one.knobs != found.knobs for one in exam.attempts[case])

    if is_new(pilot):
        exam.add(pilot, found)
    others = list(filter(is_new, dict.fromkeys(cases)))
    for done, case in enumerate(others, start=1):
        if _is_out_of_time(exam):
            break
        got = exam.candidate.run([case], found.knobs)[case]
        exam.options.progress("larger budgets", done, len(others))
        if got.form.outcome != "timeout":
            exam.add(case, Attempt(got, found.knobs))
