"""Affinity propagation: the exemplars are compared exactly, where every convention agrees."""

from itertools import islice
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Spec,
    Twin,
    attribute,
    call,
    close,
    generated,
    holds,
    rounding,
    same_partition,
    twists,
    worst,
)
from conformance.kit.observations import MAX_ITER, RANDOM_STATE
from conformance.specs.clustering import _affinity_cases as cases
from conformance.specs.clustering._affinity_faults import FAULTS, MEAN_PREFERENCE, OWN_SUPPORT
from conformance.specs.clustering._centres import picks_the_nearest, whole_numbers
from conformance.specs.clustering._exposing import exposing
from reference.arrays import Array

REFERENCE = "reference.clustering.affinity_propagation:AffinityPropagation"


def messages(stem: str) -> Any:
    """Return the observation of a matrix of messages, under any of its usual names."""
    names = (f"{stem}y_", f"{stem}y", f"{stem}ies", f"{stem}y_matrix_")
    return attribute(f"{stem}ies_", shape="nn", optional=True, aliases=names)


spec = Spec(
    id="affinity_propagation",
    title="Affinity propagation",
    topic="Named: affinity propagation",
    reference=REFERENCE,
    twin=Twin("sklearn.cluster:AffinityPropagation"),
    interface=Interface(
        "clusterer",
        ("X",),
        {
            "labels": attribute("labels_", shape="n", holds="clusters"),
            # These two may be empty, so their shapes are left open.
            "exemplars": attribute("cluster_centers_indices_", holds="clusters", optional=True),
            "centres": attribute("cluster_centers_", optional=True),
            "predicted": call("predict", "X_new", shape="q", holds="clusters", optional=True),
            "similarities": attribute("affinity_matrix_", shape="nn", optional=True),
            "R": messages("responsibilit"),
            "A": messages("availabilit"),
            "rounds": attribute("n_iter_", shape="", optional=True),
        },
        (
            Parameter("preference", ("pref", "preferences"), optional=True),
            Parameter("damping", ("damping_factor", "lam", "damp"), optional=True),
            MAX_ITER,
            Parameter("convergence_iter", ("conv_iter", "convits"), optional=True),
            RANDOM_STATE,
        ),
    ),
    cases=[
        generated(cases.scattered, 6, damping=[0.5, 0.7]),
        exposing(REFERENCE, OWN_SUPPORT, cases.scattered),
        generated(cases.with_outlier, 2),
        generated(cases.heavily_damped, 2),
        generated(cases.by_default, 3),
        exposing(REFERENCE, MEAN_PREFERENCE, cases.by_default),
        generated(cases.cut_short, 1, damping=[0.85], max_iter=[3]),
        generated(cases.cut_short, 1, damping=[0.99], max_iter=[30]),
    ],
    domain=cases.is_well_posed,
    library=("sklearn.cluster.AffinityPropagation", "sklearn.cluster.affinity_propagation"),
)


