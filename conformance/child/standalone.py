"""A worker that is a fresh interpreter, for systems where forking is unsafe or impossible."""

import os
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

import psutil

from conformance.child import scratch
from conformance.child.descendants import kill_descendants
from conformance.child.serve import serve


def main(settings: dict[str, Any]) -> NoReturn:
    """Take requests on standard input and reply on standard output, out of the candidate's way."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    folder = settings["scratch"]
    scratch.enter(folder)

    def leave() -> NoReturn:
        # Windows does not remove a folder that is anyone's current one.
        os.chdir(os.path.dirname(folder))
        kill_descendants(os.getpid())
        scratch.remove(folder)
        os._exit(1)

    def follow_parent() -> NoReturn:
        with suppress(psutil.Error):
            psutil.Process(settings["parent"]).wait()
        leave()

    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        serve(requests, replies, settings["directory"])
    except BaseException as error:
        print(repr(error), file=sys.stderr)
    leave()
