"""What is particular to the specs of DBSCAN and agglomerative clustering."""

import numpy as np
import pytest

from conformance.kit import Case
from conformance.specs.clustering._merges import can_be_reached
from reference.clustering import agglomerative
from tests.checking import account, edited, failed, judge, named

SIGNATURE = ', linkage: str = "ward") -> None:'


def test_kmeans_is_not_ward():
    record = judge("agglomerative", "sklearn.cluster:KMeans")
    assert "agglomerative.partition" in failed(record), account(record)


@pytest.mark.parametrize("linkage", agglomerative.LINKAGES)
def test_with_no_linkage_parameter_only_ward_conforms(linkage):
    edits = {SIGNATURE: f") -> None:\n        linkage = {linkage!r}"}
    record = judge("agglomerative", edited("agglomerative", edits))
    assert record.verdict == ("conforms" if linkage == "ward" else "deviates"), account(record)


@pytest.mark.parametrize(
    ("labels", "is_reachable"), [([0, 0, 1, 2], True), ([0, 1, 1, 2], True), ([0, 1, 2, 2], False)]
)
def test_a_tie_may_be_broken_either_way_but_nothing_else(labels, is_reachable):
    case = Case({"X": np.array([[0], [1], [2], [3.5]])}, {"linkage": "complete"})
    assert can_be_reached(np.array(labels), case, agglomerative) == is_reachable


@pytest.mark.parametrize(
    ("method", "edits", "diagnosis"),
    [
        ("agglomerative", {"= n_clusters, linkage": "= n_clusters, 'ward'"}, "ignores-linkage"),
        (
            "agglomerative",
            {"(nodes[a], nodes[b])": "(n + step - 1, step + 1) if step else (0, 1)"},
            "tree",
        ),
        ("agglomerative", {"else paid": "else np.cumsum(paid)"}, "heights"),
        (
            "dbscan",
            {
                "if labels[seed] != NOISE:": "if False:",
                "& (labels == NOISE))": "& (labels != cluster))",
                "frontier.extend(reached[is_core[reached]])": "pass",
            },
            "clusters-in-pieces",
        ),
        ("dbscan", {">= min_samples": ">= min_samples - 1"}, "min_samples-one-less"),
        (
            "dbscan",
            {"_ = np.flatnonzero(is_core)": "_ = np.flatnonzero(self.labels_ >= 0)"},
            "core",
        ),
    ],
)
def test_a_mistake_outside_the_catalogue_is_named(method, edits, diagnosis):
    record = judge(method, edited(method, edits))
    assert named(record) == [diagnosis], account(record)


def test_noise_may_not_share_a_label_with_a_cluster():
    edits = {"= grow_clusters(near, is_core)": "= grow_clusters(near, is_core).clip(0)"}
    assert "dbscan.noise" in failed(judge("dbscan", edited("dbscan", edits)))
