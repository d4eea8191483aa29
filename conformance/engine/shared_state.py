"""Finds out a candidate whose instances, or calls, leave state behind for one another."""

from conformance.engine.examination import Examination
from conformance.engine.oracle import all_pass
from conformance.kit.case import Case
from conformance.record import Diagnosis

# One that fails most cases by chance passes so many in a row once in 128 times, at most.
WITNESSES = 7
SHARED_STATE = Diagnosis(
    "state-shared-between-uses",
    "The first use is right, but it leaves state behind that spoils the next: look for a list or "
    "dict that is a class attribute, a global or a default argument.",
)


def shares_state(exam: Examination, failed: list[Case]) -> bool:
    """Say whether failing cases pass in a new process, but not after one other case.

    If so, every case is run again in just that way, so that each failure can be replayed.
    """
    core = exam.cases("core")
    if len(failed) <= max(WITNESSES, len(core) / 2):
        return False
    first, *witnesses = failed[: WITNESSES + 1]
    if all(_passes_after(exam, [], case) for case in witnesses) and not all(
        _passes_after(exam, [first], case) for case in witnesses
    ):
        exam.candidate.history = [first]
        exam.run_bank()
        return True
    return False


def _passes_after(exam: Examination, history: list[Case], case: Case) -> bool:
    candidate = exam.candidate
    candidate.history = history
    got = candidate.run([case], exam.attempts[case][-1].knobs)[case]
    candidate.history = None
    readings = filter(exam.is_accepted, exam.readings((case, got)))
    return any(all_pass(exam.oracle.judge(case, got, one, until_failure=True)) for one in readings)
