"""Measures agreement on the user's own table.

The tolerances were derived for the bank's cases. A table may have ties, no optimum or scales
that correct code cannot handle, so nothing that is found here is proof of a fault. At most,
a plain failure on a well-behaved table turns `conforms` into `inconclusive`.
"""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from conformance.engine.agreement import compared, tally, twin_outputs
from conformance.engine.bank import is_well_posed
from conformance.engine.comparison import as_the_twin_takes_it
from conformance.engine.dataset import Dataset, read_dataset
from conformance.engine.differences import differing_rows
from conformance.engine.examination import Examination
from conformance.engine.jobs import pose
from conformance.engine.oracle import Findings
from conformance.engine.readings import Reading, reading_of
from conformance.engine.witness import as_json
from conformance.errors import UsageError
from conformance.kit.case import Case, Data
from conformance.kit.outputs import Outputs, same_outputs
from conformance.kit.spec import Spec
from conformance.record import DataResult, Measure, Record

# Many references hold rows × rows × features numbers at once, so a large table is sampled.
MAX_ROWS, MAX_ENTRIES = 500, 10**7
MAX_FITS, MAX_CLASSES = 3, 30
FEATURES, LABELS = {"X", "Y"}, {"y", "labels"}
PAIRS = ("candidate_vs_reference", "candidate_vs_twin", "reference_vs_twin")

# By measure and pair: whether each fit or row agrees, and its error.
Tallies = dict[tuple[str, str], list[tuple[bool, float | None]]]


def read_for(spec: Spec, path: Path, label: str | None) -> Dataset:
    """Read the table, or raise UsageError if it is not one that this method can be given."""
    inputs = {*spec.interface.inputs}
    if not inputs <= FEATURES | LABELS:
        takes = ", ".join(spec.interface.inputs)
        raise UsageError(f"--data gives features and labels, but {spec.id} takes {takes}")
    if inputs & LABELS and label is None:
        raise UsageError(f"{spec.id} needs labels: name their column with --label")
    is_numeric = spec.interface.role == "regressor"
    dataset = read_dataset(path, label, numeric_label=is_numeric)
    if inputs & FEATURES and not dataset.features:
        raise UsageError(f"{dataset.file} has no column of features")
    if "y" in inputs and not is_numeric:
        classes = len(dataset.classes)
        if not 2 <= classes <= MAX_CLASSES:
            raise UsageError(
                f"column {dataset.label!r} of {dataset.file} has {classes} distinct values, "
                f"but {spec.id} needs 2 to {MAX_CLASSES} classes"
            )
    return dataset


def add_agreement(exam: Examination, dataset: Dataset, record: Record) -> None:
    """Put the agreement on the table into the record, and any doubt that it raises."""
    record.data, doubts = _measure(exam, dataset)
    if record.verdict != "conforms":
        return
    fits = [one.candidate_vs_reference for one in record.data.measures if one.unit == "fits"]
    if doubts:
        record.verdict = "inconclusive"
        record.summary = (
            f"Every requirement held on the stored cases, but {doubts[0]} does not on "
            f"{dataset.file}, where the reference meets it. Finding what sets that table apart, "
            "such as its size, would settle it."
        )
    elif any(one and one.agreeing < one.cases for one in fits):
        record.summary += f" On {dataset.file} it does not always agree with the reference."


def _measure(exam: Examination, dataset: Dataset) -> tuple[DataResult, list[str]]:
    """Fit all three to the table, with a few of the parameter values that the bank uses."""
    data = _split(exam.spec, dataset, exam.bank.seed)
    queried = len(data.get("X_new", ()))
    result = DataResult(
        dataset.file, dataset.label, dataset.features, len(dataset.X), len(data["X"]), queried
    )
    result.classes = dataset.classes if "y" in data and len(dataset.classes) <= MAX_CLASSES else {}
    tallies: Tallies = {}
    notes: list[str] = []
    doubts: list[str] = []
    for done, (origin, case, knobs) in enumerate(_fits(exam, data, notes)):
        exam.options.progress("your table", done, MAX_FITS)
        got = exam.candidate.run([case], knobs)[case]
        result.fits.append(as_json({k: v for k, v in case.params.items() if k != "random_state"}))
        failed = _count(exam, as_the_twin_takes_it(exam.spec, origin, case), case, got, tallies)
        if got.form.outcome != "pass":
            notes.append(f"The candidate gave no usable answer. {got.form.message}")
        if _is_well_posed(exam.spec, case):
            doubts += [name for name in failed if _is_telling(exam, data["X"], name)]
        else:
            notes.append(
                "The table is outside the inputs that the tolerances were derived for (it may be "
                "ill conditioned, separable or have ties), so correct code may disagree on it."
            )
        if len(result.fits) == MAX_FITS or got.form.outcome == "timeout":
            break
    if exam.spec.budget and result.fits and not _is_near_standard(data["X"]):
        notes.append("The features are not standardised, so an iterative solver may fall short.")
    if not result.fits and not notes:
        notes.append("None of the method's parameter values suits this candidate and table.")
    result.notes = list(dict.fromkeys(notes))
    for name in dict.fromkeys(name for name, _ in tallies):
        agreements = [tally(tallies.get((name, pair), ())) for pair in PAIRS]
        is_output = name in exam.spec.interface.observations
        result.measures.append(Measure(name, "rows" if is_output else "fits", *agreements))
    return result, doubts


