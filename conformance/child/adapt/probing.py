"""Runs a plan on a sample, where nothing that the candidate does can stop the search."""

import io
import math
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.child.adapt import helpers
from conformance.child.adapt.plan import Plan
from conformance.child.adapt.samples import VALUES, Sample, in_the_plane
from conformance.messages import Answer, Job, Raised
from conformance.observe import describe, run_job

# Inside the harness, so that an error is put down to the candidate's own line.
ADAPTER_FILE = f"{__file__}<adapter>"
TICK = 0.05
# In CPU seconds, so that a busy machine leads to the same guesses.
SECONDS_PER_CALL = 2.5
SECONDS_IN_ALL = 10.0
# A call that gets less than IDLE of CPU time in this much wall time is waiting for something.
SECONDS_BLOCKED = 3.0
IDLE = 0.02


class TooSlow(BaseException):
    """Not an Exception, so that the candidate's own handlers let it through."""


@dataclass(frozen=True)
class Failed:
    """What stands in for the value of a call that raised or was cut short."""

    reason: str
    is_slow: bool = False


class Prober:
    """The candidate, and the time that is left for trying it."""

    def __init__(self, original: Any, may_run: bool = True) -> None:
        self.original = original
        self._spent = 0.0 if may_run else math.inf
        self._deadline = self._last_seen = 0.0
        # Set for a candidate that is written for the plane.
        self.is_planar = False

    def fit(self, plan: Plan, sample: Sample, seed: int = 0, **params: Any) -> "Fit":
        """Fit, or call, the adapter. Required parameters that are not given get a usual value."""
        made: list[Any] = []
        sample = in_the_plane(sample) if self.is_planar else sample

        def remembering(*inputs: Any, **keywords: Any) -> Any:
            made.append(adapted(plan.source(wrapped=True), self.original)(*inputs, **keywords))
            return made[0]

        given = {
            name: VALUES[name].usual
            for name, default in plan.arguments.items()
            if default is None and name in VALUES
        }
        given |= {
            name: value
            for name, value in (sample.params | params).items()
            if name in plan.arguments
        }
        job = Job(sample.data, given, seed)
        answer = self.attempt(
            lambda: run_job(remembering, replace(plan.interface, observations={}), job)
        )
        if isinstance(answer, Answer):
            answer = _failed(answer.failure) if answer.failure else made[0]
        return Fit(self, plan, sample, given, answer)

    def attempt(self, call: Callable[[], Any]) -> Any:
        """Return what the call returns, or Failed. What it prints is dropped."""
        if self._spent > SECONDS_IN_ALL:
            return Failed("trying it took too long", is_slow=True)
        silence = _Silence()
        try:
            with (
                self._timed(),
                redirect_stdout(silence),
                redirect_stderr(silence),
                np.errstate(all="ignore"),
                warnings.catch_warnings(action="ignore"),
            ):
                return call()
        except BaseException as error:
            return _failed(describe(error))

    @contextmanager
    def _timed(self) -> Iterator[None]:
        if (
            not hasattr(signal, "setitimer")
            or threading.current_thread() is not threading.main_thread()
        ):
            yield
            return
        self._deadline = self._spent + SECONDS_PER_CALL
        self._last_seen = time.process_time()
        on_tick = signal.signal(signal.SIGPROF, self._on_tick)
        on_alarm = signal.signal(signal.SIGALRM, self._on_alarm)
        signal.setitimer(signal.ITIMER_PROF, TICK, TICK)
        signal.setitimer(signal.ITIMER_REAL, SECONDS_BLOCKED, SECONDS_BLOCKED)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGPROF, on_tick)
            signal.signal(signal.SIGALRM, on_alarm)

    def _on_tick(self, number: int, frame: FrameType | None) -> None:
        self._charge(TICK, frame)

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        before, self._last_seen = self._last_seen, time.process_time()
        if self._last_seen - before < IDLE:
            self._charge(math.inf, frame)

    def _charge(self, seconds: float, frame: FrameType | None) -> None:
        files = [one.f_code.co_filename for one, _ in traceback.walk_stack(frame)]
        # A library that is interrupted half-way through its import stays broken.
        if "<frozen importlib._bootstrap>" not in files:
            self._spent += seconds
            if self._spent > self._deadline and files[0] != __file__:
                raise TooSlow


@dataclass(frozen=True)
class Fit:
    """An adapter fitted to a sample. For a function, `outcome` is what it returned."""

    prober: Prober
    plan: Plan
    sample: Sample
    params: dict[str, Any]
    outcome: Any

    def value(self, template: str, X_new: Any = None) -> Any:
        """Return the value of a reader, or Failed."""
        rows = self.sample.data["X_new"] if X_new is None else X_new
        names = {**helpers.ALL, "np": np, "self": self.outcome, "original": self.prober.original}

        def evaluate() -> Any:
            source = self.plan.filled(template, "query")
            if "pd." in source:
                names["pd"] = __import__("pandas")
            return eval(source, names | {"X_new": rows.copy()})

        return self.prober.attempt(evaluate)

    def lengths(self) -> dict[str, int]:
        """Return the lengths of the axes that observations' shapes name."""
        n, d = self.sample.data["X"].shape
        k = self.params.get("n_clusters", self.params.get("n_components", 2))
        return {"n": n, "d": d, "q": len(self.sample.data["X_new"]), "k": k, "c": 2}

    def numbers(self, template: str, X_new: Any = None) -> Any:
        """Return the value of a reader as an array of floats, or None."""
        return as_numbers(self.value(template, X_new))


def as_numbers(value: Any) -> Any:
    """Return the value as an array of floats, or None if it is none."""
    if value is None or isinstance(value, Failed | str | dict):
        return None
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
        if array.dtype.kind in "US" or (array.dtype == object and None in array.ravel().tolist()):
            return None
        return np.real(array).astype(float)
    except Exception:
        return None


def adapted(source: str, original: Any) -> Any:
    """Return what the adapter with this source makes of the candidate."""
    names: dict[str, Any] = {}
    exec(compile(source, ADAPTER_FILE, "exec"), names)
    return names["adapt"](original)


def _failed(raised: Raised) -> Failed:
    if raised.kind == TooSlow.__name__:
        return Failed("it did not return on a tiny problem", is_slow=True)
    where = f" ({raised.where})" if raised.where else ""
    return Failed(f"it raised {raised.kind}{where}: {raised.message}")


class _Silence(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
