"""Grades a class from start to finish, and writes the reports."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment, assignment_file, load_assignment
from conformance.grading.batch import Batch
from conformance.grading.feedback import feedback, page_name
from conformance.grading.intake import Intake, listing, sort_out
from conformance.grading.matching import match
from conformance.grading.outcome import Outcome
from conformance.grading.plan import make_plan, plan_key
from conformance.grading.pool import cluster_pool, local_pool, usual_jobs
from conformance.grading.roster import Roster
from conformance.grading.score import Marks, days_late, figure, mark
from conformance.grading.seed import secret_of
from conformance.grading.store import Store, write_whole
from conformance.grading.summary import Grade, grades_table, summary
from conformance.render import as_csv, as_html

MOST_LISTED = 20


@dataclass(frozen=True)
class Request:
    """The arguments of `conformance grade`."""

    assignment: Path
    submissions: Path
    out: Path
    roster: Path | None = None
    column: str | None = None
    layout: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    unconfined: bool = False


@dataclass
class Graded:
    grades: list[Grade] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The number of submissions that were run, and not found among the stored results.
    ran: int = 0
    sheet: Path | None = None
    # The heading of the sheet's column that has the marks.
    column: str = ""


def grade(
    request: Request, progress: Callable[[int, int], None] = lambda done, total: None
) -> Graded:
    """Write grades.csv, the feedback pages, summary.html and, given a roster, the site's sheet."""
    path, out = assignment_file(request.assignment), request.out
    assignment = load_assignment(path)
    roster = Roster(request.roster, assignment, request.column) if request.roster else None
    spared = [one for one in (path, path.with_suffix(".seed"), out, request.roster) if one]
    with listing(request.submissions, spared) as entries:
        intake = sort_out(
            entries,
            assignment,
            zip_name=None if request.submissions.is_dir() else request.submissions.stem,
            known=roster.known() if roster else (),
            layout=request.layout,
        )
        if not intake.submissions:
            raise UsageError(f"{request.submissions} holds no submissions")
        _prepare(request)
        graded = _mark_all(request, assignment, intake, progress)
    if roster and request.roster:
        graded.sheet = out / f"gradebook{request.roster.suffix or '.csv'}"
        _enter_marks(request, assignment, intake, roster, graded)
    if intake.strays:
        graded.warnings.append(f"Left out, as they are nobody's: {_listed(intake.strays)}.")
    if request.unconfined:
        graded.warnings.append(
            "Submissions ran unconfined: they could read each other and the seed."
        )
    graded.grades.sort(key=lambda one: one.student)
    table = as_csv.write(grades_table(assignment, graded.grades))
    # Without the mark, a spreadsheet garbles whatever is not ASCII.
    write_whole(out / "grades.csv", table.encode("ascii" if table.isascii() else "utf-8-sig"))
    page = as_html.write(summary(assignment, graded.grades, graded.warnings))
    write_whole(out / "summary.html", page.encode())
    return graded


def _prepare(request: Request) -> None:
    out = request.out.resolve()
    own = (out, out / "feedback", out / "results", out / "grades.csv")
    if any(one and one.resolve() in own for one in (request.submissions, request.roster)):
        raise UsageError(f"--out {request.out} would overwrite an input")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("feedback", "results"):
        (out / name).mkdir(exist_ok=True)


def _mark_all(
    request: Request, assignment: Assignment, intake: Intake, progress: Callable[[int, int], None]
) -> Graded:
    path = assignment_file(request.assignment)
    secret = secret_of(assignment, path, request.out / "results")
    plan = make_plan(assignment, path.parent, secret, not request.unconfined)
    secrets = [
        path.parent,
        path,
        request.submissions,
        request.out,
        *filter(None, [request.roster]),
    ]
    batch = Batch(
        assignment,
        Store(request.out / "results", plan_key(plan)),
        partial(cluster_pool, plan, request.scheduler)
        if request.scheduler
        else partial(local_pool, plan, request.jobs or usual_jobs(), secrets),
    )
    graded = Graded()
    for one in intake.submissions:
        if not one.entries:
            graded.grades.append(_report(request, assignment, one.student, one.person))
    with closing(batch.outcomes([one for one in intake.submissions if one.entries])) as finished:
        for one, outcomes in finished:
            late = days_late(assignment.due, one.handed_in, one.is_late)
            graded.grades.append(
                _report(request, assignment, one.student, one.person, outcomes, late)
            )
            progress(len(graded.grades), len(intake.submissions))
    graded.ran = batch.ran
    is_dated = any(one.handed_in for one in intake.submissions) and assignment.due
    if (
        assignment.late_penalty + assignment.late_penalty_per_day
        and not is_dated
        and intake.layout != "canvas"
    ):
        graded.warnings.append(
            "No late penalty was applied: it needs `due`, and a download that gives times."
        )
    return graded


def _report(
    request: Request,
    assignment: Assignment,
    student: str,
    person: str,
    outcomes: Sequence[Outcome] = (),
    late: int = 0,
) -> Grade:
    """Write one student's page. With no outcomes, they are missing."""
    marks = mark(assignment, outcomes, late) if outcomes else Marks("missing")
    page = as_html.write(feedback(assignment, student, outcomes, marks))
    # The name is UTF-8 on disk whatever the locale.
    write_whole(request.out / "feedback" / os.fsdecode(page_name(student).encode()), page.encode())
    return Grade.of(student, person, marks, outcomes)


def _enter_marks(
    request: Request, assignment: Assignment, intake: Intake, roster: Roster, graded: Graded
) -> None:
    marks = {one.student: one.marks for one in graded.grades}
    matched, absent = match(roster, intake.submissions, intake.layout)
    totals = {
        row: marks[one.student].total
        for one, rows in matched.items()
        for row in rows
        if marks[one.student].status == "graded"
    }
    names = {one.student: roster.name_of(roster.rows[rows[0]]) for one, rows in matched.items()}
    graded.grades = [
        replace(one, person=names.get(one.student) or one.person) for one in graded.grades
    ]
    graded.column = roster.heading
    assert graded.sheet
    write_whole(graded.sheet, roster.filled(totals))
    graded.grades += [
        _report(request, assignment, id, name) for id, name in absent if id not in marks
    ]
    if unmatched := [one.student for one in intake.submissions if one not in matched]:
        graded.warnings.append(
            f"Not entered in the sheet, as no single row of it is theirs alone: {_listed(unmatched)}."
        )
    if roster.maximum and roster.maximum != assignment.points:
        graded.warnings.append(
            f"The sheet's column is out of {figure(roster.maximum)}, so the marks in it are scaled "
            f"from {figure(assignment.points)}."
        )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more
