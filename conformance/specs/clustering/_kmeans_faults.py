"""The mistakes that people make in k-means."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Case, Outputs, Spec, Trial, close
from conformance.specs.clustering._centres import is_settled
from reference.clustering import kmeans

DISTANCE = "(differences**2).sum(axis=2)"
MEAN = "X[labels == j].mean(axis=0)"
INERTIA = "((X - centres[labels]) ** 2).sum()"


def add_faults(spec: Spec) -> None:
    for id, hint, edits, caught_by in [
        (
            "manhattan-distance",
            "Points are assigned by Manhattan distance, but a mean minimises squared Euclidean distance.",
            {DISTANCE: "abs(differences).sum(axis=2)"},
            "nearest",
        ),
        (
            "square-of-sum",
            "The differences are summed and then squared, where they should be squared and then summed.",
            {DISTANCE: "differences.sum(axis=2) ** 2"},
            "nearest",
        ),
        (
            "first-two-features",
            "The distance uses only the first two features.",
            {DISTANCE: "(differences[..., :2] ** 2).sum(axis=2)"},
            "nearest",
        ),
        (
            "distance-skips-last-feature",
            "The distance leaves out the last feature.",
            {DISTANCE: "(differences[..., :-1] ** 2).sum(axis=2)"},
            "nearest",
        ),
        (
            "cross-term-not-doubled",
            "The expanded distance lacks the 2 in ||x||² − 2x·c + ||c||².",
            {DISTANCE: f"{DISTANCE} + X @ centres.T"},
            "nearest",
        ),
        (
            "median-update",
            "Centres move to the median of their points, not to the mean.",
            {MEAN: "np.median(X[labels == j], axis=0)"},
            "means",
        ),
        (
            "count-plus-one",
            "Each cluster's sum is divided by one more than its size.",
            {MEAN: "X[labels == j].sum(axis=0) / ((labels == j).sum() + 1)"},
            "means",
        ),
        (
            "mean-of-all-entries",
            "The mean is taken over all entries at once, with no axis=0.",
            {MEAN: "X[labels == j].mean()"},
            "means",
        ),
        (
            "repeated-rows-counted-once",
            "A row that is repeated counts only once in its cluster's mean, as it would in a set.",
            {MEAN: "np.unique(X[labels == j], axis=0).mean(axis=0)"},
            "duplicate-rows",
        ),
        (
            "inertia-not-squared",
            "inertia_ adds up distances, not squared distances.",
            {INERTIA: "np.linalg.norm(X - centres[labels], axis=1).sum()"},
            "inertia",
        ),
        (
            "inertia-averaged",
            "inertia_ is the mean of the squared distances, not their sum.",
            {INERTIA: f"{INERTIA} / len(X)"},
            "inertia",
        ),
    ]:
        spec.fault(id, hint, edits, caught_by=f"kmeans.{caught_by}")
    spec.symptom(
        "stops-early",
        "The steps are right, but the loop ends while assignments are still changing.",
    )(stops_early)
    spec.symptom(
        "labels-from-one",
        "The clusters are numbered from 1, but a label is the row of its centre, counted from 0.",
    )(labels_from_one)
    spec.symptom(
        "labels-of-another-run",
        "The labels and the centres have each settled, but do not belong together: "
        "keep both from the same run, in the same order.",
    )(labels_of_another_run)
    spec.symptom(
        "empty-cluster-nan",
        "A cluster that loses all its points gets the mean of nothing, NaN, as its centre.",
    )(empty_cluster_nan)


def stops_early(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """From each given start, the result lies on Lloyd's path, short of its end."""

    def is_on_the_way(case: Case, got: Outputs) -> bool:
        centres = case.params["init"]
        path = [centres := kmeans.lloyd(case.X, centres, 1)[0] for _ in range(40)]
        reached = [close(got.centres, step, "").outcome == "pass" for step in path]
        return any(reached) and not reached[-1]

    started = [one for one in failed if one.case.params["init"] is not None]
    return bool(started) and all(is_on_the_way(one.case, one.got) for one in started)


def labels_from_one(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return len(failed) > len(passed) and all(
        got.labels.min() >= 1 and got.labels.max() <= len(got.centres) for _, got, _ in failed
    )


def labels_of_another_run(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    def are_settled_apart(case: Case, got: Outputs) -> bool:
        own = kmeans.squared_distances(case.X, got.centres).argmin(axis=1)
        at_rest = close(got.centres, kmeans.update(case.X, own, got.centres), "").outcome == "pass"
        return at_rest and is_settled(case.X, got.labels) and bool((own != got.labels).any())

    return all(are_settled_apart(one.case, one.got) for one in failed)


def empty_cluster_nan(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Whole rows of the centres are NaN, while other rows are not."""
    runs = [run for one in failed for run in (one.got, *one.got.reruns) if run.problems]
    rows = [np.isnan(np.asarray(run.answer.values["centres"], float)).all(axis=1) for run in runs]
    return (
        bool(rows)
        and len(passed) > len(failed)
        and all(row.any() and not row.all() for row in rows)
    )
