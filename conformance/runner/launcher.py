"""Starts workers. It imports nothing slow, so the template can warm up beside the parent."""

import os
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Self

from conformance.errors import UsageError
from conformance.runner import boot
from conformance.runner.limits import Limits
from conformance.runner.template import TemplateProcess
lazy from conformance.runner.forked import ForkedProcess
lazy from conformance.runner.fresh import FreshProcess
lazy from conformance.runner.worker import Worker

CAN_FORK = sys.platform == "linux"


@contextmanager
def head_start(confined: bool) -> Iterator[TemplateProcess | None]:
    """Start a template for a Launcher whose other settings are not known yet."""
    if not CAN_FORK:
        yield None
        return
    with closing(TemplateProcess(confined)) as template:
        yield template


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
        template: TemplateProcess | None = None,
    ) -> None:
        if confined and not CAN_FORK:
            raise _cannot_confine("the guards need Linux")
        self.guards: tuple[str, ...] = ()
        self._confined, self._limits = confined, limits
        self._instructions = {
            "confined": confined,
            "limits": asdict(limits),
            "preload": list(preload),
            "secrets": [os.path.realpath(secret) for secret in secrets],
        }
        self._lock = threading.Lock()
        self._closed = False
        self._fresh: weakref.WeakSet[Worker] = weakref.WeakSet()
        if CAN_FORK:
            self._take_on(template or TemplateProcess(confined))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> Worker:
        """Return a new worker, without waiting for it to be ready."""
        place = {"directory": os.getcwd(), "path": boot.import_path()}
        if self._confined:
            place = {"directory": "", "path": []}
        with self._lock:
            if self._closed:
                raise RuntimeError("the launcher is closed")
            if not CAN_FORK:
                return self._start_fresh()
            if self._template.has_worked and self._template.has_ended:
                self._template.close()
                self._take_on(TemplateProcess(self._confined))
            self._template.has_worked = True
            return Worker(ForkedProcess(self._template.control, place), self._limits)

    def give_back(self, worker: Worker) -> None:
        """Take back a worker whose candidate is done with it."""
        worker.close()

    def close(self) -> None:
        """End the template and every worker, and remove their scratch folders."""
        with self._lock:
            self._closed = True
            for worker in self._fresh:
                worker.close()
            if CAN_FORK:
                self._template.close()

    def _take_on(self, template: TemplateProcess) -> None:
        self._template = template
        template.instruct(self._instructions)
        if self._confined:
            report = template.await_guards()
            if "error" in report:
                template.close()
                raise _cannot_confine(report["error"])
            self.guards = tuple(report["guards"])

    def _start_fresh(self) -> Worker:
        command = partial(boot.command, "conformance.child.standalone")
        worker = Worker(FreshProcess(command, boot.environment(confined=False)), self._limits)
        self._fresh.add(worker)
        return worker


def _cannot_confine(cause: str) -> UsageError:
    return UsageError(
        f"submissions cannot be confined: {cause}; give --unconfined to run them without guards"
    )
