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

from conformance.child.adapt.adapter import helpers
from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.adapter.writing import adapter_source
from conformance.child.adapt.probes.samples import VALUES, Sample, in_the_plane
from conformance.child.adapt.probes.values import Failed, as_numbers
from conformance.child.adapt.reading import names_in
from conformance.interface import Observation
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


class Prober:
    """The candidate, and the time that is left for trying it."""

    def __init__(self, original: Any, may_run: bool = True) -> None:
        self.original = original
        self._spent = 0.0 if may_run else math.inf
        self._deadline = self._last_seen = 0.0
        # Set for a candidate that is written for the plane.
        self.is_planar = False
        self._has_declined = False

    @property
    def is_unwritten(self) -> bool:
        """Whether it has raised NotImplementedError, and not because it wants a DataFrame.

        No other layout of the data will help then, and trying one may import pandas.
        """
        return self._has_declined and not names_in(self.original) & {"DataFrame", "Series"}

    def fit(self, plan: Plan, sample: Sample, seed: int = 0, **params: Any) -> Fit:
        """Fit, or call, the adapter. Required parameters that are not given get a usual value."""
        made: list[Any] = []
        sample = in_the_plane(sample) if self.is_planar else sample

        def remembering(*inputs: Any, **keywords: Any) -> Any:
            subject = adapted(adapter_source(plan, as_class=True), self.original)
            made.append(subject(*inputs, **keywords))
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
            answer = self._failed(answer.failure) if answer.failure else made[0]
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
            return self._failed(describe(error))

    def _failed(self, raised: Raised) -> Failed:
        self._has_declined |= raised.kind == NotImplementedError.__name__
        if raised.kind == TooSlow.__name__:
            return Failed("it did not return on a tiny problem", is_slow=True)
        where = f" ({raised.where})" if raised.where else ""
        return Failed(f"it raised {raised.kind}{where}: {raised.message}")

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
    """A trial on a sample. `returned` is the fitted adapter, a function's result, or Failed."""

    prober: Prober
    plan: Plan
    sample: Sample
    params: dict[str, Any]
    returned: Any

    @property
    def has_failed(self) -> bool:
        return isinstance(self.returned, Failed)

    @property
    def X(self) -> Any:
        return self.sample.data["X"]

    def again(self, sample: Sample) -> Fit:
        """Return the same trial on another sample."""
        return self.prober.fit(self.plan, sample, **self.params)

    def model_and_result(self) -> tuple[Any, Any]:
        """Return what the constructor gave and what the fitting call gave. Either may be None."""
        return vars(self.returned).get("model"), vars(self.returned).get("result")

    def note_classes(self) -> None:
        """Keep what the finished adapter keeps of the labels, as its readers look that up."""
        vars(self.returned).update(classes_=np.arange(2), recoded=True)

    def value(self, template: str, X_new: Any = None) -> Any:
        """Return the value of a reader, or Failed."""
        rows = self.sample.data["X_new"] if X_new is None else X_new
        names = {**helpers.ALL, "np": np, "self": self.returned, "original": self.prober.original}

        def evaluate() -> Any:
            source = self.plan.filled(template, "query")
            if "pd." in source:
                names["pd"] = __import__("pandas")
            return eval(source, names | {"X_new": rows.copy()})

        return self.prober.attempt(evaluate)

    def lengths(self) -> dict[str, int]:
        """Return the lengths of the axes that observations' shapes name."""
        n, d = self.X.shape
        k = self.params.get("n_clusters", self.params.get("n_components", 2))
        return {"n": n, "d": d, "q": len(self.sample.data["X_new"]), "k": k, "c": 2}

    def shape_of(self, observation: Observation, is_query: bool) -> list[int]:
        """Return the shape that it has here, with -1 for a length that is not known."""
        letters = observation.shape or ""
        letters = letters.replace("n", "q") if is_query else letters
        return [self.lengths().get(axis, -1) for axis in letters]

    def numbers(self, template: str, X_new: Any = None) -> Any:
        """Return the value of a reader as an array of floats, or None."""
        return as_numbers(self.value(template, X_new))


def adapted(source: str, original: Any) -> Any:
    """Return what the adapter with this source makes of the candidate."""
    names: dict[str, Any] = {}
    exec(compile(source, ADAPTER_FILE, "exec"), names)
    return names["adapt"](original)


class _Silence(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)
