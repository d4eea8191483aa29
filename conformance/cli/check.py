"""`conformance check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from conformance.cli import complain
from conformance.cli.judging import file_of, judging_options, pairs, require_name, setting
from conformance.cli.output import PATH, Output, Progress, output_options
from conformance.render.escape import one_line
from conformance.runner.launcher import Launcher
lazy from conformance.engine.options import Options
lazy from conformance.engine.session import Session
lazy from conformance.messages import Source
lazy from conformance.record import EXIT_STATUS
lazy from conformance.render.check import check_report


@click.command("check")
@click.argument("target")
@judging_options
@click.option("--set", "fixed", metavar="NAME=VALUE", multiple=True, help="Fix an argument.")
@click.option(
    "--guess", metavar="SUBJECT=VALUE", multiple=True, help="Replace a guess that a report shows."
)
@click.option(
    "--adapter", metavar="FILE.py:FUNCTION", help="Gives the candidate the method's interface."
)
@click.option(
    "--data",
    type=PATH,
    metavar="FILE",
    help="Also measure agreement on this table.",
)
@click.option("--label", metavar="COLUMN", help="The table's column of labels or targets.")
@output_options
def command(
    target: str,
    method: str | None,
    fixed: Sequence[str],
    guess: Sequence[str],
    adapter: str | None,
    data: Path | None,
    label: str | None,
    output: Output,
    **options: Any,
) -> int:
    """Judge one implementation, and name its mistake.

    TARGET is package.module:Name, path/file.py:Name or path/notebook.ipynb:Name.

    Exit status: 0 conforms, 1 deviates, 2 error, 3 inconclusive.
    """
    settings = {name: setting(value) for name, value in pairs("--set", fixed).items()}
    require_name(target)
    overrides = pairs("--guess", guess)
    output.spare([file_of(target), file_of(adapter), data])
    # The launcher comes first, so that its process imports NumPy while this one does.
    with Launcher() as launcher, Progress() as progress:
        source = Source(target, adapter, settings, overrides)
        record = Session(launcher).check(
            source,
            method,
            Options(**options, progress=progress),
            data=data,
            label=label,
            # HTML can be rendered from the JSON later.
            pictures=output.format in ("html", "json"),
        )

    never_ran = record.verdict == "error" and not record.requirements
    says_more = record.adapter_source or record.notes or record.output
    if not never_ran or says_more or output.format != "table" or output.path:
        output.write(check_report(record))
    if never_ran:
        complain(record.summary)
    elif output.path:
        click.echo(one_line(f"{record.verdict}: see {output.path}"), err=True)
    return EXIT_STATUS[record.verdict]
