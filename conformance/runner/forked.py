"""The parent's hold on a process that the template has forked."""

import json
import os
import select
import socket
from contextlib import suppress
from typing import Any

from conformance.child import scratch

MAX_REPORT = 8192


class ForkedProcess:
    """The template reports over a lifeline, and ends the process when the lifeline is cut."""

    def __init__(self, control: socket.socket, place: dict[str, Any]) -> None:
        self.pid: int | None = None
        self.scratch: str | None = None
        self._status: int | None = None
        self.channel, their_channel = socket.socketpair()
        self._lifeline, their_lifeline = socket.socketpair(type=socket.SOCK_SEQPACKET)
        reading, writing = os.pipe()
        self.output = open(reading, "rb", buffering=0)  # noqa: SIM115
        theirs = [their_channel.detach(), writing, their_lifeline.detach()]
        # If the template has died, the worker finds its channel closed and says so.
        with suppress(ConnectionError):
            socket.send_fds(control, [json.dumps(place).encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)

    def started(self) -> bool:
        """Return whether the process exists yet. The template may still be importing."""
        if self.pid is None:
            waiting = select.poll()
            waiting.register(self._lifeline, select.POLLIN)
            if waiting.poll(0):
                self._read_report()
        return self.pid is not None

    def end(self) -> int | None:
        """Kill the process group, remove the scratch folder and return the exit status."""
        with self._lifeline, suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)
            while self._read_report():
                pass
        if self._status is None and self.scratch is not None:
            scratch.remove(self.scratch)
        return self._status

    def _read_report(self) -> bool:
        try:
            report = json.loads(self._lifeline.recv(MAX_REPORT) or b"{}")
        except ConnectionError:
            return False
        self.pid = report.get("pid", self.pid)
        self.scratch = report.get("scratch", self.scratch)
        self._status = report.get("status", self._status)
        return bool(report)
