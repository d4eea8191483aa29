"""Time as a candidate spends it: computing or asleep, but not waiting for a core or a disk."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

TICK = 0.05
# However busy the machine, a worker gets no more than this multiple of its time, plus a minute.
PATIENCE = 50


class Clock:
    """Samples a process at each tick. The first sample is only a starting point."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._spent = 0.0
        self._waited = 0.0
        self._cpu: float | None = None
        self._sampled = time.monotonic()

    def due(self) -> bool:
        """Return whether a tick has passed since the last sample."""
        return time.monotonic() - self._sampled >= TICK

    def run_out(self, pid: int, held_up: bool) -> bool:
        """Take a sample. `held_up` says that the process may be asleep on a full pipe of ours."""
        now = time.monotonic()
        # A long gap means that this process was not running, which is no fault of the other.
        elapsed, self._sampled = min(now - self._sampled, 4 * TICK), now
        self._waited += elapsed
        if sys.platform != "linux":
            return self._waited > self.seconds
        cpu, asleep = _sample(pid)
        if self._cpu is not None:
            self._spent += max(cpu - self._cpu, elapsed if asleep and not held_up else 0)
        self._cpu = cpu
        return self._spent > self.seconds or self._waited > PATIENCE * self.seconds + 60


def _sample(pid: int) -> tuple[float, bool]:
    """Return the CPU seconds of a process and its descendants, and whether all are asleep."""
    ticks, asleep, pending = 0, True, [pid]
    while pending:
        process = Path(f"/proc/{pending.pop()}")
        # Threads and processes come and go while they are being read.
        with suppress(OSError):
            ticks += sum(map(int, _status(process)[11:15]))
            for thread in (process / "task").iterdir():
                with suppress(OSError):
                    asleep &= _status(thread)[0] not in (b"R", b"D")
                    pending += map(int, (thread / "children").read_bytes().split())
    return ticks / os.sysconf("SC_CLK_TCK"), asleep


def _status(folder: Path) -> list[bytes]:
    """Return the fields of proc_pid_stat(5) from the state onwards."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].split()
