"""Mutates each reference mechanically, and counts the mutants that a check catches.

A mutant that passes is equivalent if it gives the reference's outputs on the cases of other
seeds too, or if it follows another accepted convention. One that gives other outputs that are
just as right, say by another tie rule, is listed with the reason in still_correct/METHOD.toml.
Those lists are model-labelled, so the share is given both with and without them. A mutant that
the report calls narrow, since it has lost a whole capability, is counted with those listed.
"""

import argparse
import importlib
import pkgutil
import random
import sys
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.mutations import mutants_of
from conformance.catalogue import built_in, find_spec
from conformance.engine.candidate import Candidate
from conformance.engine.jobs import run_here
from conformance.engine.oracle import Oracle
from conformance.engine.readings import Reading
from conformance.kit.outputs import same_outputs
from tests.checking import bank, from_text, judge, launcher

STILL_CORRECT = Path(__file__).parent / "still_correct"
OTHER_SEEDS = (101, 102, 103)
KINDS = ("caught", "equivalent", "still correct", "missed")


def lines_run(spec, file):
    """Return the lines of the file that the reference runs. Other methods may share the file."""
    lines = set()

    def trace(frame, event, argument):
        if frame.f_code.co_filename != file:
            return None
        lines.add(frame.f_lineno)
        return trace

    sys.settrace(trace)
    for case in bank(spec.id, 0).cases:
        run_here(spec, pkgutil.resolve_name(spec.reference), case.replace(reruns=case.reruns[:2]))
    sys.settrace(None)
    return lines


def gives_same_outputs(spec, source):
    with Candidate(launcher(), spec, source, spec.seconds) as candidate:
        for seed in OTHER_SEEDS:
            oracle = Oracle(bank(spec.id, seed))
            stress = {one.id for one in spec.situations if one.level == "stress"}
            cases = [case for case in bank(spec.id, seed).cases if case.situation not in stress]
            for case, got in candidate.run(cases).items():
                reference = oracle.reference(case, Reading())
                if not (same_outputs(got, reference) or (got.raised and reference.raised)):
                    return False
    return True


def measure(spec, sample):
    """Return the count of each kind of mutant, having printed those that are missed."""
    module, _, symbol = spec.reference.partition(":")
    file = importlib.import_module(module).__file__
    mutants = list(mutants_of(Path(file).read_text(encoding="utf-8"), lines_run(spec, file)))
    listed = STILL_CORRECT / f"{spec.id}.toml"
    reasons = tomllib.loads(listed.read_text(encoding="utf-8")) if listed.exists() else {}
    own_conventions = judge(spec.id, spec.reference).conventions
    counts = Counter()
    for mutant in random.Random(0).sample(mutants, min(sample, len(mutants))):
        source = from_text(mutant.source, symbol)
        record = judge(spec.id, source, diagnose=False, seconds=spec.seconds / 10)
        broke = record.requirements[:1] and record.requirements[0].status in ("crash", "timeout")
        if record.verdict == "deviates" or broke or not record.requirements:
            kind = "caught"
        elif record.verdict == "conforms" and (
            record.conventions != own_conventions or gives_same_outputs(spec, source)
        ):
            kind = "equivalent"
        elif record.verdict == "conforms" and (mutant.label in reasons or record.declined):
            kind = "still correct"
        else:
            kind = "missed"
            print(f"  {spec.id}, {record.verdict}: {mutant.label}", flush=True)
        counts[kind] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(built_in()))
    parser.add_argument("--sample", type=int, default=30, help="mutants per method, at most")
    arguments = parser.parse_args()
    total = Counter()
    for method in arguments.methods:
        counts = measure(find_spec(method), arguments.sample)
        print(f"{method}: " + ", ".join(f"{counts[kind]} {kind}" for kind in KINDS), flush=True)
        total += counts
        bank.cache_clear()
    caught, wrong = total["caught"], total["caught"] + total["missed"]
    print("all: " + ", ".join(f"{total[kind]} {kind}" for kind in KINDS))
    print(
        f"caught {caught / wrong:.1%} of the non-equivalent mutants, or "
        f"{caught / (wrong + total['still correct']):.1%} if those listed as still correct count"
    )
    return caught < 0.98 * wrong


if __name__ == "__main__":
    sys.exit(main())
