"""Where a command's report and progress go."""

import os
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Self
lazy import shutil

import click
lazy from tqdm import tqdm

from conformance.errors import UsageError
from conformance.render import FORMATS, Report, render
from conformance.render.escape import one_line

PATH = click.Path(path_type=Path)
SUFFIXES = {
    ".json": "json",
    ".md": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".tex": "latex",
    ".xml": "junit",
}
# Naming one of these is a slip, which could cost the file.
NOT_REPORTS = (".py", ".ipynb", ".toml", ".seed", ".zip", ".pdf", ".xlsx", ".docx")
# A run that ends sooner than this shows no progress.
QUIET_SECONDS = 1.0


def note(message: str) -> None:
    """Say something beside the report."""
    click.echo(f"note: {one_line(message)}", err=True)


@dataclass(frozen=True)
class Output:
    """What --format and --out ask for."""

    format: str
    path: Path | None

    def spare(self, inputs: Iterable[str | Path | None]) -> None:
        """Refuse to write the report over one of the command's own inputs."""
        existing = [one for one in inputs if one and os.path.exists(one)]
        if self.path and self.path.exists() and any(map(self.path.samefile, existing)):
            raise UsageError(f"--out {self.path} would overwrite an input")

    def write(self, report: Report) -> None:
        """Write the report to the file, or else to standard output."""
        is_terminal = self.path is None and sys.stdout.isatty()
        text = render(report, self.format, **(_terminal() if is_terminal else {}))
        if self.path:
            self.path.write_bytes(text.encode(errors="backslashreplace"))
            return
        encoding = sys.stdout.encoding if self.format == "table" else "utf-8"
        try:
            click.echo(text.encode(encoding, "backslashreplace"), nl=False)
        except BrokenPipeError:
            # A reader that has seen enough, such as `head`, must not change the exit status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command --format and --out, which it receives, checked, as `output`."""

    @click.option(
        "--format",
        "chosen",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="By default a table, or what the suffix of --out stands for.",
    )
    @click.option(
        "--out",
        type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
        help="Write the report here, not to standard output.",
    )
    @wraps(command)
    def with_output(*args: Any, chosen: str | None, out: Path | None, **others: Any) -> Any:
        if out == Path("-"):
            out = None
        if out:
            _check_writable(out)
        implied = SUFFIXES.get(out.suffix.lower()) if out else None
        return command(*args, output=Output(chosen or implied or "table", out), **others)

    return with_output


class Progress:
    """Call it with (stage, done, total). It draws a bar on a terminal once the wait is long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._start < QUIET_SECONDS or not sys.stderr.isatty():
            return
        if self._bar is None:
            layout = "{l_bar}{bar}| {n}/{total}"
            self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=layout)
        self._bar.desc, self._bar.n, self._bar.total = stage, done, total
        self._bar.refresh()


def _check_writable(path: Path) -> None:
    if path.suffix.lower() in NOT_REPORTS:
        raise UsageError(f"--out {path}: no report is a {path.suffix} file")
    if not path.parent.is_dir():
        raise UsageError(f"--out {path}: there is no folder {path.parent}")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"--out {path} cannot be written")


def _terminal() -> dict[str, Any]:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return {"colour": not is_plain, "width": shutil.get_terminal_size().columns}
