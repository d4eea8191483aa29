"""Checks every twin and correct variant over many seeds, and counts those that do not conform."""

import argparse
import sys
import time
from collections import Counter

from conformance.catalogue import built_in, find_spec
from tests.checking import account, bank, correct_variants, judge


def measure(method, seeds):
    """Return the count of each verdict, having printed every one that is not `conforms`."""
    spec = find_spec(method)
    targets = [spec.twin.target if spec.twin else spec.reference, *correct_variants(method)]
    verdicts = Counter()
    for seed in seeds:
        for target in targets:
            record = judge(method, target, seed=seed, diagnose=False)
            verdicts[record.verdict] += 1
            if record.verdict != "conforms":
                print(
                    f"  {method}, seed {seed}, {target.rpartition(':')[2]}: {account(record)}",
                    flush=True,
                )
        bank.cache_clear()
    return verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(built_in()))
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    arguments = parser.parse_args()
    total = Counter()
    for method in arguments.methods:
        started = time.perf_counter()
        verdicts = measure(method, range(arguments.first, arguments.first + arguments.seeds))
        print(f"{method}: {dict(verdicts)} in {time.perf_counter() - started:.0f} s", flush=True)
        total += verdicts
    print(f"all: {total.total()} checks, {total['deviates']} false alarms, {dict(total)}")
    return total["conforms"] < total.total()


if __name__ == "__main__":
    sys.exit(main())
