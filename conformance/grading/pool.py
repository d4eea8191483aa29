"""Where submissions are judged: in threads here, or on a dask cluster."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from conformance.errors import UsageError
from conformance.grading.marker import Marker
from conformance.grading.outcome import Outcome
from conformance.grading.plan import Plan, judges_digest
from conformance.runner.template import TemplateProcess

CONNECT_SECONDS = 30
# Libraries that take longer to import than a question takes to judge.
SLOW_IMPORT = re.compile(
    rb"(?:import|from) (?:(pandas)|(sklearn)|scipy(?:\.| import )(linalg|stats|special|optimize|spatial|sparse))"
)


@dataclass(frozen=True)
class Pool:
    submit: Callable[[dict[str, bytes]], Future[list[Outcome]]]
    # How many submissions to keep in hand. It may change, as a cluster can grow.
    capacity: Callable[[], int]


def slow_imports(files: dict[str, bytes]) -> set[str]:
    """Return the modules that are worth importing once, before the workers are forked."""
    found = {one for content in files.values() for one in SLOW_IMPORT.findall(content)}
    return {
        "pandas" if pandas else "sklearn.base" if sklearn else f"scipy.{scipy.decode()}"
        for pandas, sklearn, scipy in found
    }


def usual_jobs() -> int:
    """Two more than the cores, since a submission's process is idle while it is being judged."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) + 2


@contextmanager
def local_pool(
    plan: Plan,
    jobs: int,
    secrets: Sequence[Path],
    template: TemplateProcess | None,
    preload: Sequence[str],
) -> Iterator[Pool]:
    """The threads mostly wait: the work is done in the submissions' own processes."""
    # The marker closes first, which ends whatever the threads are waiting for.
    with (
        ThreadPoolExecutor(jobs, initializer=_wait_in_turn) as threads,
        Marker(plan, secrets, preload, template) as marker,
    ):
        yield Pool(lambda files: threads.submit(marker.judge, files), lambda: jobs + 1)


def _wait_in_turn() -> None:
    """Keep this thread from interrupting a submission at each answer: they are read in batches."""
    with suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


@contextmanager
def cluster_pool(plan: Plan, address: str, preload: Sequence[str]) -> Iterator[Pool]:
    """Each task carries the plan and the files, so no disk is shared and any worker can redo it."""
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs dask: install ml-conformance[cluster]") from None
    if any(task.method.endswith(".py") for task in plan.tasks):
        raise UsageError("a spec file cannot be sent to a cluster; install it there as a package")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise UsageError(
                f"the scheduler has no workers; start one with `dask worker {address}`"
            ) from None
        executor, packed = client.get_executor(pure=False), msgspec.msgpack.encode((plan, preload))
        try:
            yield Pool(
                lambda files: executor.submit(_judge_there, packed, msgspec.msgpack.encode(files)),
                lambda: 2 * sum(client.nthreads().values()) + 1,
            )
        finally:
            executor.shutdown(wait=False)
            client.run(_forget, packed, on_error="ignore")


# On a dask worker: the marker of each run in progress, and what closes it.
_markers: dict[bytes, tuple[Marker, ExitStack]] = {}
_lock = threading.Lock()


def _judge_there(packed: bytes, files: bytes) -> list[Outcome]:
    with _lock:
        if packed not in _markers:
            plan, preload = msgspec.msgpack.decode(packed, type=tuple[Plan, list[str]])
            if plan.judges != judges_digest():
                raise UsageError(
                    "a dask worker has another version of ml-conformance than this one"
                )
            stack = ExitStack()
            _markers[packed] = stack.enter_context(Marker(plan, (), preload)), stack
        marker = _markers[packed][0]
    return marker.judge(msgspec.msgpack.decode(files))


def _forget(packed: bytes) -> None:
    if running := _markers.pop(packed, None):
        running[1].close()
