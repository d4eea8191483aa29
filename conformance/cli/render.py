"""`conformance render`."""

from pathlib import Path

import click

from conformance.cli.output import PATH, Output, output_options
from conformance.record import Record
from conformance.render.check import check_report
from conformance.render.comparison import comparison_report
from conformance.render.saved import read_record


@click.command("render")
@click.argument("path", metavar="RECORD.json", type=PATH)
@output_options
def command(path: Path, output: Output) -> None:
    """Write what `check` or `compare` saved as JSON in another format. Nothing is run."""
    output.spare([path])
    saved = read_record(path)
    output.write(check_report(saved) if isinstance(saved, Record) else comparison_report(saved))
