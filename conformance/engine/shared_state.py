"""Finds out a candidate whose instances, or calls, leave state behind for one another."""

from conformance.engine.candidate import NotLoadable
from conformance.engine.examination import Examination
from conformance.engine.oracle import all_pass
from conformance.kit.case import Case
from conformance.record import Diagnosis

# One that fails most cases by chance passes so many in a row once in 128 times, at most.
WITNESSES = 7
HINT = (
    "The first use is right, but it leaves state behind that spoils the next: look for a list or "
    "dict that is a class attribute, a global or a default argument."
)


def shared_state(exam: Examination, failed: list[Case]) -> Diagnosis | None:
    """Name it if failing cases pass in a new process, but not all do after one other case.

    Every case is then run again in just that way, so that each failure can be replayed.
    """
    if failed[0].situation or len(failed) <= max(WITNESSES, len(exam.cases("core")) / 2):
        return None
    first, *witnesses = failed[: WITNESSES + 1]

    # New processes are costly, and state that has built up since shows on asking again.
    if not exam.best(first)[0].got.raised and exam.repeats(first):
        return None

    def all_pass_after(history: list[Case]) -> bool:
        return all(_passes_after(exam, history, case) for case in witnesses)

    if not all_pass_after([]) or all_pass_after([first]):
        return None
    exam.candidate.history = [first]
    exam.run_bank()
    return Diagnosis("state-shared-between-uses", HINT)


def _passes_after(exam: Examination, history: list[Case], case: Case) -> bool:
    candidate = exam.candidate
    candidate.history = history
    try:
        got = candidate.run([case], exam.attempts[case][-1].knobs)[case]
    except NotLoadable:
        # Some candidates cannot be called without a trial fit.
        return False
    finally:
        candidate.history = None
    readings = filter(exam.is_accepted, exam.readings((case, got)))
    return any(all_pass(exam.oracle.judge(case, got, one, until_failure=True)) for one in readings)
