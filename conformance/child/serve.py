"""The worker's loop: a Load, then Runs, and so on until the parent goes away."""

import gc
import sys
import warnings
from contextlib import suppress
from typing import IO

from msgspec.structs import replace

from conformance import wire
from conformance.child.adapt import Bound, bind
from conformance.child.frames import HEADER, MAX_REPLY, announced_length, framed
from conformance.child.load import Loader
from conformance.child.sliced import explain
from conformance.errors import UsageError
from conformance.messages import Answer, Job, Load, LoadFailed, Raised, Reply, Request, Run


def serve(requests: IO[bytes], replies: IO[bytes], directory: str) -> None:
    """Answer requests. Relative targets start from the directory, unless the Source has one."""
    sys.argv = ["candidate"]
    # Line by line, so that what was printed before a crash is not lost.
    printed = open(1, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = printed  # type: ignore[misc]
    warnings.simplefilter("ignore", SyntaxWarning)

    request = _next_request(requests)
    while isinstance(request, Load):
        request = _serve_candidate(request, requests, replies, directory)
        # Its modules may hold whole data sets.
        gc.collect()


def _serve_candidate(
    load: Load, requests: IO[bytes], replies: IO[bytes], directory: str
) -> Load | None:
    """Load a candidate and run its jobs. Return the request for the next one, if any."""
    loader = Loader(load.source, directory)
    bound = _load(loader, load)
    reply = bound.loaded if isinstance(bound, Bound) else bound
    _send(replace(reply, notes=(*dict.fromkeys(loader.notes), *reply.notes)), replies)
    used_from_the_start = frozenset(loader.watch.used)
    while isinstance(request := _next_request(requests), Run):
        for job in request.jobs:
            loader.watch.used = set(used_from_the_start)
            _send(_answer(loader, bound, job), replies)
    loader.unload()
    return request


def _answer(loader: Loader, bound: Bound | LoadFailed, job: Job) -> Answer:
    if isinstance(bound, Bound):
        answer = bound.run(job)
    else:
        answer = Answer(failure=Raised("LoadFailed", bound.message))
    answer.failure = answer.failure and loader.traced(answer.failure)
    answer.errors = {name: loader.traced(error) for name, error in answer.errors.items()}
    answer.used = tuple(sorted(loader.watch.used))
    return answer


def _next_request(requests: IO[bytes]) -> Request | None:
    header = requests.read(HEADER)
    return wire.decode(requests.read(announced_length(header)), Request) if header else None


def _load(loader: Loader, request: Load) -> Bound | LoadFailed:
    try:
        return bind(loader.load(), request.interface, request.source)
    except UsageError as error:
        return LoadFailed(str(error))
    except BaseException as error:
        return LoadFailed(f"could not run {request.source.target}: {explain(error)}")


def _send(reply: Reply, replies: IO[bytes]) -> None:
    with suppress(Exception):
        sys.stdout.flush()
    try:
        payload = wire.encode(reply)
        if len(payload) > MAX_REPLY:
            raise ValueError(f"it takes {len(payload) // 2**20} MB, which is too large")
        # The parent's bounds on arrays are applied here, where they cost only this answer.
        wire.decode(payload, Reply)
    except Exception as error:
        failure = Raised(type(error).__name__, f"the result cannot be sent back: {error!a}")
        if isinstance(reply, Answer):
            payload = wire.encode(Answer(failure=failure, used=reply.used))
        else:
            payload = wire.encode(LoadFailed(failure.message))
    replies.write(framed(payload))
    replies.flush()
