"""`conformance grade`."""

from functools import partial
from typing import Any

import click

from conformance.cli.output import PATH, Progress, note
from conformance.render.escape import one_line
from conformance.runner.launcher import head_start
lazy from conformance.grading.course import Request, grade, listed
lazy from conformance.grading.summary import headline

LAYOUTS = ("plain", "canvas", "moodle", "blackboard", "gradescope")


@click.command("grade")
@click.argument("assignment", type=PATH)
@click.argument("submissions", type=PATH)
@click.option(
    "--out", type=PATH, required=True, metavar="DIR", help="Where the reports and results go."
)
@click.option(
    "--roster", type=PATH, metavar="FILE", help="The course site's sheet, to be filled in."
)
@click.option(
    "--column",
    metavar="HEADING",
    help="The roster's column for the marks, if it is not the title's.",
)
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    help="By default it is recognised.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Submissions to run at once; by default two more than the cores.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the submissions on this dask cluster.")
@click.option("--unconfined", is_flag=True, help="Run the submissions with all your own rights.")
def command(**arguments: Any) -> None:
    """Mark a class's submissions.

    ASSIGNMENT is its TOML file. SUBMISSIONS is a folder or a zip, with a file or a folder per
    student, or as a course site delivers it. Run it again to resume, or after changing points.
    """
    # The template imports NumPy while this process does.
    with head_start(not arguments["unconfined"]) as template, Progress() as progress:
        request = Request(**arguments, template=template)
        graded = grade(request, partial(progress, "submissions"))
    for warning in graded.warnings:
        note(warning)
    if graded.earlier:
        note(f"What this run replaced is kept in {graded.earlier}: {listed(graded.moved, 3)}.")
    written = [
        "grades.csv",
        "feedback/",
        "summary.html",
        *([graded.sheet.name] if graded.sheet else []),
    ]
    click.echo(f"{headline(graded.grades)}; {graded.ran} run now.")
    click.echo(one_line(f"Wrote {', '.join(written)} in {request.out}"))
    if graded.sheet:
        click.echo(one_line(f"{graded.sheet.name} has the marks under {graded.column}"))
