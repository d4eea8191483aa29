"""Sums up the findings on the cases as one result per requirement."""

from conformance.engine.agreement import compared, tally, twin_columns
from conformance.engine.climb import curable
from conformance.engine.examination import Examination
from conformance.engine.oracle import Findings
from conformance.engine.witness import write_failure
from conformance.kit.case import Case
from conformance.kit.findings import SEVERITY, Finding, worst
from conformance.record import LEVELS, RequirementResult

FAILED = ("fail", "crash", "timeout")
STILL_MOVING = (
    "The solver was still short of the optimum, and not seen to stall, at the largest budget "
    "tried. A larger step or more iterations, given with --set, or a longer --timeout would "
    "settle it."
)


def requirement_results(exam: Examination) -> list[RequirementResult]:
    """Return the core requirements, then the situations up to the chosen level."""
    spec = exam.spec
    findings = {case: _final_findings(exam, case) for case in exam.attempts}
    results = []
    for one in spec.requirements:
        judged = {
            case: (one.id, found[one.id])
            for case, found in findings.items()
            if case.situation is None and one.id in found
        }
        result = RequirementResult(
            one.id, "core", "not-applicable", 0, one.text, one.id == spec.form_id
        )
        _fill(exam, result, judged, None)
        if result.status == "not-applicable" and one.essential:
            result.status, result.note = "inconclusive", one.essential
        results.append(result)
    failed_at_core = {result.id for result in results if result.status in FAILED}
    for situation in sorted(spec.situations, key=lambda one: LEVELS.index(one.level)):
        if LEVELS.index(situation.level) <= LEVELS.index(exam.options.level):
            judged = {
                case: _worst_new(found, failed_at_core)
                for case, found in findings.items()
                if case.situation == situation.id
            }
            result = RequirementResult(
                situation.id, situation.level, "not-applicable", 0, situation.text
            )
            _fill(exam, result, judged, situation.id)
            results.append(result)
    if exam.options.three_way:
        candidate, reference = twin_columns(exam)
        for result in results:
            result.candidate_vs_twin = tally(candidate.get(result.id, ()))
            result.reference_vs_twin = tally(reference.get(result.id, ()))
    return results


def _final_findings(exam: Examination, case: Case) -> Findings:
    findings = exam.best(case)[1]
    if case not in exam.unconverged:
        return findings
    doubtful = curable(exam, findings).items()
    return findings | {
        name: Finding("inconclusive", STILL_MOVING, error=one.error) for name, one in doubtful
    }


def _worst_new(findings: Findings, failed_at_core: set[str]) -> tuple[str, Finding]:
    """Return the worst finding and its judge. What ordinary data has shown is not counted again."""
    findings = {
        name: Finding("blocked") if name in failed_at_core and one.outcome in FAILED else one
        for name, one in findings.items()
    }
    overall = worst(*findings.values())
    return next((name, one) for name, one in findings.items() if one is overall)


def _fill(
    exam: Examination,
    result: RequirementResult,
    judged: dict[Case, tuple[str, Finding]],
    situation: str | None,
) -> None:
    if not judged:
        if any(case.situation == situation for case in exam.abandoned):
            result.status, result.note = "blocked", "Not run: the candidate kept hanging or dying."
        return
    judge, overall = max(judged.values(), key=lambda pair: SEVERITY[pair[1].outcome])
    result.status, result.cases = overall.outcome, len(judged)
    result.candidate_vs_reference = tally(compared(one) for _, one in judged.values())
    if overall.outcome in FAILED:
        cases = [
            case
            for case, (name, one) in judged.items()
            if (name, one.outcome) == (judge, overall.outcome)
        ]
        result.failure = write_failure(exam, cases, judge)
    elif overall.outcome == "blocked":
        result.note = "It cannot be judged until the failures above are put right."
    elif overall.outcome == "inconclusive" and overall.tolerance:
        result.note = (
            f"{overall.message} The error, {overall.error:.2g}, is too large to pass and too small "
            "to prove a fault. Running the solver to a tighter tolerance would settle it."
        )
    elif overall.outcome != "pass":
        result.note = overall.message
    elif all(one.message == "refused" for _, one in judged.values()):
        result.note = "Refused with an error, which is allowed."