@spec.requirement("affinity_propagation.clusters")
def clusters(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The clusters are those on which the messages settle."""
    if cases.is_cut_short(case):
        return None
    return same_partition(got.labels, want.labels, "The messages settle on other clusters.")


@spec.requirement(
    "affinity_propagation.exemplars", alone="The clusters are right, but not their exemplars."
)
def exemplars(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The exemplars are the points with r(k, k) + a(k, k) > 0."""
    if cases.is_cut_short(case):
        return None
    listed = np.sort(got.exemplars, axis=None)
    message = "cluster_centers_indices_ does not list the exemplars."
    return holds(np.array_equal(listed, want.exemplars), message, listed, want.exemplars)


def centres_of(case: Case, got: Outputs) -> Array | None:
    """Return cluster_centers_ as rows, or None if there are none to judge."""
    if cases.is_cut_short(case) or not got.centres.size or got.centres.size % case.X.shape[1]:
        return None
    return np.reshape(got.centres, (-1, case.X.shape[1]))


def names_of(case: Case, got: Outputs, centres: Array) -> Array:
    """Return each centre's label, which is that of the row nearest to it."""
    return np.asarray(got.labels[np.square(case.X[:, None] - centres).sum(axis=2).argmin(axis=0)])


@spec.requirement(
    "affinity_propagation.centres",
    alone="The clusters are right, but cluster_centers_ does not hold their exemplars' rows.",
)
def centres(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """cluster_centers_ holds the exemplars themselves."""
    if cases.is_cut_short(case):
        return None
    message = "cluster_centers_, here with each column sorted, is not the exemplars' rows."
    rows = centres_of(case, got)
    return close([] if rows is None else np.sort(rows, 0), np.sort(want.centres, 0), message)


@spec.requirement("affinity_propagation.predict", alone="predict misses the nearest exemplar.")
def predict(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """New points take the label of their most similar exemplar."""
    if (rows := centres_of(case, got)) is None:
        return None
    distances = -want.ref.similarities(case.X_new, rows)
    message = "A new point is not given its nearest exemplar."
    return picks_the_nearest(got.predicted, distances, names_of(case, got, rows), message)


@spec.requirement(
    "affinity_propagation.similarities",
    alone="The clusters are right, but affinity_matrix_ is not the negative squared distances.",
)
def similarities(case: Case, got: Outputs, want: Expected) -> Finding:
    """Off its diagonal, affinity_matrix_ holds the negative squared distances."""
    apart = 1 - np.eye(len(case.X))
    message = "The similarities are not −||xᵢ − xₖ||²."
    return close(got.similarities * apart, want.similarities * apart, message)


def last_rounds(case: Case, ref: Any) -> Array:
    """Return (R, A) after max_iter rounds, and one fewer and one more, as loops count differently."""
    rounds, count = (
        ref.rounds(cases.graph(case, ref), case.params["damping"]),
        case.params["max_iter"],
    )
    return np.array(list(islice(rounds, count + 1))[-3:])


@spec.requirement("affinity_propagation.messages")
def first_messages(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """After a few rounds from zero, the responsibilities and availabilities are the formulas'."""
    if case.params["max_iter"] > cases.FIRST_ROUNDS:
        return None
    states = want.derive(last_rounds)

    def matches(index: int, name: str, message: str) -> Finding | None:
        if not got.has(name):
            return None
        # People add noise to the similarities to break ties, and each message sums several.
        tolerance = rounding(np.abs(states).max(), len(case.X))
        found = [close(getattr(got, name), one[index], message, tolerance) for one in states]
        return min(found, key=lambda one: one.excess)

    return worst(
        matches(0, "R", "The responsibilities are not those of the formula."),
        matches(1, "A", "The availabilities are not those of the formula."),
    )


def in_the_end(case: Case, ref: Any) -> Array:
    return np.asarray(ref.AffinityPropagation(case.params["preference"]).fit(case.X).labels_)


@spec.requirement(
    "affinity_propagation.damping", alone="damping or max_iter is ignored: the fit runs to its end."
)
def damping(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With damping=0.99 the messages move so slowly that 30 rounds do not find the clusters."""
    if case.params["damping"] < 0.99 or not cases.is_cut_short(case):
        return None
    has_arrived = same_partition(got.labels, want.derive(in_the_end), "").outcome == "pass"
    return holds(not has_arrived, "It has the final clusters before the messages can show them.")


@spec.requirement(
    "affinity_propagation.rounds", alone="n_iter_ does not fit max_iter and convergence_iter."
)
def rounds(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """It stops when the exemplars have stood for convergence_iter rounds, or at max_iter."""
    least, most = 1, case.params["max_iter"] + 1
    if "convergence_iter" in case.needs:
        least, most = case.params["convergence_iter"] - 1, case.params["max_iter"] - 2
    return holds(least <= got.rounds <= most, f"n_iter_ is not from {least} to {most}.", got.rounds)


POINTS = [generated(cases.scattered, 1)]
spec.twist(twists.CONSTANT_FEATURE, twists.REFIT, twists.ONE_QUERY, count=1, of=POINTS)
spec.twist(whole_numbers(preference=2), count=1, of=POINTS)
spec.situation(
    "affinity_propagation.duplicate-rows",
    "edge",
    "It is right when a row is repeated.",
    generated(cases.repeated_row, 1),
)
spec.situation(
    "affinity_propagation.one-feature",
    "edge",
    "It is right when there is only one feature.",
    generated(cases.on_a_line, 1),
)
spec.situation(
    "affinity_propagation.zero-preference",
    "edge",
    "A preference of 0 is above every similarity, so each point is its own exemplar.",
    generated(cases.scattered, 1, preference=[0.0]),
)
spec.situation(
    "affinity_propagation.later-rounds",
    "edge",
    "The messages still follow the formulas once exemplars have emerged.",
    generated(cases.quick_to_choose, 2, max_iter=[cases.FIRST_ROUNDS], damping=[0.5, 0.7]),
    may_refuse=True,
)
spec.twist(twists.huge_offset(), twists.tiny_scale(preference=2), count=1, of=POINTS)

spec.capability(
    "default-preference",
    "preference=None, which stands for the median similarity",
    lambda case: case.params["preference"] is None,
    lambda case, got: bool(got.problems) or np.ptp(got.labels) == 0,
)
spec.capability(
    "unfinished-fits",
    "fits that end before there are any exemplars",
    cases.is_cut_short,
    lambda case, got: bool(got.problems),
)
for id, text in [
    ("damped-last", "Availabilities come from the new responsibilities before these are damped."),
    ("simultaneous", "Availabilities come from the responsibilities of the round before."),
]:
    edits = cases.SCHEDULES[id]
    spec.convention(id, text, axis="schedule", edits=edits, where=cases.is_cut_short)
for id, hint, edits, caught_by in FAULTS:
    spec.fault(id, hint, edits, caught_by=f"affinity_propagation.{caught_by}")
spec.caveat(
    "The exemplars are judged only where the messages settle alike for every order of updates, at "
    "six dampings from 0.5 to 0.9, so the handling of ties and oscillation is not judged."
)
spec.caveat(
    "With no responsibilities_ and availabilities_, the messages are judged by where they settle: "
    "an error that changes only their way there would pass.",
    when=lambda got: not (got.has("R") and got.has("A")),
)
