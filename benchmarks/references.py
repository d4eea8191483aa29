"""Times each reference against its twin, on the cases that the checks use."""

import argparse
import pkgutil
import time

import conformance_fixtures
from sklearn.manifold import TSNE
from tabulate import tabulate

from conformance.catalogue import built_in, find_spec
from conformance.engine.agreement import twin_outputs
from conformance.engine.bank import draw_cases
from conformance.engine.jobs import run_here
from reference.projection import tsne


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def row(spec):
    cases = [case for case in draw_cases(spec, seed=1) if case.situation is None]
    reference = pkgutil.resolve_name(spec.reference)
    ours = seconds(lambda: [run_here(spec, reference, case) for case in cases], 2)
    theirs = seconds(lambda: [twin_outputs(spec, case) for case in cases], 2)
    return [spec.id, 1000 * ours, 1000 * theirs, ours / theirs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-digits", action="store_true", help="skip t-SNE on all 1,797 digits")
    rows = [row(spec) for spec in map(find_spec, built_in()) if spec.twin]
    if not parser.parse_args().no_digits:
        X, _ = conformance_fixtures.load("digits")
        ours = seconds(lambda: tsne.TSNE(random_state=0).fit_transform(X))
        theirs = seconds(lambda: TSNE(method="exact", random_state=0).fit_transform(X))
        rows.append(["tsne, all digits", 1000 * ours, 1000 * theirs, ours / theirs])
    rows.sort(key=lambda one: -one[3])
    print(tabulate(rows, ["method", "reference, ms", "twin, ms", "ratio"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
