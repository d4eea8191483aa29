"""Checks every reference and every twin, and writes the agreement tables to reports/.

It fails if a reference deviates at any level, or a twin at its defaults on core or edge cases.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path

from conformance.catalogue import built_in, find_spec
from conformance.engine.bank import Bank
from conformance.engine.check import check
from conformance.engine.options import Options
from conformance.messages import Source
from conformance.render import as_markdown, render
from conformance.render.check import check_report
from conformance.render.document import Document, Paragraph, Table
from conformance.runner.launcher import Launcher

REPORTS = Path(__file__).parent.parent / "reports"
HELD = ("pass", "not-applicable")


@cache
def launcher():
    return Launcher(preload=["sklearn.cluster", "sklearn.ensemble", "sklearn.manifold"])


def validate(method):
    """Return the records of the reference and of the twin, both checked up to stress."""
    spec = find_spec(method)
    bank = Bank(spec, stored=False)
    reference = check(spec, Source(spec.reference), launcher(), Options("stress"), bank)
    (REPORTS / "methods" / f"{method}.md").write_text(
        render(check_report(reference), "markdown"), encoding="utf-8"
    )
    options = Options("stress", three_way=False, diagnose=False, shrink_calls=0)
    return reference, spec.twin and check(spec, Source(spec.twin.target), launcher(), options, bank)


def twin_conforms(twin):
    ordinary = [one for one in twin.requirements if one.level != "stress"]
    return bool(ordinary) and all(one.status in HELD for one in ordinary)


def share(reference, *levels):
    counts = [one.reference_vs_twin for one in reference.requirements if one.level in levels]
    cases = sum(one.cases for one in counts if one)
    return f"{sum(one.agreeing for one in counts if one)} of {cases}" if cases else None


def agreement_page(results):
    rows = [
        [
            reference.method,
            len(reference.requirements),
            reference.verdict,
            twin and ("conforms" if twin_conforms(twin) else "DEVIATES"),
            share(reference, "core", "edge"),
            share(reference, "stress"),
        ]
        for reference, twin in results
    ]
    headers = ["method", "requirements", "reference, all levels", "twin, core and edge"]
    headers += ["agreeing, core and edge", "agreeing, stress"]
    note = (
        f"Written by tox, with scikit-learn {version('scikit-learn')}. The last two columns count "
        "the judgements, one per requirement and case, on which the twin at tight tolerances agrees "
        "with the reference. Each method's full table is written to reports/methods/."
    )
    return Document("The reference and scikit-learn", [Paragraph(note), Table(headers, rows)])


def differences_page(results):
    rows = [
        [
            one.id,
            one.text,
            f"{one.cases - one.candidate_vs_reference.agreeing} of {one.cases}",
            one.failure.message[:120],
            one.failure.error and float(f"{one.failure.error:.2g}"),
        ]
        for _, twin in results
        for one in (twin.requirements if twin else ())
        if one.failure
    ]
    note = (
        f"The requirements that scikit-learn {version('scikit-learn')} fails at its defaults, and "
        "the reference meets. All are at the stress level. For the input and a snippet that replays "
        "it, run: conformance check TWIN --method ID --level stress"
    )
    headers = ["requirement", "statement", "cases failed", "what happens", "error"]
    return Document("Where scikit-learn differs", [Paragraph(note), Table(headers, rows)])


def main():
    (REPORTS / "methods").mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2) as pool:
        results = list(pool.map(validate, built_in()))
    pages = {"agreement": agreement_page, "where-scikit-learn-differs": differences_page}
    for name, page in pages.items():
        (REPORTS / f"{name}.md").write_text(as_markdown.write(page(results)), encoding="utf-8")
    wrong = [reference for reference, _ in results if reference.verdict != "conforms"]
    wrong += [twin for _, twin in results if twin and not twin_conforms(twin)]
    for record in wrong:
        print(f"{record.target} as {record.method}: {record.summary}")
    print(f"{len(results)} methods validated, {len(wrong)} wrong; the tables are in reports/")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
