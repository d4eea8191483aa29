"""Writes a failure down so that anyone can replay it."""

import math
from typing import Any

import numpy as np

from conformance.engine.examination import Examination
from conformance.engine.jobs import jobs_for
from conformance.engine.shrink import Shrinker
from conformance.interface import ASKED_FIRST
from conformance.kit.case import Case
from conformance.messages import Job
from conformance.record import Failure

MAX_SHOWN = 2000


def write_failure(exam: Examination, cases: list[Case], judge: str) -> Failure:
    """Shrink the smallest of the cases on which this judge fails, and describe what is left."""
    smallest = Shrinker(exam, min(cases, key=lambda case: _size(exam, case)), judge)
    smallest.shrink()
    finding = smallest.finding
    jobs = jobs_for(exam.spec, smallest.case, exam.candidate.loaded.parameters, smallest.knobs)
    inputs = jobs[0].data | {f"earlier_{k}": v for k, v in _earlier_inputs(exam, jobs[0]).items()}
    failure = Failure(
        case=smallest.case.name,
        message=finding.message,
        inputs={name: as_json(value) for name, value in inputs.items()},
        params={name: as_json(value) for name, value in jobs[0].params.items()},
        observed=_shown(finding.observed),
        expected=_shown(finding.expected),
        error=_number(finding.error),
        tolerance=_number(finding.tolerance.value) if finding.tolerance else None,
        tolerance_reason=finding.tolerance.reason if finding.tolerance else "",
    )
    offered = [name for name in exam.spec.interface.observations if smallest.got.has(name)]
    failure.snippet = "\n".join(_snippet(exam, jobs, offered, failure))
    return failure


def as_json(value: Any) -> Any:
    """Return the value as JSON can hold it: arrays as lists, and NaN and infinity as text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, int | float | str | None) else repr(value)


def _number(value: float | None) -> float | None:
    """Specs work out their figures with NumPy, whose scalars JSON cannot hold."""
    return float(value) if value is not None and math.isfinite(value) else None


def _shown(value: Any) -> Any:
    """Return a value for the record, unless the candidate has made it enormous."""
    if isinstance(value, np.ndarray) and value.size > MAX_SHOWN:
        return f"an array of shape {value.shape}"
    shown = as_json(value)
    return shown if len(str(shown)) <= 25 * MAX_SHOWN else str(shown)[:MAX_SHOWN] + "…"


def _size(exam: Examination, case: Case) -> tuple[bool, int]:
    """A failure that shows clearly comes before a small one that only just does."""
    barely = all(one.excess < 10 for one in exam.best(case)[1].values() if one.error is not None)
    return barely, sum(getattr(one, "size", 1) for one in case.data.values()) * len(case.runs)


def _earlier_inputs(exam: Examination, job: Job) -> dict[str, Any]:
    return {name: job.earlier[name] for name in exam.spec.interface.inputs} if job.earlier else {}


def _snippet(exam: Examination, jobs: list[Job], offered: list[str], failure: Failure) -> list[str]:
    source, loaded = exam.candidate.source, exam.candidate.loaded
    lines = ["import pkgutil, random, runpy", "import numpy as np", ""]
    lines += _obtain("subject", source.target, is_here=source.pickled is not None)
    if source.adapter:
        lines += [*_obtain("adapter", source.adapter), "subject = adapter(subject)"]
    if loaded.adapter_source:
        lines += ["", loaded.adapter_source.strip(), "", "subject = adapt(subject)"]
    settings = {} if loaded.adapter_source else source.settings
    for before in exam.candidate.history or ():
        job = jobs_for(exam.spec, before, loaded.parameters, {})[0]
        lines += ["", "# An earlier use, which leaves state behind:"]
        lines += _replay(exam, job, settings, offered)
    lines += ["", *_replay(exam, jobs[0], settings, offered)]
    if len(jobs) > 1:
        lines += [f"# The requirement compares {len(jobs)} fits. This is the second:"]
        lines += _replay(exam, jobs[1], settings, offered)
    # The message may quote the candidate, and must stay a comment.
    lines += [f"# {' '.join(failure.message.split())}"]
    for name in ("observed", "expected"):
        if (value := getattr(failure, name)) is not None:
            lines += [f"# {name}: {value!r:.300}"]
    needed = [name for name in ("pkgutil", "random", "runpy") if f"{name}." in "".join(lines)]
    return [f"import {name}" for name in needed] + lines[1:]


def _obtain(name: str, target: str, is_here: bool = False) -> list[str]:
    place, _, symbol = target.rpartition(":")
    if is_here or place.endswith(".ipynb"):
        known = symbol if all(part.isidentifier() for part in symbol.split(".")) else "..."
        return [f"{name} = {known}  # run this where it is defined"]
    if place.endswith(".py"):
        first, dot, rest = symbol.partition(".")
        return [f"{name} = runpy.run_path({place!r})[{first!r}]{dot}{rest}"]
    return (
        [f"from {place} import {symbol} as {name}"]
        if "." not in symbol
        else [f"{name} = pkgutil.resolve_name({target!r})"]
    )


def _replay(exam: Examination, job: Job, settings: dict[str, Any], offered: list[str]) -> list[str]:
    interface = exam.spec.interface
    given = job.params | job.data
    named = {name: given[name] for name in interface.inputs} | job.data
    lines = [f"{name} = {_literal(value)}" for name, value in named.items()]
    params = {name: value for name, value in (settings | job.params).items() if name not in named}
    keywords = [f"{name}={_literal(value)}" for name, value in params.items()]
    inputs = ", ".join(interface.inputs)
    if interface.role == "function":
        return [*lines, f"print(subject({', '.join([inputs, *keywords])}))"]
    lines += [f"random.seed({job.seed})", f"np.random.seed({job.seed})"]
    lines += ["np.random.bit_generator.randbits = random.getrandbits  # seeds default_rng() too"]
    lines += [f"model = subject({', '.join(keywords)})"]
    if earlier := _earlier_inputs(exam, job):
        lines += [f"model.{interface.fit}({', '.join(map(_literal, earlier.values()))})"]
    lines += [f"result = model.{interface.fit}({inputs})"]
    readers = _readers(exam, offered).items()
    if ASKED_FIRST in job.data:
        lines += [f"{name} = {call.replace('X_new', ASKED_FIRST)}" for name, call in readers]
    return lines + [f"print({name!r}, {name} := {call})" for name, call in readers]


def _readers(exam: Examination, offered: list[str]) -> dict[str, str]:
    """Return the expression for each observation that has one."""
    readers = {}
    for name in offered:
        one = exam.spec.interface.observations[name]
        arguments = ", ".join(one.arguments)
        readers[name] = {
            "result": "result",
            "attribute": f"model.{one.name}",
            "call": f"model.{one.name}({arguments})",
            "members": f"[member.predict({arguments}) for member in model.{one.name}]",
        }.get(one.kind, "")
    return {name: expression for name, expression in readers.items() if expression}


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        return f"np.array({_literal(value.tolist())})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict) and "component" in value:
        return f"pkgutil.resolve_name({value['component']!r})(**{value['params']!r})"
    return (
        f"float('{value}')"
        if isinstance(value, float) and not math.isfinite(value)
        else repr(value)
    )
