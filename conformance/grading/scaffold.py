"""Writes a new assignment: its TOML file, the starter files and a model solution."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

from conformance.catalogue import find_spec
from conformance.errors import UsageError
from conformance.grading import starter
from conformance.grading.assignment import FORMAT, Question
from conformance.grading.seed import new_secret
from conformance.grading.solution import standalone
from conformance.kit.spec import Spec

POINTS = 5
HEAD = """\
# Keep this file and solution.py to yourself. To make the students' copy:
#   conformance assignment export assignment.toml --to students --out handout.zip
format = {format}
title = {title}
seed = "{seed}"  # the hidden cases are drawn from this secret

# All that follows is optional, and shown with its default or an example.
# level = "edge"              # core, edge or stress: the hardest cases that count
# weights = {{ form = 20, core = 65, edge = 15, stress = 10 }}
# seconds = 10                # for one fit or call
# memory_mb = 1024
# submission_mb = 100
# banned = ["sklearn"]        # a library's own version of the method is banned anyway
# due = 2030-01-31T23:59:00+00:00  # with the course's offset from UTC
# late_penalty = 0.1          # the share of the marks that is lost, once
# late_penalty_per_day = 0.1
"""
QUESTION = """
[[question]]
name = "{question.name}"
method = {method}
symbol = "{question.symbol}"
points = {question.points:g}
"""


def create(folder: Path, methods: Sequence[str], title: str | None = None) -> list[Path]:
    """Write the files, and return their paths. Nothing that exists is overwritten."""
    if not methods:
        raise UsageError("--method needs an id from `conformance list`")
    pairs: list[tuple[Question, Spec]] = []
    toml = ""
    for method in dict.fromkeys(methods):
        spec = find_spec(method)
        symbol = spec.reference.rpartition(":")[2]
        if any(symbol == question.symbol for question, _ in pairs):
            symbol = spec.id if symbol.islower() else spec.id.title().replace("_", "")
        question = Question(name=spec.id, method=method, symbol=symbol, points=POINTS)
        pairs.append((question, spec))
        place = str(Path(method).resolve()) if method.endswith(".py") else method
        toml += QUESTION.format(question=question, method=_quoted(place))
        for key, ids in (
            ("accept", [one.id for one in spec.conventions if not one.accepted]),
            ("reject", [one.id for one in spec.conventions if one.accepted and not one.is_default]),
            ("require", [one.id for one in spec.capabilities]),
        ):
            toml += f"# {key} = {json.dumps(ids)}\n" if ids else ""
    title = (title or "").strip() or folder.resolve().name or "Assignment"
    solution = standalone({question.symbol: spec.reference for question, spec in pairs})
    files = {
        "assignment.toml": HEAD.format(format=FORMAT, title=_quoted(title), seed=new_secret())
        + toml,
        "starter.py": starter.script(title, pairs),
        "starter.ipynb": starter.notebook(title, pairs),
        "solution.py": f'"""A model solution."""\n\n{solution}',
    }
    if existing := [name for name in files if (folder / name).exists()]:
        raise UsageError(f"{folder / existing[0]} exists already; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).touch(0o666 if name.startswith("starter") else 0o600)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def _quoted(text: str) -> str:
    return msgspec.toml.encode({"a": text}).decode().removeprefix("a = ").rstrip("\n")
