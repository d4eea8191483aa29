"""The candidate as the engine sees it: cases in, outputs out, whatever its process does."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Self

from msgspec.structs import replace

from conformance.engine.jobs import jobs_for, outputs_of
from conformance.kit.case import Case, Data
from conformance.kit.outputs import Outputs
from conformance.kit.spec import Spec
from conformance.messages import Answer, Load, Loaded, LoadFailed, Raised, Run, Source
from conformance.runner.relay import needs_new_worker
from conformance.runner.worker import Supplier, Worker, WorkerLost

LOAD_SECONDS = 60.0
# Each of these costs seconds, so a requirement's other cases are not run after two of them.
COSTLY = ("timeout", "died", "MemoryError")
COSTLY_PER_GROUP = 2


class NotLoadable(Exception):
    """The candidate could not be started."""

    def __init__(self, reply: LoadFailed) -> None:
        super().__init__(reply.message)
        self.reply = reply


class Candidate:
    """A candidate in its own process, which is started again whenever it is lost."""

    def __init__(self, launcher: Supplier, spec: Spec, source: Source, seconds: float) -> None:
        self.spec, self.source, self.seconds = spec, source, seconds
        self.used: set[str] = set()
        self.changed_inputs: set[str] = set()
        self.seconds_on_budgets = 0.0
        # If set, each case has a new process, in which only these cases have been run.
        self.history: list[Case] | None = None
        self._launcher = launcher
        self._worker: Worker | None = None
        self._loaded: Loaded | None = None
        self._earlier_output = ""

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        is_idle = self._worker and not self._worker.is_closed and kind in (None, NotLoadable)
        self._stop(self._launcher.give_back if is_idle else Worker.close)

    @property
    def loaded(self) -> Loaded:
        """What the candidate can be asked. Waits for it to load, and may raise NotLoadable."""
        if self._loaded is None:
            self._loaded = self._await_load()
        return self._loaded

    def output(self) -> str:
        """Return the end of what the candidate has printed."""
        return (self._worker.output() if self._worker else "") or self._earlier_output

    def run(
        self,
        cases: Sequence[Case],
        knobs: Data | None = None,
        progress: Callable[[int], None] = lambda done: None,
    ) -> dict[Case, Outputs]:
        """Run the cases, leaving out those given up after repeated time-outs or deaths."""
        if self.history is None:
            return self._run(cases, knobs, progress)
        results: dict[Case, Outputs] = {}
        for case in cases:
            self._stop()
            try:
                self._run(self.history, None)
                results |= self._run([case], knobs)
            finally:
                self._stop()
        return results

    def _run(
        self,
        cases: Sequence[Case],
        knobs: Data | None,
        progress: Callable[[int], None] = lambda done: None,
    ) -> dict[Case, Outputs]:
        # A larger budget is our request, so it comes with more time.
        seconds = self.seconds * (3 if knobs else 1)
        jobs = {
            case: jobs_for(self.spec, case, self.loaded.parameters, knobs or {}) for case in cases
        }
        results: dict[Case, Outputs] = {}
        costly: Counter[str | None] = Counter()
        waiting, sent = deque(cases), False
        while waiting:
            case = waiting[0]
            answers: list[Answer] = []
            try:
                if not sent:
                    self._send(Run([job for one in waiting for job in jobs[one]]), seconds)
                    sent = True
                while len(answers) < len(jobs[case]) and not (answers and _is_costly(answers[-1])):
                    answers.append(self._receive(seconds))
            except WorkerLost as lost:
                answers.append(Answer(failure=Raised(lost.kind, lost.message)))
            answers += answers[-1:] * (len(jobs[case]) - len(answers))
            results[waiting.popleft()] = outputs_of(self.spec, case, answers)
            if knobs:
                is_lost = _is_costly(answers[-1])
                self.seconds_on_budgets += seconds if is_lost else results[case].cpu_seconds
            progress(len(results))
            if _is_costly(answers[-1]):
                self._stop()
                sent = False
                costly[case.situation] += 1
                if costly.total() == len(results) == COSTLY_PER_GROUP:
                    break
                waiting = deque(one for one in waiting if costly[one.situation] < COSTLY_PER_GROUP)
        return results

    def _start(self) -> None:
        self._worker, source = self._launcher.start(), self.source
        if self.history is not None and not self.loaded.adapter_source:
            # A trial fit at loading would leave state behind too.
            source = replace(source, probe=False)
        try:
            self._worker.send(Load(source, self.spec.interface), LOAD_SECONDS)
        except WorkerLost as lost:
            if not self._worker.is_reused:
                raise NotLoadable(LoadFailed(f"While loading: {lost.message}")) from lost
            self._start()

    def _stop(self, release: Callable[[Worker], None] = Worker.close) -> None:
        if self._worker:
            release(self._worker)
            self._earlier_output = self.output()
        self._worker = None

    def _await_load(self) -> Loaded:
        assert self._worker is not None
        try:
            reply = self._worker.receive(max(LOAD_SECONDS, self.seconds))
        except WorkerLost as lost:
            if not self._worker.is_reused:
                if lost.kind != "died" or not self.source.probe:
                    raise NotLoadable(LoadFailed(f"While loading: {lost.message}")) from lost
                # If a trial fit killed it, that is for the cases to show and report.
                self.source = replace(self.source, probe=False)
            return self._load_again()
        if needs_new_worker(self._worker, reply, self.source):
            return self._load_again()
        if isinstance(reply, Answer):
            reply = LoadFailed("The candidate's process replied out of turn.")
        if isinstance(reply, LoadFailed):
            raise NotLoadable(reply)
        return reply

    def _load_again(self) -> Loaded:
        self._stop()
        self._start()
        return self._await_load()

    def _send(self, request: Run, seconds: float) -> None:
        if self._worker is None:
            self._load_again()
        assert self._worker is not None
        self._worker.send(request, seconds)

    def _receive(self, seconds: float) -> Answer:
        assert self._worker is not None
        reply = self._worker.receive(seconds)
        if not isinstance(reply, Answer):
            raise WorkerLost("died", "The candidate's process replied out of turn.")
        self.used.update(reply.used)
        self.changed_inputs.update(reply.changed_inputs)
        return reply


def _is_costly(answer: Answer) -> bool:
    return any(one and one.kind in COSTLY for one in (answer.failure, *answer.errors.values()))
