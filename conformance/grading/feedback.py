"""What one student is told."""

import hashlib
import re
from collections.abc import Sequence
from urllib.parse import quote

from conformance.engine.results import FAILED
from conformance.grading.assignment import Assignment, Question
from conformance.grading.outcome import Outcome
from conformance.grading.score import Marks, figure
from conformance.render import Report
from conformance.render.document import (
    Banner,
    Block,
    Cell,
    Code,
    Document,
    Folded,
    Heading,
    Items,
    Marked,
    Paragraph,
    Suite,
    Table,
    TestCase,
    Tone,
)
from conformance.render.failures import failure_blocks
from conformance.render.values import marked

WORDS = {
    "conforms": "correct",
    "deviates": "has a mistake",
    "unattempted": "not attempted",
    "constant": "has a mistake",
    "library": "uses a library's answer",
    "unloadable": "could not be run",
    "inconclusive": "undecided",
    "fault": "could not be marked",
}


def feedback(
    assignment: Assignment, student: str, outcomes: Sequence[Outcome], marks: Marks
) -> Document:
    title = f"{assignment.title}: {student}"
    if marks.status == "missing":
        return Document(title, [Banner("Missing", "No submission was found.", "bad")])
    answers = list(zip(assignment.questions, outcomes, marks.questions, strict=True))
    rows: list[list[Cell]] = [
        [
            Marked(question.name, link=f"#question-{number}"),
            Marked(WORDS[outcome.kind], tone(outcome)),
            f"{figure(earned)} / {figure(question.points)}",
        ]
        for number, (question, outcome, earned) in enumerate(answers, start=1)
    ]
    overall: Tone = "unsure" if marks.status == "review" else "bad"
    is_right = all(outcome.kind == "conforms" for outcome in outcomes)
    blocks: list[Block] = [
        Banner(
            f"{figure(marks.total)} / {figure(assignment.points)}",
            remark(outcomes, marks),
            "good" if is_right else overall,
        ),
        Table(["question", "result", "marks"], rows, figures_from=2),
    ]
    for number, (question, outcome, earned) in enumerate(answers, start=1):
        heading = f"{question.name}: {figure(earned)} / {figure(question.points)}"
        blocks += [Heading(heading, anchor=f"question-{number}"), *explanation(question, outcome)]
    return Document(title, blocks)


def feedback_report(
    assignment: Assignment, student: str, outcomes: Sequence[Outcome], marks: Marks
) -> Report:
    """Return the page, ready for any format."""
    headers = ["question", "result", "marks", "points"]
    answers = list(zip(assignment.questions, outcomes, marks.questions, strict=True))
    rows: list[list[Cell]] = [
        [one.name, got.kind, earned, one.points] for one, got, earned in answers
    ]
    questions = [dict(zip(headers, row, strict=True)) for row in rows]
    data = {"schema": 1, "total": marks.total, "max": assignment.points, "questions": questions}
    tests = [
        TestCase(one.name, "passed" if got.kind == "conforms" else "failure", WORDS[got.kind])
        for one, got, _ in answers
    ]
    document = feedback(assignment, student, outcomes, marks)
    return Report(data, document, Table(headers, rows), [Suite(assignment.title, tests)])


def remark(outcomes: Sequence[Outcome], marks: Marks) -> str:
    """Return a sentence or two on the submission as a whole."""
    right = sum(outcome.kind == "conforms" for outcome in outcomes)
    text = f"Correct answers: {right} of {len(outcomes)}."
    if marks.penalty:
        text += f" It was late, which costs {figure(marks.penalty)}."
    if marks.status == "review":
        text += " These are the marks so far: a person needs to look at the rest."
    return text


def explanation(question: Question, outcome: Outcome) -> list[Block]:
    """Return the named mistakes, then a small failing input for each failed requirement."""
    blocks: list[Block] = []
    if outcome.file:
        blocks.append(Paragraph(f"Judged: {question.symbol} in {outcome.file}", "quiet"))
    if outcome.kind == "conforms":
        held = sum(one.status == "pass" for one in outcome.requirements)
        blocks.append(Paragraph(f"All {held} requirements hold.", "good"))
    if outcome.swapped:
        helpers = " and ".join(outcome.swapped)
        blocks.append(
            Paragraph(f"A correct {helpers} stood in for yours, so that it costs marks only once.")
        )
    if outcome.message:
        blocks.append(Paragraph(outcome.message, tone(outcome)))
    blocks += [Paragraph(f"The mistake: {one.message}", "bad") for one in outcome.diagnoses]
    if outcome.notes:
        blocks.append(Items(outcome.notes))
    failed = [one for one in outcome.requirements if one.status in FAILED]
    for one in failed:
        if one.failure:
            # The snippet would need the instructor's adapter, or the reference's helper.
            is_replayable = not question.adapter and not outcome.swapped
            blocks += failure_blocks(one, with_snippet=is_replayable)
        elif outcome.kind in ("deviates", "constant"):
            blocks += [
                Heading(f"{one.id}: {one.text}", 3),
                Paragraph("This fails on a hidden case, and on none of the public ones tried."),
            ]
    if outcome.output.strip():
        blocks.append(Folded("What it printed on the public cases", [Code(outcome.output)]))
    rows: list[list[Cell]] = [
        [marked(one.status), one.level, one.text] for one in outcome.requirements
    ]
    if rows and outcome.kind != "conforms":
        blocks.append(
            Folded("Every requirement", [Table(["status", "level", "requirement"], rows)])
        )
    return blocks


def tone(outcome: Outcome) -> Tone:
    return "good" if outcome.kind == "conforms" else "unsure" if outcome.needs_review else "bad"


def page_name(student: str) -> str:
    """Return STUDENT.html, with what a file's name cannot hold spelt out.

    >>> page_name("../s1")
    '%2E.%2Fs1.html'
    """
    unsafe = r'^\.|[\x00-\x1f/\\:*?"<>|%]'
    name = re.sub(unsafe, lambda found: f"%{ord(found[0]):02X}", student).encode(
        errors="backslashreplace"
    )
    if len(name) > 200:
        name = name[:160] + hashlib.sha256(name).hexdigest()[:16].encode()
    return f"{name.decode(errors='ignore')}.html"


def page_link(student: str) -> str:
    return f"feedback/{quote(page_name(student))}"
