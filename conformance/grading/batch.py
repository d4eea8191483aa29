"""Gets the outcomes of many submissions, running only those that are not stored."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment
from conformance.grading.entries import Refused
from conformance.grading.intake import Submission
from conformance.grading.outcome import Kind, Outcome
from conformance.grading.pool import Pool, slow_imports
from conformance.grading.store import Store
from conformance.grading.unpack import unpack

# A library is imported for all once this many submissions mention it.
WORTH_PRELOADING = 3

Finished = tuple[Submission, list[Outcome]]


class Batch:
    """Holds only the submissions in hand, however large the class."""

    def __init__(
        self,
        assignment: Assignment,
        store: Store,
        open_pool: Callable[[Sequence[str]], AbstractContextManager[Pool]],
    ) -> None:
        self._assignment, self._store, self._open_pool = assignment, store, open_pool
        self.ran = 0

    def outcomes(self, submissions: Sequence[Submission]) -> Generator[Finished]:
        """Yield each submission as soon as its outcomes are known and saved."""
        # Members of a group hand in the same files, which are run once.
        pending: dict[str, list[Submission]] = {}
        imports: Counter[str] = Counter()
        for submission in submissions:
            try:
                files = unpack(submission.entries, self._assignment.submission_mb)
            except Refused as refusal:
                yield submission, self._all("unloadable", str(refusal))
                continue
            key = self._store.key(files)
            if stored := self._store.get(key):
                yield submission, stored
            else:
                pending.setdefault(key, []).append(submission)
                imports.update(slow_imports(files))
        if pending:
            preload = sorted(name for name, count in imports.items() if count >= WORTH_PRELOADING)
            with self._open_pool(preload) as pool:
                yield from self._run(pool, deque(pending.values()))

    def _run(self, pool: Pool, waiting: deque[list[Submission]]) -> Iterator[Finished]:
        running: dict[Future[list[Outcome]], tuple[str, list[Submission]]] = {}
        while waiting or running:
            for _ in range(min(pool.capacity() - len(running), len(waiting))):
                group = waiting.popleft()
                try:
                    files = unpack(group[0].entries, self._assignment.submission_mb)
                except Refused as refusal:
                    yield from ((one, self._all("unloadable", str(refusal))) for one in group)
                    continue
                running[pool.submit(files)] = self._store.key(files), group
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                key, group = running.pop(future)
                outcomes = self._result(future)
                self._store.put(key, outcomes)
                self.ran += len(group)
                yield from ((one, outcomes) for one in group)

    def _result(self, future: Future[list[Outcome]]) -> list[Outcome]:
        try:
            return future.result()
        except UsageError:
            raise
        except ModuleNotFoundError as error:
            raise UsageError(
                f"a dask worker cannot import {error.name}; install it there"
            ) from None
        except Exception as error:
            return self._all("fault", f"The grader failed with {type(error).__name__}.")

    def _all(self, kind: Kind, message: str) -> list[Outcome]:
        return [Outcome(kind, message)] * len(self._assignment.questions)
