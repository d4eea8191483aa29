"""`conformance compare`."""

from collections.abc import Sequence
from typing import Any

import click

from conformance.cli import complain
from conformance.cli.judging import file_of, judging_options, require_name
from conformance.cli.output import Output, Progress, output_options
from conformance.runner.launcher import Launcher
lazy from conformance.engine.options import Options
lazy from conformance.engine.session import Session
lazy from conformance.messages import Source
lazy from conformance.render.comparison import comparison_report


@click.command("compare")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@judging_options
@output_options
def command(targets: Sequence[str], method: str | None, output: Output, **options: Any) -> int:
    """Set candidates, the reference and scikit-learn side by side.

    Exit status: 2 if a target could not be run, and otherwise 0, whatever the verdicts.
    """
    for target in targets:
        require_name(target)
    output.spare(map(file_of, targets))
    with Launcher() as launcher, Progress() as progress:
        sources = [Source(target) for target in targets]
        chosen = Options(**options, progress=progress)
        comparison = Session(launcher).compare(sources, method, chosen)

    output.write(comparison_report(comparison))
    broken = [one for one in comparison.records if one.verdict == "error"]
    return max((complain(f"{one.target}: {one.summary}") for one in broken), default=0)
