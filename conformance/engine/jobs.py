"""Turns cases into jobs, and answers into outputs."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from conformance.interface import ASKED_FIRST
from conformance.kit.case import Case, Data
from conformance.kit.outputs import Outputs
from conformance.kit.spec import Spec
from conformance.messages import Answer, Job, Loaded
from conformance.observe import run_job


def pose(spec: Spec, case: Case, loaded: Loaded) -> Case | None:
    """Return the case as this candidate can take it, or None if it cannot."""
    if any(name not in loaded.parameters for name in case.needs):
        return None
    if case.raw_labels and not loaded.takes_labels:
        return None
    absent = {one.name for one in spec.interface.parameters} - {*loaded.parameters}
    absent -= {*spec.interface.inputs}
    if not loaded.fixed and not any(absent & {*run.params} for run in case.runs):
        return case

    def without_absent(values: Data) -> Data:
        return {name: value for name, value in values.items() if name not in absent}

    reruns = [without_absent(rerun) for rerun in case.reruns]
    return case.replace(params=without_absent(case.params) | loaded.fixed, reruns=reruns)


def jobs_for(spec: Spec, case: Case, taken: Collection[str] | None, extra: Data) -> list[Job]:
    """Return a job per run of the case, holding only the data that the interface names.

    `taken` limits the parameters, and `extra` adds those that the case does not set itself.
    """
    named = spec.interface.data_names | {ASKED_FIRST}

    def sent(data: Data) -> Data:
        return {name: value for name, value in data.items() if name in named}

    def params(run: Case) -> Data:
        kept = [name for name in run.params if taken is None or name in (*taken, *named)]
        return extra | {name: run.params[name] for name in kept}

    earlier = case.earlier and sent(case.earlier)
    return [
        Job(sent(run.data), params(run), run.seed, earlier, case.raw_labels) for run in case.runs
    ]


def outputs_of(spec: Spec, case: Case, answers: Sequence[Answer]) -> Outputs:
    """Return the answers to a case's jobs as a judge sees them."""
    return Outputs(spec.interface, _lengths(spec, case), answers)


@lru_cache(1024)
def _lengths(spec: Spec, case: Case) -> list[dict[str, int]]:
    return [spec.lengths(spec.with_defaults(run)) for run in case.runs]


def run_here(
    spec: Spec, subject: Any, case: Case, taken: Collection[str] | None = None, **extra: Any
) -> list[Answer]:
    """Run the reference or the twin, which are trusted, in this process."""
    jobs = jobs_for(spec, case.replace(earlier=None), taken, extra)
    return [run_job(subject, spec.interface, job, seed_globals=False) for job in jobs]
