"""Grades a class from start to finish, and writes the reports."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment, assignment_file, load_assignment, spec_of
from conformance.grading.batch import Batch
from conformance.grading.entries import Refused
from conformance.grading.feedback import feedback, page_name
from conformance.grading.intake import Intake, Submission, listing, sort_out
from conformance.grading.locate import Code
from conformance.grading.matching import match
from conformance.grading.outcome import Outcome
from conformance.grading.pasted import Originals
from conformance.grading.plan import make_plan, plan_key
from conformance.grading.pool import cluster_pool, local_pool, usual_jobs
from conformance.grading.reports import SHEET, Reports
from conformance.grading.roster import Roster
from conformance.grading.score import Marks, days_late, figure, mark
from conformance.grading.seed import secret_of
from conformance.grading.store import Store
from conformance.grading.summary import Grade, grades_table, summary
from conformance.grading.unpack import unpack
from conformance.render import as_csv, as_html
from conformance.runner.template import TemplateProcess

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
    # One that has had a head start, if any.
    template: TemplateProcess | None = None


@dataclass
class Graded:
    grades: list[Grade] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The number of submissions that were run, and not found among the stored results.
    ran: int = 0
    sheet: Path | None = None
    # The heading of the sheet's column that has the marks.
    column: str = ""
    # The reports of an earlier run that were moved aside, and where to.
    moved: list[str] = field(default_factory=list)
    earlier: Path | None = None


def grade(
    request: Request, progress: Callable[[int, int], None] = lambda done, total: None
) -> Graded:
    """Write grades.csv, the feedback pages, summary.html and, given a roster, the site's sheet."""
    path, out = assignment_file(request.assignment), request.out
    assignment = load_assignment(path)
    if request.column and not request.roster:
        raise UsageError("--column names a column of --roster, which is not given")
    roster = Roster(request.roster, assignment, request.column) if request.roster else None
    spared = [
        one for one in (path, path.parent, path.with_suffix(".seed"), out, request.roster) if one
    ]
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
        _check_out(request)
        run = _Run(request, assignment, intake)
        run.mark_all(progress)
    if roster:
        run.enter_marks(roster)
    return run.finish()


def listed(names: Sequence[str], most: int = MOST_LISTED) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _check_out(request: Request) -> None:
    out = request.out.resolve()
    own = (out, out / "feedback", out / "results", out / "grades.csv")
    if any(one and one.resolve() in own for one in (request.submissions, request.roster)):
        raise UsageError(f"--out {request.out} would overwrite an input")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {request.out} is a file; give a folder")


