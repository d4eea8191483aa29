"""A whole check, from a spec and a source to a record."""

import sys
from collections.abc import Callable

import numpy as np

from conformance.engine.bank import Bank
from conformance.engine.budgets import raise_budgets
from conformance.engine.candidate import Candidate, NotLoadable
from conformance.engine.diagnose import diagnose
from conformance.engine.examination import Examination
from conformance.engine.options import Options
from conformance.engine.readings import accepted_ids
from conformance.engine.results import requirement_results
from conformance.engine.verdict import decide, notes
from conformance.errors import unknown_name
from conformance.kit.spec import Spec
from conformance.messages import Source
from conformance.record import Diagnosis, Record
from conformance.runner.worker import Supplier
lazy from conformance.engine.search import search

MAX_OUTPUT = 2000


def check(
    spec: Spec,
    source: Source,
    launcher: Supplier,
    options: Options | None = None,
    bank: Bank | None = None,
    afterwards: Callable[[Examination, Record], None] | None = None,
) -> Record:
    """Judge one candidate. A wrong option raises UsageError; all else is in the record.

    A bank that is passed in is the caller's to save. `afterwards` may add to the finished
    record while the candidate is still running.
    """
    options = options or Options()
    validate(spec, options)
    record = Record(
        method=spec.id,
        target=source.target,
        verdict="error",
        twin=spec.twin.target if spec.twin else None,
        level=options.level,
        seed=bank.seed if bank else options.seed,
        versions={"python": sys.version.split()[0], "numpy": np.__version__},
    )
    candidate = Candidate(launcher, spec, source, options.seconds or spec.seconds)
    try:
        # The candidate loads while the bank does.
        with candidate, np.errstate(all="ignore"):
            cases = bank or Bank(spec, options.seed)
            exam = _examine(cases, candidate, options)
            _write_up(exam, record)
            if afterwards:
                afterwards(exam, record)
            if bank is None:
                cases.save()
    except NotLoadable as error:
        record.verdict, record.summary = "error", error.reply.message
        record.notes, record.adapter_source = list(error.reply.notes), error.reply.adapter_source
    record.output, record.used = candidate.output()[-MAX_OUTPUT:], sorted(candidate.used)
    return record


def validate(spec: Spec, options: Options) -> None:
    """Raise UsageError if the options name a convention or capability that the spec lacks."""
    accepted_ids(spec, options)
    known = [one.id for one in spec.capabilities]
    for name in options.require:
        if name not in known:
            raise unknown_name(f"capability of {spec.id}", name, known)


def _examine(bank: Bank, candidate: Candidate, options: Options) -> Examination:
    exam = Examination(bank, candidate, options)
    exam.run_bank()
    raise_budgets(exam)
    if options.profile == "thorough" and all(map(exam.passes, exam.attempts)):
        search(exam)
        exam.choose_reading()
        raise_budgets(exam)
    return exam


def _write_up(exam: Examination, record: Record) -> None:
    diagnoses = diagnose(exam) if exam.options.diagnose else []
    record.requirements = requirement_results(exam)
    record.verdict, record.summary = decide(exam, record.requirements)
    record.diagnoses = diagnoses if record.verdict == "deviates" else []
    reading = exam.unaccepted or exam.reading
    # Where nothing fits, the reading that fails least says nothing about the candidate.
    if exam.unaccepted or _mostly_fits(exam) or (diagnoses and not _ignores_input(diagnoses)):
        for one in reading.conventions:
            number = f" The value found is {reading.estimate:.4g}." if one.estimate else ""
            record.conventions.append(one.id)
            record.convention_texts[one.id] = one.text + number
    loaded = exam.candidate.loaded
    record.declined = [one.id for one in exam.declined]
    record.notes = notes(exam, is_unexplained=record.verdict == "deviates" and not diagnoses)
    record.guesses, record.adapter_source = list(loaded.guesses), loaded.adapter_source


def _ignores_input(diagnoses: list[Diagnosis]) -> bool:
    """How an ignored parameter would have been read cannot be told."""
    return any(one.id.startswith("ignores-") for one in diagnoses)


def _mostly_fits(exam: Examination) -> bool:
    core = exam.cases("core")
    return 2 * sum(map(exam.passes, core)) > len(core)
