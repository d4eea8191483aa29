"""What the specs of the two nearest-neighbour methods share."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    at_most,
    data,
    generated,
    twists,
)
from conformance.kit.judges import ROUNDING
from conformance.specs.neighbours._knn_symptoms import SYMPTOMS
from reference.arrays import Array

N_NEIGHBORS = Parameter(
    "n_neighbors",
    ("k", "K", "n_neighbours", "num_neighbors", "num_neighbours", "neighbors", "k_neighbors"),
)
LIBRARY = (
    "sklearn.neighbors.KNeighborsClassifier",
    "sklearn.neighbors.KNeighborsRegressor",
    "sklearn.neighbors.RadiusNeighborsClassifier",
    "sklearn.neighbors.RadiusNeighborsRegressor",
)
# A query with more ways than this to choose among tied rows is not judged.
MOST_CHOICES = 300
# In these units no two points are as much as ½ apart.
SMALL_UNITS = 2**-6

DISTANCE = "np.sqrt((differences**2).sum(axis=2))"
NEAREST = 'distance.argsort(kind="stable")[:k]'

# As (id, hint, edits).
FAULTS = [
    (
        "manhattan-distance",
        "The distance is the Manhattan distance, not the Euclidean.",
        {DISTANCE: "abs(differences).sum(axis=2)"},
    ),
    (
        "largest-difference",
        "The distance is the largest difference in any one feature, not the Euclidean distance.",
        {DISTANCE: "abs(differences).max(axis=2)"},
    ),
    (
        "square-of-sum",
        "The differences are summed and then squared, where they should be squared and then summed.",
        {DISTANCE: "abs(differences.sum(axis=2))"},
    ),
    (
        "first-two-features",
        "The distance uses only the first two features.",
        {DISTANCE: "np.sqrt((differences[..., :2] ** 2).sum(axis=2))"},
    ),
    (
        "cross-term-not-doubled",
        "The expanded distance lacks the 2 in ||q||² − 2q·x + ||x||².",
        {DISTANCE: "np.sqrt((differences**2).sum(axis=2) + queries @ X.T)"},
    ),
    (
        "centred-cross-term-not-doubled",
        "The expanded distance between the centred points lacks the 2 in ||q||² − 2q·x + ||x||².",
        {
            DISTANCE: "np.sqrt((differences**2).sum(axis=2) + (queries - X.mean(0)) @ (X - X.mean(0)).T)"
        },
    ),
    (
        "furthest-neighbours",
        "The k furthest rows are taken, not the k nearest.",
        {NEAREST: "distance.argsort()[-k:]"},
    ),
    (
        "nearest-skipped",
        "The nearest row is skipped, as if it were the query itself.",
        {NEAREST: "distance.argsort()[1 : k + 1]"},
    ),
    (
        "only-the-kth-neighbour",
        "Only the k-th nearest row is used, not all of the k nearest.",
        {NEAREST: "distance.argsort()[k - 1 : k]"},
    ),
    (
        "ranks-for-row-numbers",
        "The rows' ranks are used where their numbers are needed: the targets no longer match the distances.",
        {NEAREST: "distance.argsort().argsort()[:k]"},
    ),
]
# As (id, hint, what replaces NEAREST, the situation that catches it).
AWKWARD_FAULTS = [
    (
        "zero-distance-skipped",
        "A training row at distance 0 from the query is skipped, though it is the nearest.",
        "np.where(distance > 0, distance, np.inf).argsort()[:k]",
        "training-rows",
    ),
    (
        "equal-distances-merged",
        "Of rows that are equally far only one is kept, as when distances are the keys of a dict.",
        "len(distance) - 1 - np.unique(distance[::-1], return_index=True)[1][:k]",
        "tied-distances",
    ),
    (
        "first-tied-row-repeated",
        "The first of several equally far rows is taken for each of them, as when a row is looked up by its distance.",
        "(distance == np.sort(distance)[:k, None]).argmax(axis=1)",
        "tied-distances",
    ),
]


def tie_breaks(distance: Array, k: int) -> Iterator[tuple[Array, int]]:
    """Yield (distances, k) for each choice among the rows that tie for k-th place.

    Taking all of them, and so more than k, is one of the choices. Among rows that are only nearly
    tied, rounding decides which count as such.
    """
    kth = np.sort(distance)[min(k, len(distance)) - 1]
    tied = np.flatnonzero(np.abs(distance - kth) <= ROUNDING * distance.max())
    closer = int((distance < distance[tied].min()).sum())
    yield distance, k
    if (spare := closer + len(tied) - k) <= 0:
        return
    if math.comb(len(tied), spare) > MOST_CHOICES:
        raise OverflowError
    levels = np.unique(distance[tied])
    in_groups = (
        np.flatnonzero(np.isin(distance, some))
        for count in range(len(levels) if 2 ** len(levels) <= MOST_CHOICES else 1)
        for some in combinations(levels, count)
    )
    for passed_over in chain(map(np.array, combinations(tied, spare)), in_groups):
        if len(passed_over) <= spare:
            is_out = np.isin(np.arange(len(distance)), passed_over)
            yield np.where(is_out, 2 * distance.max() + 1, distance), k + spare - len(passed_over)


def possible_answers(name: str, case: Case, ref: Any) -> Array:
    """Return a row per query of every prediction that some tie rule gives, padded with NaN."""
    k = case.params["n_neighbors"]
    model = getattr(ref, name)(k).fit(case.X, case.y)
    possible = []
    for row in ref.distances(case.X_new * 1.0, case.X * 1.0):
        answers: set[float] = set()
        try:
            for distance, model.n_neighbors in tie_breaks(row, k):
                answers.update(model.answers(distance).tolist())
        except OverflowError:
            answers.clear()
        possible.append(sorted(answers))
    width = max(1, *map(len, possible))
    return np.array([answers + [np.nan] * (width - len(answers)) for answers in possible], float)


def in_units(drawn: Data, scale: float) -> Data:
    return {**drawn, "X": drawn["X"] * scale, "X_new": drawn["X_new"] * scale}


def on_a_grid(rng: Random, targets: Callable[[Random, int], Array]) -> Data:
    """Rows and queries on a lattice, so that many rows are equally far from a query."""
    lattice = np.indices((5, 4)).reshape(2, -1).T - 1.0
    X = rng.permutation(lattice)[:15]
    return {"X": X, "y": targets(rng, len(X)), "X_new": np.vstack([lattice, lattice[:8] + 0.5])}


def complete(
    spec: Spec,
    draw: Callable[[Random], Data],
    text: str,
    tolerance: Callable[[Case], Tolerance],
    faults: Sequence[tuple[str, str, dict[str, str]]],
) -> None:
    """Add the requirement, situations and faults. `draw` makes an ordinary case."""

    def possible(case: Case, ref: Any) -> Array:
        return possible_answers(spec.reference.partition(":")[2], case, ref)

    def neighbours(case: Case, got: Outputs, want: Expected) -> Finding:
        options = want.derive(possible)
        errors = np.nan_to_num(np.abs(options - got.predictions[:, None]), nan=np.inf)
        expected = options[np.arange(len(options)), errors.argmin(axis=1)]
        error = errors.min(axis=1)[~np.isnan(expected)].max(initial=0)
        message = "No choice of the k nearest rows gives this prediction."
        return at_most(error, tolerance(case), message, got.predictions, expected)

    def training_rows(rng: Random) -> Data:
        """Thirds are not exact, so an expanded square can come out just below 0."""
        drawn = draw(rng)
        return {**drawn, "X": drawn["X"] / 3, "X_new": drawn["X"] / 3}

    def lattice(rng: Random) -> Data:
        return on_a_grid(rng, lambda rng, count: draw(rng)["y"][:count])

    def five_rows(rng: Random) -> Data:
        drawn = draw(rng)
        rows = np.r_[drawn["y"].argmin(), drawn["y"].argmax(), rng.choice(len(drawn["y"]), 3)]
        return {**drawn, "X": drawn["X"][:5], "y": drawn["y"][rows]}

    neighbours.__doc__ = text
    spec.requirement(f"{spec.id}.neighbours")(neighbours)
    plain = [generated(draw, 2, n_neighbors=[3, 5])]
    whole = ("X", "X_new", "y") if spec.interface.role == "regressor" else ("X", "X_new")
    spec.twist(twists.DUPLICATE_ROWS, twists.REFIT, twists.integers(whole, scale=3), of=plain)
    spec.twist(
        twists.CONSTANT_FEATURE,
        twists.ONE_FEATURE,
        twists.FAR_QUERY,
        twists.ONE_QUERY,
        count=1,
        of=plain,
    )
    for name, sentence, source in [
        (
            "training-rows",
            "A query that is a training row has that row as a neighbour.",
            generated(training_rows, 2, n_neighbors=[1, 3]),
        ),
        (
            "tied-distances",
            "Rows that are equally far may be chosen in any way.",
            generated(lattice, 2, n_neighbors=[3, 4]),
        ),
        (
            "large-units",
            "It is right when the distances are in the thousands.",
            generated(lambda rng: in_units(draw(rng), 2**12), 1, n_neighbors=[3]),
        ),
    ]:
        spec.situation(f"{spec.id}.{name}", "edge", sentence, source)
    spec.situation(
        f"{spec.id}.all-rows",
        "edge",
        "It is right when every row is a neighbour, or demands more rows than neighbours.",
        generated(five_rows, 1, n_neighbors=[5]),
        may_refuse=True,
    )
    spec.twist(twists.huge_offset(), twists.tiny_scale(), of=plain)
    for id, hint, edits in [*FAULTS, *faults]:
        spec.fault(id, hint, edits, caught_by=f"{spec.id}.neighbours")
    for id, hint, nearest, situation in AWKWARD_FAULTS:
        spec.fault(id, hint, {NEAREST: nearest}, caught_by=f"{spec.id}.{situation}")
    for id, hint, shows in SYMPTOMS:
        spec.symptom(id, hint)(shows)
    spec.convention(
        "standardised-features",
        "The features are standardised before distances are measured.",
        accepted=False,
        edits={
            "queries[:, None, :] - X[None, :, :]": "(queries[:, None] - X) / (X.std(0) + (X.std(0) == 0))"
        },
    )


def is_well_posed(case: Case) -> bool:
    return case.params["n_neighbors"] <= len(case.X)


def with_more_queries(rng: Random, drawn: Data) -> Data:
    """Only a query near a border shows a wrong neighbour, so many are asked."""
    return {**drawn, "X_new": data.queries(rng, drawn["X"], 40)}
