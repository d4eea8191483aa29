"""The worker's loop: one Load, then Runs, until the parent goes away."""

import sys
from contextlib import suppress
from typing import IO

from conformance import wire
from conformance.child.adapt import Bound, bind
from conformance.child.frames import HEADER, MAX_REPLY, announced_length, framed
from conformance.child.load import load
from conformance.errors import UsageError
from conformance.messages import Answer, Load, LoadFailed, Raised, Reply, Request, Run
from conformance.observe import describe


def serve(requests: IO[bytes], replies: IO[bytes], directory: str) -> None:
    """Answer requests. Relative targets start from the directory, unless the Source has one."""
    sys.argv = ["candidate"]
    # Line by line, so that what was printed before a crash is not lost.
    printed = open(1, "w", buffering=1, encoding="utf-8", errors="replace")  # noqa: SIM115
    sys.stdout = sys.stderr = printed
    bound = None
    while header := requests.read(HEADER):
        request = wire.decode(requests.read(announced_length(header)), Request)
        if isinstance(request, Load):
            bound = _load(request, directory)
            _send(bound.loaded if isinstance(bound, Bound) else bound, replies)
        elif isinstance(request, Run) and isinstance(bound, Bound):
            for job in request.jobs:
                _send(bound.run(job), replies)


def _load(request: Load, directory: str) -> Bound | LoadFailed:
    try:
        return bind(load(request.source, directory), request.interface, request.source)
    except UsageError as error:
        return LoadFailed(str(error))
    except BaseException as error:
        raised = describe(error)
        return LoadFailed(f"{raised.kind}: {raised.message} ({raised.where})")


def _send(reply: Reply, replies: IO[bytes]) -> None:
    with suppress(Exception):
        sys.stdout.flush()
    try:
        payload = wire.encode(reply)
        if len(payload) > MAX_REPLY:
            raise ValueError(f"the result takes {len(payload) // 2**20} MB, which is too large")
    except Exception as error:
        failure = Raised(type(error).__name__, f"the result cannot be sent back: {error}")
        is_answer = isinstance(reply, Answer)
        payload = wire.encode(Answer(failure=failure) if is_answer else LoadFailed(failure.message))
    replies.write(framed(payload))
    replies.flush()
