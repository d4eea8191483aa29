"""Measures agreement on the user's own table.

The tolerances were derived for the bank's cases. A table may have ties, no optimum or scales
that correct code cannot handle, so nothing that is found here is proof of a fault. At most,
a plain failure on a well-behaved table turns `conforms` into `inconclusive`.
"""

import numpy as np

from conformance.engine.agreement import Comparison, compared, tally, twin_outputs
from conformance.engine.comparison import as_the_twin_takes_it
from conformance.engine.dataset import Dataset
from conformance.engine.differences import differing_rows
from conformance.engine.examination import Examination
from conformance.engine.oracle import Findings
from conformance.engine.readings import reading_of
from conformance.engine.table_cases import Fit, plan_fits
from conformance.engine.witness import as_json
from conformance.kit.outputs import Outputs, same_outputs
from conformance.kit.spec import Spec
from conformance.record import PAIRS, DataResult, Measure, Record

ILL_POSED = (
    "The table is outside the inputs that the tolerances were derived for (it may be ill "
    "conditioned, separable or have ties), so correct code may disagree on it."
)
UNSCALED = "The features are not standardised, so an iterative solver may fall short."

# By measure and pair: whether each fit or row agrees, and its error.
Tallies = dict[tuple[str, str], list[Comparison]]


def add_agreement(exam: Examination, dataset: Dataset, record: Record) -> None:
    """Put the agreement on the table into the record, and any doubt that it raises."""
    plan = plan_fits(exam, dataset)
    first = plan.fits[0].case.data if plan.fits else {}
    fitted = len(first.get("X", ())) or len(first.get("labels", ()))
    queried = len(first.get("X_new", ())) or len(first.get("Y", ()))
    result = record.data = DataResult(
        dataset.file, dataset.label, dataset.features, len(dataset.X), fitted, queried
    )
    tallies: Tallies = {}
    notes, doubts, disagrees = plan.notes, [], False
    for done, fit in enumerate(plan.fits):
        exam.options.progress("your table", done, len(plan.fits))
        got = exam.candidate.run([fit.case], fit.knobs)[fit.case]
        params = {name: one for name, one in fit.case.params.items() if name != "random_state"}
        result.fits.append(as_json(params))
        if unmet := _count(exam, fit, got, tallies):
            disagrees = True
            notes += _excuses(exam, fit, got)
            doubts += [
                name for name, alone in unmet.items() if alone and _is_telling(exam, fit, name)
            ]
        if got.form.outcome == "timeout":
            break
    result.classes, result.notes = dataset.classes, list(dict.fromkeys(notes))
    for name in dict.fromkeys(name for name, _ in tallies):
        agreements = [tally(tallies.get((name, pair), ())) for pair in PAIRS]
        is_output = name in exam.spec.interface.observations
        result.measures.append(Measure(name, "rows" if is_output else "fits", *agreements))

    if record.verdict == "conforms" and doubts:
        record.verdict = "inconclusive"
        record.summary = (
            f"Every requirement held on the stored cases, but {doubts[0]} does not on "
            f"{dataset.file}, where the reference meets it. Finding what sets that table apart, "
            "such as its size, would settle it."
        )
    elif record.verdict == "conforms" and disagrees:
        record.summary += f" On {dataset.file} it does not always agree with the reference."


def _count(exam: Examination, fit: Fit, got: Outputs, tallies: Tallies) -> dict[str, bool]:
    """Tally one fit. Return the unmet requirements, and whether the candidate alone fails each."""
    spec, oracle, reading, case = exam.spec, exam.oracle, exam.reading, fit.case
    reference = oracle.reference(case, reading)
    # A requirement that the reference itself does not meet here is no fair measure.
    fair = [k for k, one in oracle.judge(case, reference, reading).items() if one.outcome == "pass"]

    def add(pair: str, first: Outputs, second: Outputs, findings: Findings) -> None:
        for name, rows in _row_by_row(spec, first, second).items():
            tallies.setdefault((name, pair), []).extend(rows)
        for name in fair:
            if name in findings and findings[name].outcome != "error":
                tallies.setdefault((name, pair), []).append(compared(findings[name]))

    judged = oracle.judge(case, got, reading)
    add(PAIRS[0], got, reference, judged)
    twin_fails: Findings = {}
    twin = spec.twin and twin_outputs(spec, as_the_twin_takes_it(spec, fit.origin, case))
    if spec.twin and twin and not twin.answer.failure:
        follows = reading_of(spec, spec.twin.follows)
        audited = oracle.judge(case, twin, follows)
        twin_fails = {name: one for name, one in audited.items() if one.outcome != "pass"}
        against = oracle.judge(case, got, reading, against=lambda: twin)
        if not same_outputs(got, twin):
            # A certificate does not read the twin, so the twin has to have passed it too.
            against |= {name: one for name, one in twin_fails.items() if name in against}
        add(PAIRS[1], got, twin, against)
        add(PAIRS[2], twin, oracle.reference(case, follows), audited)
    return {
        name: one.outcome == "fail" and name not in twin_fails
        for name, one in judged.items()
        if name in fair and one.outcome not in ("pass", "error")
    }


def _row_by_row(spec: Spec, first: Outputs, second: Outputs) -> dict[str, list[Comparison]]:
    """Compare the outputs per point, except coordinates and scores, whose signs are free."""
    compared_rows = {}
    for name, one in spec.interface.observations.items():
        is_fixed = one.holds != "numbers" or spec.interface.role in ("regressor", "density")
        if is_fixed and (one.shape or "")[:1] in ("n", "q"):
            observed, expected = first.values.get(name), second.values.get(name)
            if observed is not None and expected is not None and observed.shape == expected.shape:
                differs, error = differing_rows(observed, expected, one.holds)
                compared_rows[name] = [(not row, error) for row in differs.tolist()]
    return compared_rows


def _excuses(exam: Examination, fit: Fit, got: Outputs) -> list[str]:
    reasons = {
        f"The candidate gave no usable answer. {got.form.message}": got.form.outcome != "pass",
        ILL_POSED: not fit.is_well_posed,
        UNSCALED: exam.spec.budget is not None and not _is_near_standard(fit),
    }
    return [text for text, applies in reasons.items() if applies]


def _is_telling(exam: Examination, fit: Fit, name: str) -> bool:
    """Say whether neither the table nor a solver's budget could explain a failure."""
    if name == exam.spec.form_id or not fit.is_well_posed:
        return False
    if name in exam.spec.converging:
        return not exam.candidate.loaded.knobs and _is_near_standard(fit)
    return _is_near_standard(fit, leeway=10)


def _is_near_standard(fit: Fit, leeway: float = 1) -> bool:
    if "X" not in fit.case.data:
        return True
    means, spreads, most = fit.case.X.mean(axis=0), fit.case.X.std(axis=0), 2 * leeway
    return bool(((np.abs(means) < most) & (1 / most < spreads) & (spreads < most)).all())
