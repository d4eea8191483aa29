"""The parent's hold on a worker that is a fresh interpreter."""

import os
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from conformance.child import scratch
from conformance.child.descendants import kill_descendants

CHUNK = 2**16
# How long a process that has closed its channel may take to report its own exit status.
GRACE_SECONDS = 2


class FreshProcess:
    """Threads carry its pipes to sockets, which are all that Windows can wait on."""

    def __init__(self, command: Callable[..., list[str]], environment: dict[str, str]) -> None:
        self.scratch: str | None = scratch.create()
        pipe = subprocess.PIPE
        self._child: Any = subprocess.Popen(
            command(scratch=self.scratch, parent=os.getpid(), directory=os.getcwd()),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            env=environment,
            start_new_session=True,
        )
        self.pid: int | None = self._child.pid
        self.channel, their_channel = socket.socketpair()
        our_output, their_output = socket.socketpair()
        with our_output:
            self.output: IO[bytes] = our_output.makefile("rb", buffering=0)  # type: ignore[assignment]
        self._hung_up = threading.Event()
        for carry, ends in (
            (_to_pipe, (their_channel.dup(), self._child.stdin)),
            (_to_socket, (self._child.stdout, their_channel, self._hung_up)),
            (_to_socket, (self._child.stderr, their_output, threading.Event())),
        ):
            threading.Thread(target=carry, args=ends, daemon=True).start()

    def started(self) -> bool:
        """Return True: the process exists from the beginning."""
        return True

    def end(self) -> int | None:
        """Kill the process and its descendants, remove its folder and return the exit status."""
        if self._child.returncode is None:
            kill_descendants(self._child.pid)
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(GRACE_SECONDS if self._hung_up.is_set() else 0)
        self._child.kill()
        status: int = self._child.wait()
        scratch.remove(str(self.scratch))
        return status


def _to_pipe(source: socket.socket, pipe: IO[bytes]) -> None:
    with suppress(OSError), source, pipe:
        while chunk := source.recv(CHUNK):
            while chunk:
                chunk = chunk[pipe.write(chunk) :]


def _to_socket(pipe: IO[bytes], sink: socket.socket, hung_up: threading.Event) -> None:
    with suppress(OSError), sink, pipe:
        while chunk := pipe.read(CHUNK):
            sink.sendall(chunk)
        hung_up.set()
        sink.shutdown(socket.SHUT_WR)
