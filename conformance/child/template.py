"""The process that imports the libraries once and forks a worker on each request.

It never sees a submission, a seed or an answer. It outlives the parent just long enough to end
the workers and remove their folders.
"""

import gc
import importlib
import json
import os
import selectors
import signal
import socket
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from conformance.child import lifetime, scratch
lazy from conformance.child.confine import Confinement
lazy from conformance.child.rehearsal import rehearse
lazy from conformance.child.serve import serve

MAX_REQUEST = 2**17


class Fork(NamedTuple):
    """A living worker, and the socket whose closing ends it."""

    pid: int
    scratch: str
    lifeline: socket.socket


def main(settings: dict[str, Any]) -> NoReturn:
    """Serve requests for workers until the parent closes the control socket or dies."""
    gc.disable()
    control = socket.socket(fileno=settings["control"])
    for name in ("numpy.random", "conformance.child.serve"):
        importlib.import_module(name)
    # Only a class has workers enough to repay this.
    if settings["confined"]:
        rehearse()
    if not (message := control.recv(MAX_REQUEST)):
        os._exit(0)
    instructions, confinement = json.loads(message), None
    if instructions["confined"]:
        confinement = _try_guards(control, [Path(secret) for secret in instructions["secrets"]])
    for name in instructions["preload"]:
        with suppress(Exception):
            importlib.import_module(name)
    # Otherwise each worker's first collection would copy every page that it shares with us.
    gc.freeze()
    gc.enable()
    Template(control, instructions["limits"], confinement).serve()


def _try_guards(control: socket.socket, secrets: list[Path]) -> Confinement:
    """Confine a throwaway process, which tells the parent whether that worked."""
    try:
        confinement = Confinement()
    except Exception as error:
        _report(control, error=str(error))
        os._exit(1)
    folder = scratch.create()
    if (pid := os.fork()) == 0:
        try:
            secrets += confinement.other_secrets()
            confinement.apply(folder)
            confinement.verify(secrets)
            _report(control, guards=confinement.guards)
        except Exception as error:
            _report(control, error=str(error))
            os._exit(1)
        os._exit(0)
    _, status = os.waitpid(pid, 0)
    scratch.remove(folder)
    if status != 0:
        os._exit(1)
    return confinement


class Template:
    """The living workers, and the socket on which more are asked for."""

    def __init__(
        self, control: socket.socket, limits: dict[str, int], confinement: Confinement | None
    ) -> None:
        self._control = control
        self._limits = limits
        self._confinement = confinement
        self._forks: dict[int, Fork] = {}
        self._selector = selectors.PollSelector()
        self._selector.register(control, selectors.EVENT_READ)

    def serve(self) -> NoReturn:
        """Fork and end workers, and end all that are left when the parent goes."""
        lifetime.adopt_orphans()
        signal.signal(signal.SIGTERM, lambda *_: self._control.shutdown(socket.SHUT_RD))
        try:
            while self._serve_ready():
                pass
        except Exception:
            traceback.print_exc()
        finally:
            for fork in list(self._forks.values()):
                self._end(fork)
            os._exit(0)

    def _serve_ready(self) -> bool:
        for key, _ in self._selector.select():
            if fork := key.data:
                _report(fork.lifeline, status=self._end(fork))
                self._selector.unregister(fork.lifeline)
                fork.lifeline.close()
                continue
            request, descriptors, _, _ = socket.recv_fds(self._control, MAX_REQUEST, 3)
            if not request:
                return False
            self._fork(json.loads(request), *descriptors)
        return True

    def _fork(self, place: dict[str, Any], channel: int, output: int, lifeline: int) -> None:
        folder = scratch.create()
        if (pid := os.fork()) == 0:
            try:
                self._work(place, channel, output, folder)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        os.close(channel)
        os.close(output)
        fork = self._forks[pid] = Fork(pid, folder, socket.socket(fileno=lifeline))
        self._selector.register(fork.lifeline, selectors.EVENT_READ, fork)
        _report(fork.lifeline, pid=pid, scratch=folder)

    def _work(self, place: dict[str, Any], channel: int, output: int, folder: str) -> None:
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(output, 1)
        os.dup2(output, 2)
        # A low descriptor, so that it stays below the cap on open files.
        channel = os.dup2(channel, 3)
        os.set_inheritable(channel, False)
        # Some builds of Python try each number in the range, and the limit can be in the millions.
        os.closerange(channel + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        scratch.enter(folder)
        lifetime.set_limits(self._limits, confined=self._confinement is not None)
        if self._confinement is None:
            lifetime.die_with_parent()
        else:
            self._confinement.apply(folder)
        sys.path += [entry for entry in place["path"] if entry not in sys.path]
        serve(open(channel, "rb"), open(channel, "wb"), place["directory"])  # noqa: SIM115

    def _end(self, fork: Fork) -> int:
        del self._forks[fork.pid]
        status = lifetime.kill(fork.pid)
        lifetime.kill_orphans(self._forks)
        scratch.remove(fork.scratch)
        return status


def _report(to: socket.socket, **facts: object) -> None:
    with suppress(OSError):
        to.send(json.dumps(facts).encode())
