"""Runs a command as a user would, and measures it."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

CONFORMANCE = str(Path(sys.executable).with_name("conformance"))


def wall(command, repeats=3, allowed=(0,), **environment):
    """Return the median wall time of the whole process. Any other exit status is an error."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        times.append(time.perf_counter() - started)
        if done.returncode not in allowed:
            raise RuntimeError(
                f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
            )
    return statistics.median(times)
