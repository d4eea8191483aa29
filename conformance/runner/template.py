"""The parent's hold on a template: a process that has imported the libraries, and forks workers."""

import json
import socket
import subprocess
from contextlib import suppress
from typing import Any

from conformance.runner import boot

MAX_REPORT = 2**16


class TemplateProcess:
    """It starts importing at once, and does nothing else until it is instructed."""

    def __init__(self, confined: bool) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # Whether it may have folders or workers to clear away.
        self.has_worked = False
        with theirs:
            self._process = subprocess.Popen(
                boot.command(
                    "conformance.child.template", control=theirs.fileno(), confined=confined
                ),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=boot.environment(confined),
                pass_fds=[theirs.fileno()],
                # Outside our process group, it survives Ctrl-C or a kill and can clean up.
                start_new_session=True,
            )

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def instruct(self, instructions: dict[str, Any]) -> None:
        """Send the limits, the modules to preload and the secrets to keep."""
        with suppress(ConnectionError):
            self.control.send(json.dumps(instructions).encode())

    def await_guards(self) -> dict[str, Any]:
        """Return a confined template's report: the `guards` that work, or else an `error`."""
        self.has_worked = True
        with suppress(ConnectionError):
            if report := self.control.recv(MAX_REPORT):
                return dict(json.loads(report))
        return {"error": "the process that tries them died"}

    def close(self) -> None:
        """End it and every worker, and remove their scratch folders."""
        # A shutdown is seen even if a fork of this process holds a copy of the socket.
        with suppress(OSError):
            self.control.shutdown(socket.SHUT_RDWR)
        self.control.close()
        if not self.has_worked:
            self._process.kill()
        self._process.wait()
