"""The `conformance` command. Each subcommand is a module of its name that defines `command`."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any, NoReturn
lazy import traceback

import click

from conformance.errors import UsageError, unknown_name
lazy from conformance.render.escape import one_line

# The summaries stand here so that --help imports no command.
COMMANDS = {
    "check": "Judge one implementation, and name its mistake.",
    "compare": "Set candidates, the reference and scikit-learn side by side.",
    "render": "Write a saved JSON record in another format.",
    "list": "List the methods, with their scikit-learn twins.",
    "explain": "Show a method's interface, requirements and known faults.",
    "examples": "Work out the lectures' examples.",
    "assignment": "Create or export an assignment, or check your work on one.",
    "grade": "Mark a class's submissions.",
}
ERROR, INTERRUPTED = 2, 130


class Commands(click.Group):
    """Imports only the command that is run, and keeps exit status 1 for `deviates`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown_name("command", cmd_name, COMMANDS)
        return import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **options: Any) -> NoReturn:
        # The matrices are small, and starting BLAS's threads takes longer than a check.
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
            os.environ.setdefault(name, "1")
        # Imports make many objects and little garbage, and the last collection frees nothing of use.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        try:
            status = super().main(*args, **{**options, "standalone_mode": False})
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            status = ERROR
        except click.ClickException as error:
            status = complain(error.format_message())
        except UsageError as error:
            status = complain(str(error))
        except OSError as error:
            status = complain(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            )
        except click.Abort:
            status = INTERRUPTED
        except Exception:
            traceback.print_exc()
            status = complain("this is a fault in ml-conformance, not in the candidate")
        sys.exit(status if isinstance(status, int) else 0)


def complain(message: str) -> int:
    """Print an error as one line, and return its exit status."""
    click.echo(f"error: {one_line(message)}", err=True)
    return ERROR


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ml-conformance")
def main() -> None:
    """Is this machine-learning implementation mathematically right?

    Exit status: 0 conforms, 1 deviates, 2 error, 3 inconclusive.
    """
