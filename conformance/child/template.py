"""The process that imports the libraries once and forks a worker on each request.

It never sees a submission, a seed or an answer. It outlives the parent just long enough to end
the workers and remove their folders.
"""

import ctypes
import gc
import importlib
import json
import os
import resource
import selectors
import signal
import socket
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

MB = 2**20
MAX_REQUEST = 2**17
PR_SET_PDEATHSIG = 1

_libc = ctypes.CDLL(None)


@dataclass
class Fork:
    """A living worker, and the socket whose closing ends it."""

    pid: int
    scratch: str
    lifeline: socket.socket


def main(settings: dict[str, Any]) -> NoReturn:
    """Serve requests for workers until the parent closes the control socket or dies."""
    gc.disable()
    for name in ("numpy.random", "conformance.child.serve"):
        importlib.import_module(name)
    for name in settings["preload"]:
        with suppress(ImportError):
            importlib.import_module(name)
    # Otherwise each worker's first collection would copy every page that it shares with us.
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    control = socket.socket(fileno=settings["control"])
    selector = selectors.PollSelector()
    selector.register(control, selectors.EVENT_READ)
    try:
        while _serve_ready(selector, control, settings):
            pass
    except Exception:
        traceback.print_exc()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for key in selector.get_map().values():
            if key.data is not None:
                _end(key.data)
        os._exit(0)


def _serve_ready(
    selector: selectors.BaseSelector, control: socket.socket, settings: dict[str, Any]
) -> bool:
    for key, _ in selector.select():
        if key.data is not None:
            selector.unregister(key.fileobj)
            _end(key.data)
            continue
        request, descriptors, _, _ = socket.recv_fds(control, MAX_REQUEST, 3)
        if not request:
            return False
        fork = _fork(json.loads(request), descriptors, settings)
        selector.register(fork.lifeline, selectors.EVENT_READ, fork)
    return True


def _fork(place: dict[str, Any], descriptors: list[int], settings: dict[str, Any]) -> Fork:
    from conformance.child import scratch

    channel, output, lifeline = descriptors
    folder = scratch.create()
    pid = os.fork()
    if pid == 0:
        try:
            _work(channel, output, folder, place, settings)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(channel)
    os.close(output)
    fork = Fork(pid, folder, socket.socket(fileno=lifeline))
    _report(fork, pid=pid, scratch=folder)
    return fork


def _work(
    channel: int, output: int, folder: str, place: dict[str, Any], settings: dict[str, Any]
) -> None:
    from conformance.child import scratch
    from conformance.child.serve import serve

    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.set_inheritable(channel, False)
    os.closerange(3, channel)
    os.closerange(channel + 1, os.sysconf("SC_OPEN_MAX"))
    scratch.enter(folder)
    _set_limits(settings["limits"])
    _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    sys.path += [entry for entry in place["path"] if entry not in sys.path]
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
        serve(requests, replies, place["directory"])


def _set_limits(limits: dict[str, int]) -> None:
    pages = Path("/proc/self/statm").read_text().split()
    memory = int(pages[5]) * resource.getpagesize() + limits["memory_mb"] * MB
    for kind, cap in (
        (resource.RLIMIT_DATA, memory),
        (resource.RLIMIT_FSIZE, limits["scratch_mb"] * MB),
        (resource.RLIMIT_CORE, 0),
    ):
        # A lower limit may be in force already.
        with suppress(ValueError):
            resource.setrlimit(kind, (cap, cap))


def _end(fork: Fork) -> None:
    from conformance.child import scratch

    # The process itself is named too, as it may not have made its group yet.
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(fork.pid, signal.SIGKILL)
    _, status = os.waitpid(fork.pid, 0)
    scratch.remove(fork.scratch)
    _report(fork, status=os.waitstatus_to_exitcode(status))
    fork.lifeline.close()


def _report(fork: Fork, **facts: object) -> None:
    with suppress(OSError):
        fork.lifeline.send(json.dumps(facts).encode())
