"""Runs a function of one argument in a worker, for the tests of workers and of loading."""

import json
from textwrap import dedent

from conformance.interface import Interface, Observation
from conformance.messages import Job, Load, Loaded, Run, Source

FUNCTION = Interface("function", ("x",), {"result": Observation("result", holds="plain")})
SECONDS = 30


def notebook(*cells):
    """Return the text of a notebook with these code cells."""
    made = [{"cell_type": "code", "source": dedent(cell).splitlines(True)} for cell in cells]
    return json.dumps({"cells": made, "nbformat": 4})


def submission(files, target=None, **more):
    """Return the Source of these files, or of this one script. The target is `f` in the first."""
    files = {"hw.py": files} if isinstance(files, str) else files
    content = {k: v if isinstance(v, bytes) else dedent(v).encode() for k, v in files.items()}
    return Source(target or f"{next(iter(files))}:f", files=content, **more)


def load(worker, source):
    worker.send(Load(source, FUNCTION), SECONDS)
    return worker.receive(SECONDS)


def ask(worker, x, seconds=SECONDS):
    worker.send(Run([Job({"x": x}, {}, 0)]), SECONDS)
    return worker.receive(seconds)


def call(launcher, source, x=1):
    """Return the reply to Load, and the Answer if it loaded."""
    worker = launcher.start()
    try:
        loaded = load(worker, source)
        return loaded, ask(worker, x) if isinstance(loaded, Loaded) else None
    finally:
        worker.close()


def result(launcher, source, x=1):
    """Return f(x), which must load and run."""
    loaded, answer = call(launcher, source, x)
    assert answer is not None, loaded
    assert answer.failure is None, (answer.failure, loaded.notes)
    return answer.values["result"]
