"""k nearest neighbours for classes: any rule for tied distances and tied votes is right."""

from functools import partial

from conformance.kit import (
    EXACT,
    Data,
    Interface,
    Random,
    Spec,
    Twin,
    data,
    example,
    generated,
    twists,
)
from conformance.kit.observations import PREDICTED_LABELS, may_be_binary
from conformance.specs.neighbours import _knn as shared


def overlapping(rng: Random, count: int = 2, features: data.Span = (2, 4)) -> Data:
    drawn = data.classes(rng, count, (22, 32), features, separation=0.6, stretch=2, offset=3)
    return shared.with_more_queries(rng, drawn)


def small_units(rng: Random) -> Data:
    return shared.in_units(overlapping(rng), shared.SMALL_UNITS)


spec = Spec(
    id="knn_classifier",
    title="k-nearest-neighbour classifier",
    topic="Named: k-nearest neighbours",
    reference="reference.neighbours.knn:KNeighborsClassifier",
    twin=Twin("sklearn.neighbors:KNeighborsClassifier", {"algorithm": "kd_tree"}),
    interface=Interface(
        "classifier", ("X", "y"), {"predictions": PREDICTED_LABELS}, (shared.N_NEIGHBORS,)
    ),
    cases=[
        generated(overlapping, 4, n_neighbors=[3, 1, 4, 7]),
        generated(partial(overlapping, features=(6, 6)), 1, n_neighbors=[5]),
        generated(partial(overlapping, count=3), 4, n_neighbors=[5, 2, 1, 11]),
        generated(partial(overlapping, count=5), 3, n_neighbors=[6, 3, 9]),
        generated(small_units, 1, n_neighbors=[1]),
        example("iris", partial(data.named, "iris", rows=36), n_neighbors=5),
        example("digits", partial(data.named, "digits", rows=40, features=12), n_neighbors=3),
    ],
    domain=shared.is_well_posed,
    library=shared.LIBRARY,
)

WINNERS = "classes[votes == votes.max()]"
VOTERS = "voters = nearest(distance, self.n_neighbors)"
LEAST_TOTAL = f"""{VOTERS}
        _, cast, tally = np.unique(self.y_.take(voters), return_inverse=True, return_counts=True)
        if sum(tally == tally.max()) > 1:
            voters = voters[cast == np.bincount(cast, distance[voters]).argmin()]"""
shared.complete(
    spec,
    overlapping,
    "Each prediction is a most common class among the k nearest training rows.",
    lambda case: EXACT,
    [
        (
            "least-common-class",
            "The class with the fewest votes is chosen.",
            {WINNERS: "classes[votes == votes.min()]"},
        ),
        (
            "largest-label",
            "The largest label among the neighbours is chosen, not the most common.",
            {WINNERS: "classes[-1:]"},
        ),
        (
            "smallest-label",
            "The smallest label among the neighbours is chosen, not the most common.",
            {WINNERS: "classes[:1]"},
        ),
        (
            "position-for-label",
            "The position of the largest count is returned, not the label that has it.",
            {WINNERS: "np.flatnonzero(votes == votes.max())"},
        ),
        (
            "tie-goes-outside",
            "A tied vote goes to the nearest row's class, even if that is not one of the tied classes.",
            {WINNERS: f"{WINNERS} if sum(votes == votes.max()) == 1 else labels[:1]"},
        ),
        (
            "tie-goes-to-least-total",
            "A tied vote goes to the class of least total distance, even if that is not one of the tied classes.",
            {VOTERS: LEAST_TOTAL},
        ),
        (
            "k-made-odd",
            "An even n_neighbors is raised by one.",
            {"[:k]": "[: k | 1]"},
        ),
        (
            "labels-averaged",
            "The neighbours' labels are averaged and rounded, which is a majority only for 0 and 1.",
            {WINNERS: "np.rint(labels.mean() + np.array([-1e-9, 1e-9]))"},
        ),
        (
            "median-label",
            "The median of the neighbours' labels is taken, which is a majority only for two classes.",
            {
                WINNERS: "np.arange(np.sort(labels)[(len(labels) - 1) // 2], np.sort(labels)[len(labels) // 2] + 1)"
            },
        ),
    ],
)
spec.twist(
    twists.OTHER_LABELS,
    of=[generated(partial(overlapping, count=count), 1, n_neighbors=[3]) for count in (2, 3)],
)
may_be_binary(spec, "predictions")
spec.capability("even-k", "an even n_neighbors", lambda case: case.params["n_neighbors"] % 2 == 0)
for id, power, text in [
    ("distance-weighted", 1, "distance"),
    ("squared-distance-weighted", 2, "squared distance"),
]:
    spec.convention(
        id,
        f"Each neighbour's vote is divided by its {text}.",
        axis="weights",
        accepted=False,
        edits={
            "(labels: Array)": "(labels: Array, weights: Array)",
            "np.bincount(ballots)": "np.bincount(ballots, weights).astype('f4')",
            "self.y_[voters]": f"self.y_[voters], (distance[voters] + 1e-12) ** -{power}",
        },
    )
