"""Checks from Python."""

import atexit
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from numbers import Real
from pathlib import Path
from typing import Any, Literal

from conformance.api.results import ComparisonResult, Result, presented
from conformance.api.sources import describe, for_the_caller
from conformance.errors import UsageError, unknown_name
from conformance.record import LEVELS, Comparison, Level
from conformance.render.saved import read_record
from conformance.runner.launcher import Launcher
lazy from conformance.engine.options import Options
lazy from conformance.engine.session import Session
lazy from conformance.kit import Spec

Names = str | Sequence[str]

# By process id, as a forked process must not use its parent's launcher.
_sessions: dict[int, Session] = {}
_starting = threading.Lock()


def check(
    candidate: Any,
    method: str | Path | Spec | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    guesses: Mapping[str, str] | None = None,
    adapter: str | Callable[[Any], Any] | None = None,
    accept: Names = (),
    reject: Names = (),
    require: Names = (),
    level: Level = "edge",
    profile: Literal["standard", "thorough"] = "standard",
    seed: int = 0,
    timeout: float | None = None,
    data: str | Path | None = None,
    label: str | None = None,
) -> Result:
    """Judge a class, instance, function, Pipeline or target such as "hw.py:Ridge".

    The arguments are the options of `conformance check`; `settings` is --set. The candidate
    runs in another process. A wrong argument raises UsageError, and all else is in the record.
    """
    session = _session()
    options = _options(accept, reject, require, level, profile, seed, timeout)
    table = None if data is None else Path(data)
    with describe(candidate, adapter, settings or {}, guesses or {}) as source:
        record = session.check(source, _named(method), options, data=table, label=label)
    for failure in filter(None, (one.failure for one in record.requirements)):
        failure.snippet = for_the_caller(failure.snippet, source, candidate, adapter)
    return presented(record, Result)


def compare(
    *candidates: Any,
    method: str | Path | Spec | None = None,
    accept: Names = (),
    reject: Names = (),
    level: Level = "edge",
    seed: int = 0,
    timeout: float | None = None,
) -> ComparisonResult:
    """Set candidates, the reference and scikit-learn against each other."""
    if not candidates:
        raise UsageError("compare needs at least one candidate")
    session = _session()
    options = _options(accept, reject, (), level, "standard", seed, timeout)
    with ExitStack() as stack:
        sources = [stack.enter_context(describe(one, None, {}, {})) for one in candidates]
        return presented(session.compare(sources, _named(method), options), ComparisonResult)


def load(path: str | Path) -> Result | ComparisonResult:
    """Open a record that was saved as JSON."""
    saved = read_record(Path(path))
    return (
        presented(saved, ComparisonResult)
        if isinstance(saved, Comparison)
        else presented(saved, Result)
    )


def _session() -> Session:
    with _starting:
        if (pid := os.getpid()) not in _sessions:
            # The launcher comes first, so that its process imports NumPy while this one does.
            launcher = Launcher()
            atexit.register(lambda: launcher.close() if os.getpid() == pid else None)
            _sessions[pid] = Session(launcher)
        return _sessions[pid]


def _named(method: str | Path | Spec | None) -> str | Spec | None:
    if not isinstance(method, str | Path | None) and not hasattr(method, "requirements"):
        raise UsageError(f"the method must be an id, a spec file or a Spec, not {method!r}")
    return str(method) if isinstance(method, Path) else method


def _ids(given: Names | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _options(
    accept: Names,
    reject: Names,
    require: Names,
    level: Level,
    profile: Literal["standard", "thorough"],
    seed: int,
    timeout: float | None,
) -> Options:
    if level not in LEVELS:
        raise unknown_name("level", str(level), LEVELS)
    if profile not in ("standard", "thorough"):
        raise unknown_name("profile", str(profile), ("standard", "thorough"))
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
        raise UsageError(f"the seed must be a whole number from 0, not {seed!r}")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < float(timeout) <= 1e6):
        raise UsageError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return Options(
        level=level,
        seed=int(seed),
        accept=_ids(accept),
        reject=_ids(reject),
        require=_ids(require),
        profile=profile,
        seconds=timeout,
    )
