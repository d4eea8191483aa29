"""The part of an assignment that decides what a submission is found to do.

Points, weights and lateness are not in it, so changing them runs nothing again.
"""

import hashlib
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.grading.assignment import Assignment, Question, spec_of
from conformance.record import Level

# Where the instructor's adapters lie among a submission's files.
ADAPTERS = ".assignment"


class Task(Struct, frozen=True):
    """One question. Its helpers are positions among the tasks."""

    method: str
    symbol: str
    adapter: str | None
    level: Level
    accept: tuple[str, ...]
    reject: tuple[str, ...]
    require: tuple[str, ...]
    seconds: float | None
    banned: tuple[str, ...]
    allow_library: bool
    helpers: tuple[int, ...]


class Plan(Struct, frozen=True):
    """All that a machine needs in order to judge submissions."""

    tasks: tuple[Task, ...]
    adapters: dict[str, bytes]
    # None judges on the public cases.
    secret: str | None
    memory_mb: int
    confined: bool
    # A digest of the code that judges.
    judges: str


def make_plan(assignment: Assignment, folder: Path, secret: str | None, confined: bool) -> Plan:
    """Return the plan of an assignment whose file is in this folder."""
    files = assignment.adapter_files
    placed = {file: f"{ADAPTERS}/{number}/{Path(file).name}" for number, file in enumerate(files)}

    def task(question: Question) -> Task:
        file, _, function = (question.adapter or "").rpartition(":")
        is_file = question.method.endswith(".py")
        return Task(
            str((folder / question.method).resolve()) if is_file else question.method,
            question.symbol,
            f"{placed[file]}:{function}" if file else None,
            assignment.setting(question, "level") or "edge",
            question.accept,
            question.reject,
            question.require,
            assignment.setting(question, "seconds"),
            assignment.setting(question, "banned") or (),
            bool(assignment.setting(question, "allow_library")),
            tuple(i for i, one in enumerate(assignment.questions) if _may_help(one, question)),
        )

    adapters = {name: (folder / file).read_bytes() for file, name in placed.items()}
    specs = [spec_of(question, folder) for question in assignment.questions]
    own = {Path(one.judge.__code__.co_filename) for spec in specs for one in spec.requirements}
    judges = judges_digest(sorted(one for one in own if not one.is_relative_to(_PACKAGE)))
    tasks = tuple(map(task, assignment.questions))
    return Plan(tasks, adapters, secret, assignment.memory_mb, confined, judges)


def plan_key(plan: Plan) -> bytes:
    """Return what changes whenever a stored result may no longer hold.

    That includes the installed packages: one that a submission lacked may have been added.
    """
    folders = [Path(one) for one in sys.path if one.endswith(("site-packages", "dist-packages"))]
    installed = sorted(one.name for folder in folders for one in folder.glob("*.dist-info"))
    return hashlib.sha256(msgspec.msgpack.encode((plan, installed))).digest()


def judges_digest(more: list[Path] | None = None) -> str:
    """Return a digest of our source, which is the same wherever a release is installed."""
    digest = hashlib.sha256()
    for package in (_PACKAGE, _PACKAGE.with_name("reference")):
        for file in sorted(package.rglob("*.py")):
            digest.update(file.read_bytes())
    for file in more or ():
        digest.update(file.read_bytes())
    return digest.hexdigest()


_PACKAGE = Path(__file__).parent.parent


def _may_help(helper: Question, question: Question) -> bool:
    """The reference is never swapped in for the very method that is being marked."""
    is_named = question.helpers is None or helper.name in question.helpers
    is_other = helper.method != question.method and helper.symbol != question.symbol
    return is_named and is_other and helper.symbol.isidentifier()
