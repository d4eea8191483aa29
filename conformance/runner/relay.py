"""Lets one submission's answers follow each other in a worker, which is costly to start."""

from conformance.messages import Loaded, Reply, Source
from conformance.runner.launcher import Launcher
from conformance.runner.worker import Worker


class Relay:
    """Stands in for the launcher, and gives out again the worker that it was given back."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.spare: Worker | None = None

    def start(self) -> Worker:
        spare, self.spare = self.spare, None
        return spare or self.launcher.start()

    def give_back(self, worker: Worker) -> None:
        self.spare = worker

    def close(self) -> None:
        """End the spare worker, so that the next is a new one."""
        if self.spare:
            self.spare.close()
        self.spare = None


def needs_new_worker(worker: Worker, reply: Reply, source: Source) -> bool:
    """Say whether an earlier answer may have spoilt this load, or put its cases into the reply.

    Students are shown the notes, why loading failed, and their own names and budgets for solvers.
    """
    if not worker.is_reused:
        return False
    if not isinstance(reply, Loaded) or not {*reply.notes} <= {*worker.first_notes}:
        return True
    if any(value and float(f"{value:.2g}") != value for value in reply.knobs.values()):
        return True
    names = [name.encode() for name in reply.renamed.values()]
    return not all(any(name in text for text in source.files.values()) for name in names)
