"""Times every method's check, cold and warm, beside check_estimator on its twin.

All are whole processes. The candidate is the method's first correct NumPy variant from the
tests, and the faulty one is the reference with its first known fault.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.timing import CONFORMANCE, wall
from conformance.catalogue import built_in, find_spec
from conformance.kit.variants import edited_source
from tests.checking import correct_variants

CHECK_ESTIMATOR = """
import pkgutil, sys
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator
twin = pkgutil.resolve_name(sys.argv[1])
check_estimator(twin(LogisticRegression()) if "OneVs" in sys.argv[1] else twin(), on_fail=None, on_skip=None)
"""


def row(spec, folder):
    module, _, symbol = spec.reference.partition(":")
    faulty = folder / f"{spec.id}.py"
    faulty.write_text(edited_source(module, spec.faults[0].edits), encoding="utf-8")
    cache = {"CONFORMANCE_CACHE": str(folder / spec.id)}
    check = [CONFORMANCE, "check", "--method", spec.id]
    cold = wall([*check, correct_variants(spec.id)[0]], 1, **cache)
    warm = wall([*check, correct_variants(spec.id)[0]], **cache)
    warm_faulty = wall([*check, f"{faulty}:{symbol}"], allowed=(1,), **cache)
    if (
        spec.interface.role == "function"
        or not spec.twin
        or not spec.twin.target.startswith("sklearn")
    ):
        return [spec.id, cold, warm, warm_faulty, None, None, None]
    theirs = wall([sys.executable, "-c", CHECK_ESTIMATOR, spec.twin.target], 1)
    return [spec.id, cold, warm, warm_faulty, theirs, theirs / warm, cold / theirs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(built_in()))
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(find_spec(method), Path(folder)) for method in parser.parse_args().methods]
    columns = [[value for value in column if value] for column in list(zip(*rows, strict=True))[1:]]
    for summary in (statistics.median, min, max):
        rows.append([summary.__name__, *(summary(one) if one else None for one in columns)])
    headers = ["method", "cold, s", "warm, s", "warm and faulty, s", "check_estimator, s"]
    print(tabulate(rows, [*headers, "warm speed-up", "cold ÷ theirs"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
