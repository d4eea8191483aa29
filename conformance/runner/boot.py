"""The command and the environment of a clean interpreter that is to run candidates."""

import json
import os
import sys
from typing import Any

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


def command(module: str, **settings: Any) -> list[str]:
    """Return the command that calls the module's `main` with these settings."""
    settings |= {"main": module, "path": import_path()}
    return [sys.executable, "-P", "-c", BOOT, json.dumps(settings)]


def environment(confined: bool) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if k in INHERITED or not confined}
    return inherited | FIXED_ENVIRONMENT


def import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path]
