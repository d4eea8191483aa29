"""Times every interface as a user calls it, on small and large inputs, with a warm cache."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.timing import CONFORMANCE, wall
from conformance.render import FORMATS
from tests.checking import correct_variants

METHOD = "logistic_regression"
TARGETS = correct_variants(METHOD)
CHECK = [CONFORMANCE, "check", TARGETS[0], "--method", METHOD]
CALLS = f"import conformance\nfor _ in range({{}}): assert conformance.check({TARGETS[0]!r}, {METHOD!r})"


def table_of(rows, folder):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 8))
    y = X @ rng.normal(size=8) + 2 * rng.logistic(size=rows) > 0
    path = folder / f"{rows}.csv"
    header = ",".join([*(f"x{column}" for column in range(8)), "label"])
    np.savetxt(path, np.c_[X, y], fmt="%.5g", delimiter=",", header=header, comments="")
    return str(path)


def commands(folder):
    python = sys.executable
    ours, unrelated = folder / "test_ours.py", folder / "test_unrelated.py"
    ours.write_text(f"import conformance\ntest = conformance.as_tests({TARGETS[0]!r}, {METHOD!r})")
    unrelated.write_text("def test(): assert 1 + 1 == 2")
    pytest = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", str(folder)]
    yield 'python -c "import numpy"', [python, "-c", "import numpy"]
    yield "--help", [CONFORMANCE, "--help"]
    yield "list", [CONFORMANCE, "list"]
    yield "explain", [CONFORMANCE, "explain", METHOD]
    yield "examples", [CONFORMANCE, "examples"]
    for format in FORMATS:
        yield f"check --format {format}", [*CHECK, "--format", format]
    yield "check --level stress", [*CHECK, "--level", "stress"]
    yield "check --profile thorough", [*CHECK, "--profile", "thorough"]
    for rows in (1_000, 10_000):
        yield (
            f"check --data, {rows:,} rows",
            [*CHECK, "--data", table_of(rows, folder), "--label", "label"],
        )
    yield "compare, 2 candidates", [CONFORMANCE, "compare", *TARGETS, "--method", METHOD]
    yield "Python, 1 check", [python, "-c", CALLS.format(1)]
    yield "Python, 20 checks", [python, "-c", CALLS.format(20)]
    yield "pytest, 1 candidate", [*pytest, str(ours)]
    yield "pytest, an unrelated test", [*pytest, str(unrelated)]


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, command in commands(Path(folder)):
            # The median of five leaves out the first run, which fills the cache.
            allowed = (0, 1) if "stress" in command else (0,)
            rows.append([name, wall(command, 5, allowed, CONFORMANCE_CACHE=folder)])
    print(
        tabulate(
            [[*row, row[1] / rows[0][1]] for row in rows],
            ["command", "s", "× numpy"],
            floatfmt=".2f",
        )
    )


if __name__ == "__main__":
    main()
