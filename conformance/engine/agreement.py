"""The three-way comparison. scikit-learn audits the other two and decides nothing."""

import inspect
import math
import pkgutil
from annotationlib import Format
from collections.abc import Iterable

from conformance.engine.examination import Examination
from conformance.engine.jobs import outputs_of, run_here
from conformance.engine.oracle import Findings
from conformance.engine.readings import reading_of
from conformance.kit.case import Case
from conformance.kit.findings import Finding, worst
from conformance.kit.outputs import Outputs, same_outputs
from conformance.kit.spec import Spec
from conformance.messages import Answer, Raised
from conformance.record import Agreement

# Whether two sides agree on one case, and the error between them.
Comparison = tuple[bool, float | None]
# By requirement id.
Columns = dict[str, list[Comparison]]


def tally(comparisons: Iterable[Comparison]) -> Agreement | None:
    """Sum up the comparisons of one requirement."""
    made = list(comparisons)
    errors = [float(error) for _, error in made if error is not None and math.isfinite(error)]
    agreeing = sum(agrees for agrees, _ in made)
    return Agreement(len(made), agreeing, max(errors, default=None)) if made else None


def by_requirement(case: Case, findings: Findings) -> Findings:
    """Return the findings under the ids that are reported: a situation has its worst."""
    if case.situation is None:
        return findings
    overall = worst(*findings.values())
    return {case.situation: overall} if overall else {}


def compared(finding: Finding) -> Comparison:
    return finding.outcome == "pass", finding.error


def twin_outputs(spec: Spec, case: Case) -> Outputs:
    """Run the twin on any case. This imports scikit-learn."""
    return outputs_of(spec, case, _run_twin(spec, case))


def twin_columns(exam: Examination) -> tuple[Columns, Columns]:
    """Return the candidate against the twin, and the reference against the twin."""
    spec, memo = exam.spec, exam.bank.memo
    candidate: Columns = {}
    reference: Columns = {}
    if spec.twin is None:
        return candidate, reference
    reading = reading_of(spec, spec.twin.follows)
    posed_as = {origin: posed for posed, origin in exam.origin.items() if posed in exam.attempts}
    for case in filter(exam.is_in_scope, exam.bank.cases):

        def audit(case: Case = case) -> tuple[list[Answer], dict[str, Comparison]]:
            answers = _run_twin(spec, case)
            findings = exam.oracle.judge(case, outputs_of(spec, case, answers), reading)
            return answers, _comparisons(case, findings)

        key = b"twin" + case.key + case.name.encode()
        answers, audited = memo.get(key, audit, tuple[list[Answer], dict[str, Comparison]])
        for name, comparison in audited.items():
            reference.setdefault(name, []).append(comparison)
        posed = posed_as.get(case)
        if posed and (posed is case or question_key(spec, posed) == question_key(spec, case)):
            got, twin = exam.best(posed)[0].got, outputs_of(spec, case, answers)
            findings = exam.oracle.judge(case, got, reading, against=lambda twin=twin: twin)  # type: ignore[misc]
            for name, (agrees, error) in _comparisons(case, findings).items():
                # A certificate does not read the twin, so the twin has to have passed it too.
                agrees = (agrees and audited.get(name, (False,))[0]) or same_outputs(got, twin)
                if name in audited:
                    candidate.setdefault(name, []).append((agrees, error))
    return candidate, reference


def _comparisons(case: Case, findings: Findings) -> dict[str, Comparison]:
    judged = by_requirement(case, findings).items()
    return {name: compared(one) for name, one in judged if one.outcome != "blocked"}


def _run_twin(spec: Spec, case: Case) -> list[Answer]:
    assert spec.twin
    try:
        twin = pkgutil.resolve_name(spec.twin.target)
    except (ImportError, AttributeError) as error:
        return [Answer(failure=Raised(type(error).__name__, str(error)))] * len(case.runs)
    offered = inspect.signature(twin, annotation_format=Format.STRING).parameters
    takes_any = any(one.kind is one.VAR_KEYWORD for one in offered.values())
    taken = [one.name for one in spec.interface.parameters if takes_any or one.name in offered]
    return run_here(spec, twin, case, taken, **spec.twin.settings)


def question_key(spec: Spec, case: Case) -> bytes:
    """Return what two cases share if they ask the same, whatever their random_state."""
    return spec.with_defaults(case).with_params(random_state=0).key
