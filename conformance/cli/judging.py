"""The options that `check` and `compare` share."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
lazy import ast

import click

from conformance.errors import UsageError
lazy from conformance.cache import cache_folder
lazy from conformance.child.layout import File

WORDS = {"true": True, "false": False, "none": None, "null": None, "inf": float("inf")}


def judging_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --method, and the options that are fields of the engine's Options."""
    options = [
        click.option(
            "--method",
            metavar="ID",
            help="An id from `conformance list`, or a spec FILE.py. Inferred where it is clear.",
        ),
        click.option("--accept", metavar="ID", multiple=True, help="Let a convention pass."),
        click.option("--reject", metavar="ID", multiple=True, help="Do not let a convention pass."),
        click.option(
            "--require",
            metavar="CAPABILITY",
            multiple=True,
            help="Do not let the candidate decline it.",
        ),
        click.option(
            "--level",
            type=click.Choice(["core", "edge", "stress"], case_sensitive=False),
            default="edge",
            show_default=True,
            help="The highest level that counts.",
        ),
        click.option(
            "--profile",
            type=click.Choice(["standard", "thorough"], case_sensitive=False),
            default="standard",
            callback=_keep_search_files_in_cache,
            show_default=True,
            help="thorough adds a live search for failing inputs.",
        ),
        click.option(
            "--seed",
            type=click.IntRange(0, 2**63 - 1),
            metavar="N",
            default=0,
            help="Draw other cases.",
        ),
        click.option(
            "--timeout",
            "seconds",
            type=click.FloatRange(0, 1e6, min_open=True),
            callback=_refuse_nan,
            metavar="SECONDS",
            help="Time allowed for one fit.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _refuse_nan(context: click.Context, option: click.Parameter, seconds: float | None) -> Any:
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("it is not a number.")
    return seconds


def _keep_search_files_in_cache(
    context: click.Context, option: click.Parameter, profile: str
) -> str:
    """Hypothesis would otherwise leave a folder in the user's own."""
    if profile == "thorough":
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(cache_folder() / "hypothesis"))
    return profile


def require_name(target: str) -> None:
    """Given only a file, say what in it could be checked."""
    if target.lower().endswith((".py", ".ipynb")) and os.path.isfile(target):
        names = ", ".join(sorted(File(Path(target), Path(target).read_bytes()).functions))
        raise UsageError(f"give {target}:Name; it defines {names or 'no class or function'}")


def pairs(option: str, given: Sequence[str]) -> dict[str, str]:
    """Split each NAME=VALUE."""
    found = {}
    for one in given:
        name, equals, value = (part.strip() for part in one.partition("="))
        if not name or not equals:
            raise UsageError(f"{option} takes NAME=VALUE, not {one!r}")
        found[name] = value
    return found


def setting(text: str) -> Any:
    """Read a value as a Python literal, or else as a word."""
    try:
        return ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError:
        return WORDS.get(text.lower(), text)


def file_of(target: str | None) -> str | None:
    """Return the part of a target that may be a path."""
    return target and target.rpartition(":")[0]
