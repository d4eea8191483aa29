"""Starts workers. It imports nothing slow, so the template can warm up beside the parent."""

import json
import os
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from conformance.errors import UsageError
from conformance.runner.limits import Limits

if TYPE_CHECKING:
    from conformance.runner.worker import Worker

CAN_FORK = sys.platform == "linux"

FIXED_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "2",
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# All that a confined worker inherits: what Python needs in order to start.
INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "TMPDIR")

# Our own packages are imported before the user's folders, which may hold a reference.py, are on
# the path. The path is needed first only where they are not installed.
BOOT = """
import importlib.util, json, sys
settings = json.loads(sys.argv.pop())
for name in filter(importlib.util.find_spec, ("conformance", "reference")):
    importlib.import_module(name)
sys.path += [entry for entry in settings["path"] if entry not in sys.path]
importlib.import_module("reference")
importlib.import_module(settings["main"]).main(settings)
"""


class Launcher:
    """One template process that has imported the libraries, and is forked for each worker.

    The template is a clean interpreter, so no worker inherits answers from this process.
    """

    def __init__(
        self,
        *,
        confined: bool = False,
        limits: Limits = Limits(),  # noqa: B008
        preload: Sequence[str] = (),
        secrets: Sequence[Path] = (),
    ) -> None:
        self.guards: tuple[str, ...] = ()
        self._limits = limits
        self._settings: dict[str, Any] = {
            "path": _import_path(),
            "limits": asdict(limits),
            "preload": list(preload),
            "confined": confined,
            "secrets": [os.path.realpath(secret) for secret in secrets],
        }
        if confined and not CAN_FORK:
            raise _cannot_confine("the guards need Linux")
        inherited = {k: v for k, v in os.environ.items() if k in INHERITED or not confined}
        self._environment = inherited | FIXED_ENVIRONMENT
        self._lock = threading.Lock()
        self._closed = False
        self._used = False
        self._fresh: weakref.WeakSet[Worker] = weakref.WeakSet()
        if CAN_FORK:
            self._start_template()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> "Worker":
        """Return a new worker, without waiting for it to be ready."""
        from conformance.runner.forked import ForkedProcess
        from conformance.runner.worker import Worker

        place = {"directory": os.getcwd(), "path": _import_path()}
        if self._settings["confined"]:
            place = {"directory": "", "path": []}
        with self._lock:
            if self._closed:
                raise RuntimeError("the launcher is closed")
            if not CAN_FORK:
                return self._start_fresh()
            if self._used and self._template.poll() is not None:
                self._control.close()
                self._start_template()
            self._used = True
            return Worker(ForkedProcess(self._control, place), self._limits)

    def close(self) -> None:
        """End the template and every worker, and remove their scratch folders."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            for worker in self._fresh:
                worker.close()
            if not CAN_FORK:
                return
            # A shutdown is seen even if a fork of this process holds a copy of the socket.
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._control.close()
            # It may still be importing. A confined one may be removing its trial folder.
            if not self._used and not self._settings["confined"]:
                self._template.kill()
            self._template.wait()

    def _start_template(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._template = subprocess.Popen(
                self._command("conformance.child.template", control=theirs.fileno()),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env=self._environment,
                pass_fds=[theirs.fileno()],
                # Outside our process group, it survives Ctrl-C or a kill and can clean up.
                start_new_session=True,
            )
        if self._settings["confined"]:
            report = json.loads(self._control.recv(2**16) or "{}")
            if "guards" not in report:
                self._control.close()
                self._template.wait()
                raise _cannot_confine(report.get("error", "the process that tries them died"))
            self.guards = tuple(report["guards"])

    def _start_fresh(self) -> "Worker":
        from conformance.runner.fresh import FreshProcess
        from conformance.runner.worker import Worker

        self._settings["path"] = _import_path()
        command = partial(self._command, "conformance.child.standalone")
        worker = Worker(FreshProcess(command, self._environment), self._limits)
        self._fresh.add(worker)
        return worker

    def _command(self, main: str, **more: Any) -> list[str]:
        return [
            sys.executable,
            "-P",
            "-c",
            BOOT,
            json.dumps(self._settings | more | {"main": main}),
        ]


def _cannot_confine(cause: str) -> UsageError:
    return UsageError(
        f"submissions cannot be confined: {cause}; give --unconfined to run them without guards"
    )


def _import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path]
