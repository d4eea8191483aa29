"""Runs checks for the tests, with one template process and one bank per method."""

import ast
import atexit
from functools import cache
from pathlib import Path

import msgspec

from conformance.catalogue import find_spec
from conformance.engine.bank import Bank
from conformance.engine.check import check
from conformance.engine.options import Options
from conformance.kit.variants import edited_source
from conformance.messages import Source
from conformance.record import Record
from conformance.runner.launcher import Launcher

CANDIDATES = Path(__file__).parent / "candidates"
TWIN_MODULES = [
    f"sklearn.{name}"
    for name in (
        "cluster",
        "decomposition",
        "ensemble",
        "linear_model",
        "manifold",
        "mixture",
        "neural_network",
        "svm",
    )
]


@cache
def launcher(with_twins=False):
    started = Launcher(preload=TWIN_MODULES if with_twins else ())
    atexit.register(started.close)
    return started


@cache
def bank(method, seed):
    return Bank(find_spec(method), seed, stored=False)


def judge(method, source, **options):
    """Check a target or a Source. There is no twin column and no shrinking unless asked for."""
    source = Source(source) if isinstance(source, str) else source
    chosen = Options(**{"three_way": False, "shrink_calls": 0, **options})
    with_twins = source.target.startswith(("sklearn", "conformance.twins"))
    record = check(
        find_spec(method), source, launcher(with_twins), chosen, bank(method, chosen.seed)
    )
    # Every record that a test makes must survive being saved.
    return msgspec.json.decode(msgspec.json.encode(record), type=Record)


def from_text(text, symbol="Model", **details):
    return Source(f"candidate.py:{symbol}", files={"candidate.py": text.encode()}, **details)


def edited(method, edits):
    """Return the reference with these replacements, as a candidate."""
    module, _, symbol = find_spec(method).reference.partition(":")
    return from_text(edited_source(module, tuple(dict(edits).items())), symbol)


def correct_variants(method):
    """Return the targets in candidates/correct/METHOD.py, which lists them in __all__."""
    path = CANDIDATES / "correct" / f"{method}.py"
    statements = ast.parse(path.read_text(encoding="utf-8")).body if path.exists() else []
    lists = [one.value for one in statements if ast.unparse(one).startswith("__all__ =")]
    return [f"{path}:{name}" for names in lists for name in ast.literal_eval(names)]


def account(record):
    """Return what an assertion should show when the record is not the one expected."""
    lines = [f"{record.verdict}: {record.summary}", f"{record.conventions} {record.diagnoses}"]
    for one in record.requirements:
        if one.status not in ("pass", "not-applicable"):
            failure = one.failure and (
                one.failure.case,
                one.failure.message,
                one.failure.error,
                one.failure.tolerance,
            )
            lines.append(
                f"{one.id} {one.status} {one.candidate_vs_reference} {failure or one.note}"
            )
    return "\n".join(lines + record.notes)


def failed(record):
    return {one.id for one in record.requirements if one.status in ("fail", "crash", "timeout")}


def named(record):
    return [one.id for one in record.diagnoses]
