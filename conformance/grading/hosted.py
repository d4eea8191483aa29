"""Grades one submission inside Gradescope or PrairieLearn: `python -m ... SITE ROOT`."""

import json
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment, load_assignment
from conformance.grading.feedback import WORDS, explanation, remark
from conformance.grading.outcome import Outcome
from conformance.grading.plan import make_plan
from conformance.grading.score import Marks, days_late, mark
from conformance.grading.single import judge_paths
from conformance.grading.store import write_whole
from conformance.render import as_table
from conformance.render.document import Document

# With the grader and the libraries, and files in a scratch folder, this stays within 768 MB.
MEMORY_MB = 400
LONGEST_OUTPUT = 20_000
TELL_STAFF = " Nobody is told of that: mend it and hand it in again, or ask your instructor."
FOLDERS = {"gradescope": ("source", "submission"), "prairielearn": ("tests", "student")}


def main(site: str, root: Path) -> None:
    """Write the results anew after each question, in case the time runs out."""
    bundle, submission = (root / name for name in FOLDERS[site])
    assignment = load_assignment(bundle / "private" / "assignment.toml")
    assignment = replace(assignment, memory_mb=min(assignment.memory_mb, MEMORY_MB))
    late = _days_late(assignment, root / "submission_metadata.json")

    def report(
        outcomes: list[Outcome], why: str = "The grader ran out of time before this question."
    ) -> None:
        outcomes = outcomes + [Outcome("fault", why)] * (len(assignment.questions) - len(outcomes))
        marks = mark(assignment, outcomes, late)
        results = (_gradescope if site == "gradescope" else _prairielearn)(
            assignment, outcomes, marks
        )
        write_whole(root / "results" / "results.json", json.dumps(results, indent=1).encode())

    plan = make_plan(assignment, bundle / "private", str(assignment.seed), confined=True)
    try:
        report(
            judge_paths(
                assignment, plan, [submission], [bundle, submission, root / "results"], report
            )
        )
    except UsageError as error:
        report([], f"The grader cannot start: {error}.")


def _days_late(assignment: Assignment, metadata: Path) -> int:
    """Go by when it was handed in, as the clock is wrong on a regrade."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        facts = json.loads(metadata.read_bytes())
        # A student's own deadline includes any extension.
        own = [
            user["assignment"]["due_date"]
            for user in facts.get("users", ())
            if user.get("assignment")
        ]
        stated = max(map(datetime.fromisoformat, own), default=assignment.due)
        due = stated or datetime.fromisoformat(facts["assignment"]["due_date"])
        return days_late(due, datetime.fromisoformat(facts["created_at"]))
    return 0


def _texts(assignment: Assignment, outcomes: list[Outcome]) -> list[str]:
    return [
        as_table.write(Document(WORDS[outcome.kind].capitalize(), explanation(question, outcome)))[
            :LONGEST_OUTPUT
        ]
        for question, outcome in zip(assignment.questions, outcomes, strict=True)
    ]


def _remark(outcomes: list[Outcome], marks: Marks) -> str:
    """Neither site lets a grader call for staff, so the student has to."""
    return remark(outcomes, marks) + (TELL_STAFF if marks.status == "review" else "")


def _gradescope(assignment: Assignment, outcomes: list[Outcome], marks: Marks) -> dict[str, Any]:
    texts = _texts(assignment, outcomes)
    return {
        "score": marks.total,
        "output": _remark(outcomes, marks),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": marks.status},
        "tests": [
            {
                "name": question.name,
                "number": str(index + 1),
                "score": marks.questions[index],
                "max_score": question.points,
                "status": "passed" if outcomes[index].kind == "conforms" else "failed",
                "tags": ["review"] if outcomes[index].needs_review else [],
                "output": texts[index],
                "output_format": "text",
            }
            for index, question in enumerate(assignment.questions)
        ],
    }


def _prairielearn(assignment: Assignment, outcomes: list[Outcome], marks: Marks) -> dict[str, Any]:
    texts = _texts(assignment, outcomes)
    # Work that could not be judged at all costs no attempt.
    if not marks.total and all(
        one.kind in ("unloadable", "inconclusive", "fault") for one in outcomes
    ):
        reasons = list(dict.fromkeys(one.message for one in outcomes))
        return {
            "gradable": False,
            "message": " ".join(reasons),
            "format_errors": reasons,
            "output": "\n".join(texts),
        }
    return {
        "gradable": True,
        "score": marks.total / assignment.points if assignment.points else 1.0,
        "message": _remark(outcomes, marks),
        "tests": [
            {
                "name": question.name,
                "points": marks.questions[index],
                "max_points": question.points,
                "output": texts[index],
            }
            for index, question in enumerate(assignment.questions)
        ],
    }


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
