"""`conformance assignment`."""

from dataclasses import replace
from pathlib import Path

import click

from conformance.cli.output import PATH, Output, note, output_options
from conformance.render.escape import one_line
lazy from conformance.grading.assignment import assignment_file, load_assignment
lazy from conformance.grading.export import export as write_export
lazy from conformance.grading.feedback import feedback_report
lazy from conformance.grading.plan import make_plan
lazy from conformance.grading.scaffold import create
lazy from conformance.grading.score import figure, mark
lazy from conformance.grading.single import judge_paths


@click.group("assignment")
def command() -> None:
    """Create an assignment, export it, or check your own work against it."""


@command.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("more", metavar="[ID]...", nargs=-1)
@click.option(
    "--method",
    "methods",
    metavar="ID",
    multiple=True,
    required=True,
    help="A method from `conformance list`. More may follow.",
)
@click.option("--title", help="By default the folder's name.")
def new(folder: Path, more: tuple[str, ...], methods: tuple[str, ...], title: str | None) -> None:
    """Write assignment.toml, starter files and a model solution."""
    ids = [id for given in (*methods, *more) for id in given.split(",") if id]
    for path in create(folder, ids, title):
        click.echo(one_line(str(path)))


@command.command()
@click.argument("assignment", type=PATH)
@click.option(
    "--to",
    required=True,
    type=click.Choice(["gradescope", "prairielearn", "students"], case_sensitive=False),
)
@click.option("--out", type=PATH, required=True, help="A new folder, or a name that ends in .zip.")
@click.option(
    "--image", default="ml-conformance-grader", help="The Docker image that PrairieLearn is to run."
)
def export(assignment: Path, to: str, out: Path, image: str) -> None:
    """Write the students' copy, or a hosted grader's bundle."""
    write_export(assignment_file(assignment), to, out, image, note)
    click.echo(one_line(str(out)))


@command.command()
@click.argument("assignment", type=PATH)
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@output_options
def check(assignment: Path, files: tuple[Path, ...], output: Output) -> int:
    """Mark your own files on the public cases. They run unconfined, with your rights.

    The exit status is 0 if every answer is correct, and otherwise 1.
    """
    path = assignment_file(assignment)
    output.spare([path, *files])
    loaded = load_assignment(path)
    outcomes = judge_paths(loaded, make_plan(loaded, path.parent, None, confined=False), files)
    # Nobody will review a student's own check.
    marks = replace(mark(loaded, outcomes), status="graded")
    output.write(feedback_report(loaded, "public cases", outcomes, marks))
    if output.path:
        earned = f"{figure(marks.total)} / {figure(loaded.points)}"
        click.echo(one_line(f"{earned}: see {output.path}"), err=True)
    return int(any(one.kind != "conforms" for one in outcomes))
