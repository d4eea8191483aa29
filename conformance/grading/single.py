"""Judges one submission that lies on this disk: a student's own, or one at a hosted grader."""

from collections.abc import Callable, Sequence
from pathlib import Path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment
from conformance.grading.entries import Entry, Refused, file_entry, folder_entries
from conformance.grading.marker import Marker
from conformance.grading.outcome import Outcome
from conformance.grading.plan import Plan
from conformance.grading.pool import slow_imports
from conformance.grading.unpack import unpack


def judge_paths(
    assignment: Assignment,
    plan: Plan,
    paths: Sequence[Path],
    secrets: Sequence[Path] = (),
    so_far: Callable[[list[Outcome]], None] = lambda outcomes: None,
) -> list[Outcome]:
    """Return the outcomes of the submission that these files and folders make up."""
    entries: list[Entry] = []
    for path in paths:
        if path.is_dir():
            entries += folder_entries(path, set())
        elif path.is_file():
            entries.append(file_entry(path))
        else:
            raise UsageError(f"there is no file or folder {path}")
    try:
        files = unpack(entries, assignment.submission_mb)
    except Refused as refusal:
        return [Outcome("unloadable", str(refusal))] * len(plan.tasks)
    with Marker(plan, secrets, sorted(slow_imports(files))) as marker:
        return marker.judge(files, so_far)
