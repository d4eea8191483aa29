"""What students may be given: the instructor's own files, if they give no answer away."""

import json
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from conformance.child.notebook import as_text, code_cells
from conformance.errors import UsageError
from conformance.grading import starter
from conformance.grading.assignment import Assignment, Question, spec_of
from conformance.grading.locate import Code, Target
from conformance.grading.marker import Marker
from conformance.grading.plan import make_plan
from conformance.grading.score import share
from conformance.record import LEVELS

# nbgrader's and otter's mark for what they would cut out.
SOLUTION_MARK = b"BEGIN SOLUTION"


def starters(assignment: Assignment, folder: Path, note: Callable[[str], None]) -> dict[str, bytes]:
    """Return the starter files, with the instructor's edits, and up to date with the questions."""
    pairs = [
        (replace(one, level=assignment.setting(one, "level")), spec_of(one, folder))
        for one in assignment.questions
    ]
    files = {}
    for name, write, update in (
        ("starter.py", starter.script, _updated_script),
        ("starter.ipynb", starter.notebook, _updated_notebook),
    ):
        files[name] = fresh = write(assignment.title, pairs).encode()
        if not (folder / name).is_file():
            continue
        own = update((folder / name).read_bytes(), pairs)
        answered = [] if own == fresh else _answered(assignment, folder, name, own)
        if answered or SOLUTION_MARK in own:
            held = f"answers {', '.join(answered)}" if answered else "has a solution marked in it"
            note(f"{folder / name} {held}, so a blank starter is handed out in its place.")
        else:
            files[name] = own
    return files


def check_adapters(assignment: Assignment, folder: Path) -> None:
    """Students and their submissions can read the adapters, so these must hold no answer."""
    for file in assignment.adapter_files:
        if answered := _answered(assignment, folder, "adapter.py", (folder / file).read_bytes()):
            raise UsageError(
                f"{file} would be handed out, and it answers {', '.join(answered)}; "
                "put the adapter in a file of its own"
            )


def _answered(assignment: Assignment, folder: Path, name: str, content: bytes) -> list[str]:
    """Return the questions whose mathematics this file has right, which only running it tells."""
    code = Code({name: content})
    if not code.defines([one.top_name for one in assignment.questions]):
        return []
    alone = replace(
        assignment, questions=[replace(one, helpers=()) for one in assignment.questions]
    )
    with Marker(make_plan(alone, folder, None, confined=False)) as marker:
        outcomes = marker.judge({name: content})
    return [
        question.name
        for question, outcome in zip(assignment.questions, outcomes, strict=True)
        if share(outcome) > 0.5 or code.redefines(Target(name, question.symbol))
    ]


def _updated_script(content: bytes, pairs: starter.Questions) -> bytes:
    [text], lacking = _updated([as_text(content).replace("\r\n", "\n")], pairs)
    return (
        "\n\n\n".join([text.rstrip("\n"), *(starter.stub(*one) for one in lacking)]) + "\n"
    ).encode()


def _updated_notebook(content: bytes, pairs: starter.Questions) -> bytes:
    before = code_cells("starter.ipynb", content)
    texts, lacking = _updated(list(before.values()), pairs)
    notebook = json.loads(as_text(content), strict=False)
    if "cells" not in notebook:
        raise UsageError("starter.ipynb is in a format from before 2015; save it again in Jupyter")
    for number, text in zip(before, texts, strict=True):
        notebook["cells"][number - 1]["source"] = text.splitlines(True)
    for pair in lacking:
        notebook["cells"] += starter.question_cells(*pair)
    return starter.notebook_text(notebook).encode()


def _updated(texts: Sequence[str], pairs: starter.Questions) -> tuple[list[str], starter.Questions]:
    """Return the texts with each untouched stub as it now should be, and the questions with none."""
    symbols = {question.symbol for question, _ in pairs}
    for question, spec in pairs:
        first_symbols = {question.symbol, *{spec.reference.rpartition(":")[2]} - symbols}
        for symbol, level in product(first_symbols, LEVELS):
            first = Question(name="", method=question.method, symbol=symbol, points=0, level=level)
            old, new = starter.stub(first, spec), starter.stub(question, spec)
            texts = [text.replace(old, new) for text in texts]
    whole = "\n".join(texts)
    defined = Code({"starter.py": whole.encode()}).defines([one.top_name for one, _ in pairs])
    lacking = [
        (question, spec)
        for question, spec in pairs
        if question.top_name not in defined and starter.stub(question, spec) not in whole
    ]
    return list(texts), lacking