class _Run:
    def __init__(self, request: Request, assignment: Assignment, intake: Intake) -> None:
        self._request, self._assignment, self._intake = request, assignment, intake
        self._path = assignment_file(request.assignment)
        self._reports = Reports(request.out)
        self._graded = Graded()

    def mark_all(self, progress: Callable[[int, int], None]) -> None:
        assignment, submissions = self._assignment, self._intake.submissions
        originals = Originals(spec_of(one, self._path.parent) for one in assignment.questions)
        batch, pasted = self._batch(), []
        for one in submissions:
            if not one.entries:
                self._report(one.student, one.person)
        with closing(batch.outcomes([one for one in submissions if one.entries])) as finished:
            for one, outcomes in finished:
                late = days_late(assignment.due, one.handed_in, one.is_late)
                self._report(one.student, one.person, outcomes, late)
                is_right = any(outcome.kind == "conforms" for outcome in outcomes)
                if is_right and originals.are_in(self._code_of(one)):
                    pasted.append(one.student)
                progress(len(self._graded.grades), len(submissions))
        self._graded.ran = batch.ran
        self._warn_of("Marked as usual, but with the reference's own text in them", sorted(pasted))
        self._graded.warnings += _on_lateness(assignment, self._intake)

    def enter_marks(self, roster: Roster) -> None:
        graded, submissions = self._graded, self._intake.submissions
        marks = {one.student: one.marks for one in graded.grades}
        matched, absent = match(roster, submissions, self._intake.layout)
        owners = {
            row: one.student
            for one, rows in matched.items()
            for row in rows
            if marks[one.student].status == "graded"
        }
        totals = {row: marks[student].total for row, student in owners.items()}
        names = {one.student: roster.name_of(roster.rows[rows[0]]) for one, rows in matched.items()}
        graded.grades = [
            replace(one, person=names.get(one.student) or one.person) for one in graded.grades
        ]
        graded.sheet, graded.column = self._request.out / f"{SHEET}{roster.ending}", roster.heading
        self._reports.write(graded.sheet.name, roster.filled(totals))
        for id, name in absent:
            if id not in marks:
                self._report(id, name)
        unmatched = [one.student for one in submissions if one not in matched]
        self._warn_of("Not entered in the sheet, as no single row of it is theirs alone", unmatched)
        changed = {owners[row] for row, total in totals.items() if roster.replaces(row, total)}
        self._warn_of(
            "The roster had other marks for these, which the sheet replaces", sorted(changed)
        )
        if roster.maximum and roster.maximum != self._assignment.points:
            graded.warnings.append(
                f"The sheet's column is out of {figure(roster.maximum)}, so the marks in it are "
                f"scaled from {figure(self._assignment.points)}."
            )

    def finish(self) -> Graded:
        graded, reports = self._graded, self._reports
        self._warn_of("Left out, as they are nobody's", self._intake.strays)
        self._warn_of(
            "Taken for further downloads of a student's work, of which the best answers count",
            self._intake.copies,
        )
        unsettled = [one.student for one in self._intake.submissions if one.is_unsettled_there]
        self._warn_of("Gradescope has only the marks so far for", unsettled, len(unsettled))
        if self._request.unconfined:
            graded.warnings.append(
                "Submissions ran unconfined: they could read each other and the seed."
            )
        graded.grades.sort(key=lambda one: one.student)
        table = as_csv.write(grades_table(self._assignment, graded.grades))
        # Without the mark, a spreadsheet garbles whatever is not ASCII.
        reports.write("grades.csv", table.encode("ascii" if table.isascii() else "utf-8-sig"))
        page = as_html.write(summary(self._assignment, graded.grades, graded.warnings))
        reports.write("summary.html", page.encode())
        reports.move_outdated(self._request.roster)
        graded.moved = sorted(reports.moved, key=lambda name: ("/" in name, name))
        graded.earlier = reports.earlier
        return graded

    def _batch(self) -> Batch:
        request, path, results = self._request, self._path, self._request.out / "results"
        secret = secret_of(self._assignment, path, results)
        plan = make_plan(self._assignment, path.parent, secret, not request.unconfined)
        inputs = (path.parent, path, request.submissions, request.out, request.roster)
        jobs = request.jobs or usual_jobs()
        return Batch(
            self._assignment,
            Store(results, plan_key(plan)),
            partial(cluster_pool, plan, request.scheduler)
            if request.scheduler
            else partial(local_pool, plan, jobs, [*filter(None, inputs)], request.template),
        )

    def _code_of(self, submission: Submission) -> str:
        with suppress(Refused):
            return Code(unpack(submission.entries, self._assignment.submission_mb)).text
        return ""

    def _report(
        self, student: str, person: str, outcomes: Sequence[Outcome] = (), late: int = 0
    ) -> None:
        """Write one student's page. With no outcomes, they are missing."""
        marks = mark(self._assignment, outcomes, late) if outcomes else Marks("missing")
        page = as_html.write(feedback(self._assignment, student, outcomes, marks))
        self._reports.write(f"feedback/{page_name(student)}", page.encode())
        self._graded.grades.append(Grade.of(student, person, marks, outcomes))

    def _warn_of(self, what: str, names: Sequence[str], most: int = MOST_LISTED) -> None:
        if names:
            self._graded.warnings.append(f"{what}: {listed(names, most)}.")


def _on_lateness(assignment: Assignment, intake: Intake) -> list[str]:
    times = [one.handed_in for one in intake.submissions if one.handed_in]
    if not assignment.late_penalty + assignment.late_penalty_per_day or intake.layout == "canvas":
        return []
    if not times or not assignment.due:
        return ["No late penalty was applied: it needs `due`, and a download that gives times."]
    if times[0].tzinfo and not assignment.due.tzinfo:
        return [f"`due` has no offset from UTC, so it is read in the download's, {times[0]:%z}."]
    return []
