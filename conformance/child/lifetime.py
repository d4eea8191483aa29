"""The caps on a forked worker, and the means by which no process outlives it."""

import ctypes
import os
import resource
import signal
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

MB = 2**20
MAX_OPEN_FILES = 256
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)


def prctl(option: int, first: int, second: int = 0) -> None:
    """Call prctl(2)."""
    if _prctl(option, first, second, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), f"prctl({option}) is refused")


def set_limits(limits: dict[str, int], confined: bool) -> None:
    """Cap this process's memory, above what it has now, and the size of each file."""
    with open("/proc/self/statm", "rb", buffering=0) as file:
        pages = [int(count) for count in file.read().split()]
    # Shared mappings escape RLIMIT_DATA, but libraries such as torch reserve more addresses than
    # RLIMIT_AS would leave them.
    memory, used = (resource.RLIMIT_AS, pages[0]) if confined else (resource.RLIMIT_DATA, pages[5])
    caps = {
        memory: used * resource.getpagesize() + limits["memory_mb"] * MB,
        resource.RLIMIT_FSIZE: limits["scratch_mb"] * MB,
        resource.RLIMIT_CORE: 0,
    }
    if confined:
        caps[resource.RLIMIT_NOFILE] = MAX_OPEN_FILES
    for kind, cap in caps.items():
        # A lower limit may be in force already.
        with suppress(ValueError):
            resource.setrlimit(kind, (cap, cap))
    # When the machine runs short, the kernel is to end a candidate and not the grader.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
        file.write(b"1000")


def die_with_parent() -> None:
    """Have the kernel kill this process when its parent ends. A change of user undoes this."""
    with suppress(OSError):
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def adopt_orphans() -> None:
    """Become the parent of every descendant that loses its own."""
    with suppress(OSError):
        prctl(PR_SET_CHILD_SUBREAPER, 1)


def kill(pid: int) -> int:
    """Kill a child with its process group, and return its exit status."""
    # The child is named too, as it may not have made its group yet.
    for send in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            send(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def kill_orphans(living: Collection[int]) -> None:
    """Kill the adopted processes, except those in the session of a living worker."""
    children = Path(f"/proc/self/task/{os.getpid()}/children")
    with suppress(OSError):
        while orphans := [
            pid
            for pid in map(int, children.read_text().split())
            if pid not in living and os.getsid(pid) not in living
        ]:
            for pid in orphans:
                kill(pid)
