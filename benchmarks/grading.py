"""Times `conformance grade` on classes of distinct notebooks.

    python -m benchmarks.grading 200 2000
    python -m benchmarks.grading --folder DIR    # holds assignment.toml and submissions/

Each class is graded from cold in a process of its own. "Students" is the CPU time inside their
fits and calls, on hidden and public cases alike. "Ours" is all other CPU time: the grader, the
template, and the forking, confining and loading of each worker, with the one fit that may be
made to see how a candidate is called.
"""

import argparse
import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

ASSIGNMENT = """
title = "Benchmark"
seed = "benchmark"
question = [
  {name = "entropy", method = "entropy", symbol = "entropy", points = 2},
  {name = "kmeans", method = "kmeans", symbol = "KMeans", points = 4},
  {name = "logistic", method = "logistic_regression", symbol = "Logistic", points = 4},
]
"""
CELLS = """
import numpy as np
---
def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(shares * np.log2(shares))
---
class KMeans:
    def __init__(self, n_clusters, random_state=0):
        self.k, self.rng = n_clusters, np.random.default_rng(random_state)

    def fit(self, X):
        centres = self.rng.permutation(np.unique(X, axis=0))[: self.k].astype(float)
        labels = None
        for _ in range(200):
            nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
            if np.array_equal(nearest, labels):
                break
            labels = nearest
            for j in set(labels):
                centres[j] = np.mean(X[labels == j], axis=0)
        self.cluster_centers_, self.labels_ = centres, labels
---
class Logistic:
    def fit(self, X, y):
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError("only two classes")
        A = np.column_stack([X, np.ones(len(X))])
        self.w = np.zeros(A.shape[1])
        for _ in range(1000):
            self.w -= A.T @ (1 / (1 + np.exp(-A @ self.w)) - y) / len(y) / 2 + self.w / 20

    def predict_proba(self, X):
        p = 1 / (1 + np.exp(-X @ self.w[:-1] - self.w[-1]))
        return np.column_stack([1 - p, p])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
---
print(entropy(np.loadtxt("labels.csv")))
"""
# Two in five are correct, and the others have one mistake each.
EDITS = [("", ""), ("", ""), ("log2", "log"), ("np.mean", "np.median"), (" - self.w[-1]", "")]


def write_class(folder: Path, size: int) -> None:
    (folder / "assignment.toml").write_text(ASSIGNMENT)
    (folder / "submissions").mkdir()
    for number in range(size):
        text = CELLS.replace(*EDITS[number % len(EDITS)]).replace("200", str(200 + number))
        cells = [{"cell_type": "code", "source": cell.strip()} for cell in text.split("---")]
        (folder / "submissions" / f"s{number:05}.ipynb").write_text(json.dumps({"cells": cells}))


def measure(folder: Path, jobs: int) -> dict[str, float]:
    """Run the command in this process, adding up the time that each answer reports."""
    from conformance.cli import main as conformance
    from conformance.runner.worker import Worker

    receive, spent = Worker.receive, [0.0]

    def counting(worker: Worker, seconds: float) -> object:
        reply = receive(worker, seconds)
        spent[0] += getattr(reply, "cpu_seconds", 0.0)
        return reply

    Worker.receive = counting  # type: ignore[method-assign, assignment]
    with tempfile.TemporaryDirectory() as out:
        command = ["grade", str(folder), str(folder / "submissions"), "--out", out]
        with suppress(SystemExit), redirect_stdout(None):
            conformance(command + (["--jobs", str(jobs)] if jobs else []))
        with open(Path(out, "grades.csv"), encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {
        "size": len(rows),
        "mean": sum(float(row["total"]) for row in rows) / len(rows),
        "students": spent[0],
        "grader": own.ru_utime + own.ru_stime,
        "workers": children.ru_utime + children.ru_stime - spent[0],
        "megabytes": own.ru_maxrss / 1024,
    }


def report(folder: Path, jobs: int) -> None:
    """Print one class's row. The wall time is that of the whole process."""
    command = [sys.executable, "-m", "benchmarks.grading", f"--measure={folder}", f"--jobs={jobs}"]
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    got = json.loads(subprocess.check_output(command, env=os.environ | threads))
    wall = time.perf_counter() - start
    cores = min(len(os.sched_getaffinity(0)), jobs or sys.maxsize)
    grader, workers = (1000 * got[name] / got["size"] for name in ("grader", "workers"))
    ours = f"{grader + workers:.0f} ({grader:.0f} + {workers:.0f})"
    print(
        f"{got['size']:4}  {got['mean']:9.2f}  {wall:6.1f}  {got['students']:10.1f}  "
        f"{wall * cores / got['students']:25.2f}  {ours:>31}  {got['megabytes']:7.0f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", type=int, nargs="*", default=[200, 2000])
    parser.add_argument("--folder", type=Path, help="a class of your own, in place of the sizes")
    parser.add_argument("--jobs", type=int, default=0)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return print(json.dumps(measure(arguments.measure, arguments.jobs)))
    print(
        "size  mean mark  wall s  students s  wall ÷ (students ÷ cores)  ours ms each (grader + workers)  peak MB"
    )
    if arguments.folder:
        return report(arguments.folder, arguments.jobs)
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_class(Path(folder), size)
            report(Path(folder), arguments.jobs)
    return None


if __name__ == "__main__":
    main()