def _split(spec: Spec, dataset: Dataset, seed: int) -> Data:
    """Hold a fifth of the rows back as queries, if the method is asked about new points."""
    interface = spec.interface
    named = {*interface.inputs}.union(*(one.arguments for one in interface.observations.values()))
    X, y = dataset.X, dataset.y
    most = min(MAX_ROWS, math.isqrt(MAX_ENTRIES // max(X.shape[1], 1)))
    order = np.random.default_rng(seed).permutation(len(X))
    held = min(len(X) // 5, most) if named & {"X_new", "Y"} else 0
    queried, fitted = np.sort(order[:held]), np.sort(order[held : held + most])
    data: Data = {"X": X[fitted]}
    if held:
        data["X_new"] = data["Y"] = X[queried]
    if y is not None:
        # A class that the sample lacks must not leave a gap in the numbering.
        is_class = interface.role != "regressor"
        data["y"] = np.unique(y[fitted], return_inverse=True)[1] if is_class else y[fitted]
        data["labels"] = data["y"]
    return {name: value for name, value in data.items() if name in {"X", "X_new", *named}}


def _fits(exam: Examination, data: Data, notes: list[str]) -> Iterator[tuple[Case, Case, Data]]:
    """Yield the table with a core case's parameters: as given, as posed, and the budget used."""
    spec, seen = exam.spec, set()
    for posed in exam.cases("core"):
        params = exam.origin.get(posed, posed).params
        origin = Case(data, params, "table", seed=posed.seed)
        case = pose(spec, origin, exam.candidate.loaded)
        if case is None or posed.needs or any(isinstance(x, np.ndarray) for x in params.values()):
            continue
        if (settings := repr(case.params | {"random_state": 0})) in seen:
            continue
        seen.add(settings)
        in_full = Reading().translate(spec, case)
        if lacked := [one.text for one in exam.declined if one.applies(in_full)]:
            notes.append(f"The candidate does not handle {lacked[0]}.")
        elif (form := exam.oracle.reference(case, exam.reading).form).outcome != "pass":
            notes.append(f"The reference has no answer on this table. {form.message}")
        else:
            yield origin, case, exam.best(posed)[0].knobs


def _count(
    exam: Examination, for_twin: Case, case: Case, got: Outputs, tallies: Tallies
) -> list[str]:
    """Add one fit to the tallies. Return the requirements that the candidate alone fails."""
    spec, oracle, reading = exam.spec, exam.oracle, exam.reading
    reference = oracle.reference(case, reading)
    # A requirement that the reference itself does not meet here is no fair measure.
    fair = [k for k, one in oracle.judge(case, reference, reading).items() if one.outcome == "pass"]

    def add(pair: str, first: Outputs, second: Outputs, findings: Findings) -> None:
        for name, one in spec.interface.observations.items():
            if _is_per_row(spec, name) and name in first.values and name in second.values:
                observed, expected = first.values[name], second.values[name]
                if observed.shape == expected.shape:
                    differs, error = differing_rows(observed, expected, one.holds)
                    tallies.setdefault((name, pair), []).extend(
                        (not x, error) for x in differs.tolist()
                    )
        for name in fair:
            if name in findings and findings[name].outcome != "error":
                tallies.setdefault((name, pair), []).append(compared(findings[name]))

    judged, audited = oracle.judge(case, got, reading), {}
    add(PAIRS[0], got, reference, judged)
    if spec.twin and not (twin := twin_outputs(spec, for_twin)).answer.failure:
        follows = reading_of(spec, spec.twin.follows)
        audited = oracle.judge(case, twin, follows)
        against = oracle.judge(case, got, reading, against=lambda: twin)
        if not same_outputs(got, twin):
            # A certificate does not read the twin, so the twin has to have passed it too.
            against |= {k: v for k, v in audited.items() if k in against and v.outcome != "pass"}
        add(PAIRS[1], got, twin, against)
        add(PAIRS[2], twin, oracle.reference(case, follows), audited)
    failed = [name for name in fair if name in judged and judged[name].outcome == "fail"]
    return [name for name in failed if name not in audited or audited[name].outcome == "pass"]


def _is_telling(exam: Examination, X: np.ndarray, name: str) -> bool:
    """Say whether neither a solver's budget nor the scale of the data could explain a failure."""
    if name == exam.spec.form_id:
        return False
    if any(one.converges for one in exam.spec.requirements if one.id == name):
        return not exam.candidate.loaded.knobs and _is_near_standard(X)
    return _is_near_standard(X, leeway=10)


def _is_per_row(spec: Spec, name: str) -> bool:
    """Coordinates and scores are left out, as their signs and scales are free."""
    one = spec.interface.observations[name]
    is_fixed = one.holds != "numbers" or spec.interface.role in ("regressor", "density")
    return is_fixed and (one.shape or "")[:1] in ("n", "q")


def _is_well_posed(spec: Spec, case: Case) -> bool:
    try:
        return is_well_posed(spec, case)
    except (ArithmeticError, AttributeError, LookupError, ValueError):
        # The domain may read a planted truth, which a table does not have.
        return False


def _is_near_standard(X: np.ndarray, leeway: float = 1) -> bool:
    spreads, most = X.std(axis=0), 2 * leeway
    return bool(((abs(X.mean(axis=0)) < most) & (1 / most < spreads) & (spreads < most)).all())
