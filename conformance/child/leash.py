"""Cuts short a top-level statement that the candidate may not even need."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# CPU seconds for a statement that merely might matter, and for one that changes a needed global.
DOUBTFUL_SECONDS = 2.0
CHANGING_SECONDS = 10.0
# For code that sleeps. It is long, as a busy machine also makes code take its time.
WALL_MULTIPLE = 3
TICK = 0.1


class CutShort(BaseException):
    """Not an Exception, so that the statement's own handlers let it through."""


class Leash:
    """The time left to the statement that is running. Each one that overruns halves it."""

    def __init__(self) -> None:
        self._share = 1.0
        # A statement may import a sibling, whose own statements are then on top.
        self._deadlines: list[tuple[float, float] | None] = []

    @contextmanager
    def holding(self, seconds: float | None) -> Iterator[None]:
        """Run a block, raising CutShort in it if it has a limit and passes it."""
        timed = seconds is not None and not any(self._deadlines) and _has_alarm()
        allowed = (seconds or 0) * self._share
        cpu, wall = time.process_time() + allowed, time.monotonic() + WALL_MULTIPLE * allowed
        self._deadlines.append((cpu, wall) if seconds else None)
        if timed:
            handler = signal.signal(signal.SIGALRM, self._on_tick)
            signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
            hard_exit, os._exit = os._exit, sys.exit  # type: ignore[assignment]
        try:
            yield
        except CutShort:
            self._share = max(self._share / 2, 0.1)
            raise
        finally:
            self._deadlines.pop()
            if timed:
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.signal(signal.SIGALRM, handler)
                os._exit = hard_exit

    def _on_tick(self, number: int, frame: FrameType | None) -> None:
        deadline = self._deadlines[-1] if self._deadlines else None
        if deadline is None or (
            time.process_time() < deadline[0] and time.monotonic() < deadline[1]
        ):
            return
        files = [one.f_code.co_filename for one, _ in traceback.walk_stack(frame)]
        # A library that is interrupted half-way through its import stays broken.
        if files[0] != __file__ and "<frozen importlib._bootstrap>" not in files:
            raise CutShort("it was taking too long and was stopped")


def _has_alarm() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
