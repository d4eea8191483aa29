"""One candidate's process as the parent sees it: messages in, messages out, and limits."""

import os
import selectors
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Literal, NoReturn, Protocol

from conformance import wire
from conformance.child.frames import HEADER, MAX_REPLY, announced_length, framed
from conformance.child.scratch import is_larger
from conformance.messages import Answer, Load, Reply, Request
from conformance.runner.clock import TICK, Clock
from conformance.runner.limits import MB, Limits

TAIL = 8192
CHUNK = 2**18
NEARLY_FULL_PIPE = 2**15
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class WorkerLost(Exception):
    """The process ran out of time or died. The message is a sentence for the user."""

    def __init__(self, kind: Literal["timeout", "died"], message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


class Process(Protocol):
    """A running child, forked or fresh."""

    pid: int | None
    scratch: str | None
    channel: socket.socket

    @property
    def output(self) -> IO[bytes]: ...

    def started(self) -> bool: ...

    def end(self) -> int | None: ...


class Worker:
    """A process that takes a Load and then any number of Runs. One thread uses it at a time."""

    def __init__(self, process: Process, limits: Limits) -> None:
        # What it noted on its first Load, when it had seen no case.
        self.first_notes: tuple[str, ...] = ()
        self._loads = 0
        self._process = process
        self._limits = limits
        self._incoming = bytearray()
        self._outgoing = memoryview(b"")
        self._tail = b""
        self.is_closed = False
        self._measured = time.monotonic()
        self._status: int | None = None
        process.channel.setblocking(False)
        self._selector = Selector()
        self._selector.register(process.channel, selectors.EVENT_READ)
        self._selector.register(process.output, selectors.EVENT_READ)

    @property
    def is_reused(self) -> bool:
        """Whether it has been sent more than one candidate."""
        return self._loads > 1

    def send(self, request: Request, seconds: float) -> None:
        """Send a request. Raise WorkerLost if the process does not take it in time."""
        self._loads += isinstance(request, Load)
        self._outgoing = memoryview(framed(wire.encode(request)))
        self._wait_until(lambda: not self._outgoing, seconds)

    def receive(self, seconds: float) -> Reply:
        """Return the next reply, or close the worker and raise WorkerLost."""
        self._wait_until(self._has_reply, seconds)
        end = HEADER + announced_length(self._incoming)
        payload = self._incoming[HEADER:end]
        del self._incoming[:end]
        try:
            reply: Reply = wire.decode(payload, Reply)
        except wire.MalformedMessage:
            self._lose("died", "the process sent a malformed reply")
        if not isinstance(reply, Answer) and not self.is_reused:
            self.first_notes = reply.notes
        return reply

    def output(self) -> str:
        """Return the end of what the process has printed."""
        return self._tail.decode(errors="replace")

    def close(self) -> None:
        """Kill the process and all that it started, and remove its scratch folder."""
        if self.is_closed:
            return
        self.is_closed = True
        self._status = self._process.end()
        if any(key.fileobj is self._process.output for key, _ in self._selector.select(0)):
            self._read_output()
        self._selector.close()
        self._process.channel.close()
        self._process.output.close()

    def _has_reply(self) -> bool:
        if len(self._incoming) < HEADER:
            return False
        length = announced_length(self._incoming)
        if length > MAX_REPLY:
            self._lose("died", "the process sent a malformed reply")
        return len(self._incoming) >= HEADER + length

    def _wait_until(self, done: Callable[[], bool], seconds: float) -> None:
        if self.is_closed:
            raise WorkerLost("died", "the process has already ended")
        clock, printed, held_up = Clock(seconds), 0, False
        while not done():
            if self._outgoing:
                self._write()
                continue_writing = selectors.EVENT_WRITE if self._outgoing else 0
                self._selector.modify(
                    self._process.channel, selectors.EVENT_READ | continue_writing
                )
                if done():
                    return
            for key, events in self._selector.select(TICK):
                if key.fileobj is self._process.output:
                    count = self._read_output()
                    printed += count
                    held_up |= count >= NEARLY_FULL_PIPE
                elif events & selectors.EVENT_READ:
                    self._read_channel()
            if not self._process.started():
                continue
            self._enforce_space()
            if clock.due() and not done():
                self._enforce_time(clock, printed, held_up)
                held_up = False

    def _enforce_space(self) -> None:
        if time.monotonic() - self._measured < TICK:
            return
        pid, scratch, limit = self._process.pid, self._process.scratch, self._limits.scratch_mb
        assert pid is not None and scratch is not None
        if is_larger(scratch, pid, limit * MB):
            self._lose("died", f"the process filled its {limit} MB of scratch space")
        self._measured = time.monotonic()

    def _enforce_time(self, clock: Clock, printed: int, held_up: bool) -> None:
        pid, limits = self._process.pid, self._limits
        assert pid is not None
        if clock.run_out(pid, held_up):
            message = f"no answer came within {clock.seconds:.3g} s"
            if printed > limits.output_mb * MB:
                message += f": it kept printing ({printed // MB} MB of output)"
            self._lose("timeout", message)

    def _write(self) -> None:
        try:
            self._outgoing = self._outgoing[self._process.channel.send(self._outgoing) :]
        except BlockingIOError:
            pass
        except OSError:
            # The process is gone. The next receive says how, after any replies that it left.
            self._outgoing = memoryview(b"")

    def _read_channel(self) -> None:
        chunk = b""
        with suppress(ConnectionError):
            chunk = self._process.channel.recv(CHUNK)
        self._incoming += chunk
        if len(self._incoming) > 2 * MAX_REPLY:
            self._lose("died", "the process sent more than was asked for")
        if not chunk:
            self.close()
            self._lose("died", _how_it_ended(self._status))

    def _read_output(self) -> int:
        chunk = self._process.output.read(CHUNK)
        if not chunk:
            self._selector.unregister(self._process.output)
        self._tail = (self._tail + chunk)[-TAIL:]
        return len(chunk)

    def _lose(self, kind: Literal["timeout", "died"], message: str) -> NoReturn:
        self.close()
        raise WorkerLost(kind, message)


class Supplier(Protocol):
    """Where a candidate gets its workers, and returns one that is still fit for use."""

    def start(self) -> Worker: ...

    def give_back(self, worker: Worker) -> None: ...


def _how_it_ended(status: int | None) -> str:
    if status is None:
        return "the process was lost, as its launcher has ended"
    if status >= 0 or os.name == "nt":
        return f"the process exited with status {status} before it answered"
    name = {member.value: member.name for member in signal.Signals}.get(
        -status, f"signal {-status}"
    )
    cause = {
        "SIGKILL": "it may have run out of memory",
        "SIGSEGV": "a crash in compiled code, or recursion that went too deep",
    }.get(name, signal.strsignal(-status))
    return f"the process was ended by {name} ({cause})"
