"""Makes cases of the user's table, with parameter values that the bank uses."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance.engine.bank import is_well_posed
from conformance.engine.dataset import Dataset, read_dataset
from conformance.engine.examination import Examination
from conformance.engine.jobs import pose
from conformance.errors import UsageError
from conformance.kit.case import Case, Data
from conformance.kit.spec import Spec

# Many references hold rows × rows × features numbers at once, so a large table is sampled.
MAX_ROWS, MAX_ENTRIES = 500, 10**7
MAX_FITS, MAX_CLASSES = 3, 30
FEATURES, LABELS = {"X", "Y"}, {"y", "labels"}


class Fit(NamedTuple):
    """The table with one set of parameters: as given, and as the candidate takes it."""

    origin: Case
    case: Case
    knobs: Data
    is_well_posed: bool


@dataclass
class Plan:
    """The fits to make, and what the reader should know about them."""

    fits: list[Fit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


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
    if "y" not in inputs:
        return replace(dataset, classes={})
    if not is_numeric and not 2 <= len(dataset.classes) <= MAX_CLASSES:
        raise UsageError(
            f"column {dataset.label!r} of {dataset.file} has {len(dataset.classes)} distinct "
            f"values, but {spec.id} needs 2 to {MAX_CLASSES} classes"
        )
    return dataset


def plan_fits(exam: Examination, dataset: Dataset) -> Plan:
    """Return a few fits that the reference can answer, on two classes if it must be."""
    plan = _plan(exam, _split(exam.spec, dataset, exam.bank.seed))
    if plan.fits or len(dataset.classes) <= 2 or dataset.y is None:
        return plan
    largest = np.sort(np.argsort(-np.bincount(dataset.y), kind="stable")[:2])
    kept = np.isin(dataset.y, largest)
    pair = replace(dataset, X=dataset.X[kept], y=dataset.y[kept])
    narrowed = _plan(exam, _split(exam.spec, pair, exam.bank.seed))
    if narrowed.fits:
        names = " and ".join(repr([*dataset.classes][number]) for number in largest)
        plan.fits = narrowed.fits
        plan.notes = [f"Only the two largest classes, {names}, are used. {plan.notes[0]}"]
    return plan


def _split(spec: Spec, dataset: Dataset, seed: int) -> Data:
    """Hold a fifth of the rows back as queries, if the method is asked about new points."""
    named = spec.interface.data_names
    X, y = dataset.X, dataset.y
    most = min(MAX_ROWS, math.isqrt(MAX_ENTRIES // max(X.shape[1], 1)))
    order = np.random.default_rng(seed).permutation(len(X))
    held = min(max(len(X) // 5, 1), most) if named & {"X_new", "Y"} else 0
    queried, fitted = np.sort(order[:held]), np.sort(order[held : held + most])
    data: Data = {"X": X[fitted], "X_new": X[queried], "Y": X[queried]}
    if y is not None:
        # A class that the sample lacks must not leave a gap in the numbering.
        is_class = spec.interface.role != "regressor"
        data["y"] = np.unique(y[fitted], return_inverse=True)[1] if is_class else y[fitted]
        data["labels"] = data["y"]
    return {name: value for name, value in data.items() if name in named}


def _plan(exam: Examination, data: Data) -> Plan:
    options = _options(exam, data)
    fits, obstacles = [], []
    for fit in [one for one in options if one.is_well_posed] or options:
        if obstacle := _obstacle(exam, fit.case):
            obstacles.append(obstacle)
        else:
            fits.append(fit)
        if len(fits) == MAX_FITS:
            break
    unsuited = "None of the method's parameter values suits this candidate."
    return Plan(fits, [] if fits else [*obstacles, unsuited][:1])


def _options(exam: Examination, data: Data) -> list[Fit]:
    """Return the table with the parameters of each core case, leaving out repeats."""
    options: dict[str, Fit] = {}
    for stored in exam.cases("core"):
        params = exam.origin.get(stored, stored).params
        if stored.needs or any(isinstance(value, np.ndarray) for value in params.values()):
            continue
        given = {k: v for k, v in data.items() if k != "X_new" or k in stored.data}
        origin = Case(given, params, "table", seed=stored.seed)
        case = pose(exam.spec, origin, exam.candidate.loaded)
        if case and (key := repr(case.params | {"random_state": 0})) not in options:
            knobs = exam.best(stored)[0].knobs
            options[key] = Fit(origin, case, knobs, _is_in_domain(exam.spec, case))
    return list(options.values())


def _obstacle(exam: Examination, case: Case) -> str | None:
    in_full = exam.spec.with_defaults(case)
    if lacked := [one.text for one in exam.declined if one.applies(in_full)]:
        return f"The candidate does not handle {lacked[0]}."
    reference = exam.oracle.reference(case, exam.reading)
    if reference.form.outcome == "pass":
        return None
    cause = (reference.answer.failure or reference.form).message.rstrip(".")
    return f"The reference has no answer on the whole table: {cause}."


def _is_in_domain(spec: Spec, case: Case) -> bool:
    try:
        return is_well_posed(spec, case)
    except ArithmeticError, AttributeError, LookupError, ValueError:
        # The domain may read a planted truth, which a table does not have.
        return False
