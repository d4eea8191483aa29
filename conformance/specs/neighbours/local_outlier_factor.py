"""The local outlier factor: its scores are unique wherever no two rows tie for k-th place."""

from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    Twin,
    attribute,
    call,
    close,
    data,
    example,
    generated,
    holds,
    rounding,
    twists,
    worst,
)
from conformance.specs.neighbours._knn import N_NEIGHBORS
from reference.arrays import Array
from reference.neighbours.knn import distances
from reference.neighbours.local_outlier_factor import USUAL_LIMIT

# Distances that differ by less than this share may swap places in single precision.
NEARLY_TIED = 1e-4


def two_densities(rng: Random, features: data.Span = (2, 4)) -> Data:
    """A tight cluster, a loose one and three stray rows: 24 in all, so that eighths are whole."""
    d = data.between(rng, features)
    spreads = np.repeat([0.3, 1.0, 4.0], [9, 12, 3])[:, None]
    Z = spreads * rng.normal(size=(24, d)) + 3 * (spreads == 0.3)
    return {"X": data.skew(rng, rng.permutation(Z), stretch=2, offset=2)}


def with_setting(name: str, rng: Random) -> Case:
    drawn = two_densities(rng)
    if name == "novelty":
        drawn["X_new"] = data.queries(rng, drawn["X"], 12)
    return Case({**drawn, "setting": name}, needs=(name,))


def mirrored(rng: Random) -> Data:
    """Two rows tie for the centre's k-th place, and either gives it the same factor."""
    half = data.on_grid(rng.normal(size=(7, 2)))
    return {"X": rng.permutation(np.vstack([half, -half, [[0, 0]]]))}


def iris() -> Data:
    """A little jitter parts the distances that one decimal leaves tied."""
    X = data.named("iris", rows=24)["X"]
    return {"X": data.on_grid(X + np.random.default_rng(0).uniform(-0.04, 0.04, X.shape))}


def has_clear_neighbours(case: Case) -> bool:
    """Only interchangeable rows tie for k-th place, and no neighbourhood is nearly a point."""
    X, k = case.X * 1.0, case.params["n_neighbors"]
    if k >= len(X):
        return False
    own = distances(X, X)
    np.fill_diagonal(own, np.inf)
    D = np.vstack([own, distances(case.data.get("X_new", X[:0]), X)])
    kth = D.argsort(axis=1)[:, k - 1]
    radius = D[np.arange(len(D)), kth][:, None]
    is_copy = (X[kth][:, None] == X).all(axis=2)
    if {*map(tuple, X)} == {*map(tuple, -X)}:
        is_centre = np.r_[~X.any(axis=1), np.zeros(len(D) - len(X), bool)]
        is_copy |= is_centre[:, None] & (X[kth][:, None] == -X).all(axis=2)
    is_tied = (np.abs(D - radius) <= NEARLY_TIED * radius) & ~is_copy
    return not is_tied.any() and radius.min() > 0.02 * X.std(axis=0).max()


NEW_POINTS = generated(partial(with_setting, "novelty"), 2, n_neighbors=[3, 6], novelty=[True])

spec = Spec(
    id="local_outlier_factor",
    title="Local outlier factor",
    topic="Named: outlier detection",
    reference="reference.neighbours.local_outlier_factor:LocalOutlierFactor",
    twin=Twin("sklearn.neighbors:LocalOutlierFactor", {"algorithm": "kd_tree"}),
    interface=Interface(
        "density",
        ("X",),
        {
            "negated": attribute("negative_outlier_factor_", shape="n", optional=True),
            "factors": attribute(
                "outlier_factor_",
                shape="n",
                optional=True,
                unless="negated",
                aliases=("lof_", "lof", "lof_scores_", "lof_scores", "scores_", "decision_scores_"),
            ),
            "new_scores": call("score_samples", "X_new", shape="q", optional=True),
            "flags": call("fit_predict", "X", shape="n", optional=True, unless="new_scores"),
        },
        (
            N_NEIGHBORS,
            Parameter("contamination", optional=True),
            Parameter("novelty", optional=True),
        ),
    ),
    cases=[
        generated(two_densities, 6, n_neighbors=[3, 5, 2, 8, 1, 12]),
        generated(partial(two_densities, features=(6, 6)), 1, n_neighbors=[4]),
        generated(
            partial(with_setting, "contamination"),
            4,
            n_neighbors=[4, 6, 3],
            contamination=[0.125, 0.375, "auto", "auto"],
        ),
        NEW_POINTS,
        generated(mirrored, 1, n_neighbors=[3]),
        example("iris", iris, n_neighbors=5),
    ],
    domain=has_clear_neighbours,
    library=("sklearn.neighbors.LocalOutlierFactor", "pyod"),
)


def slack(scores: Array) -> Tolerance:
    """A factor is a ratio of distances, the smaller of which magnifies any rounding."""
    return rounding(np.abs(scores).max(), amplified=10)


@spec.requirement(
    "local_outlier_factor.factor", essential="the rows' scores as negative_outlier_factor_"
)
def factor(case: Case, got: Outputs, want: Expected) -> Finding:
    """A row's factor is its neighbours' mean reachability density divided by its own."""
    # Under another name, the sign is anybody's choice.
    scores = got.negated if got.has("negated") else -np.abs(got.factors)
    return close(
        scores, want.negated, "The scores are not the local outlier factors.", slack(want.negated)
    )


@spec.requirement(
    "local_outlier_factor.new-points",
    alone="The training rows' scores are right, but score_samples is not: a new point's neighbours are its k nearest training rows.",
)
def new_points(case: Case, got: Outputs, want: Expected) -> Finding:
    """With novelty=True, a new point is scored against its k nearest training rows."""
    message = "The scores of new points are not their negated local outlier factors."
    return close(got.new_scores, want.new_scores, message, slack(want.new_scores))


@spec.requirement(
    "local_outlier_factor.flags",
    alone="The scores are right, but fit_predict does not give −1 to the rows that they single out, and 1 to the rest.",
)
def flags(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """fit_predict gives −1 to the rows of highest factor, as many as contamination says."""
    if not np.isin(got.flags, (-1, 1)).all():
        return holds(False, "fit_predict gives values other than −1 and 1.", got.flags, want.flags)
    lof, flagged, margin = -want.negated, got.flags == -1, slack(want.negated).value
    lowest_out, highest_in = lof[flagged].min(initial=np.inf), lof[~flagged].max(initial=0)
    message = "A row is called an outlier while one with a higher factor is not."
    in_order = holds(highest_in <= lowest_out + margin, message, got.flags, want.flags)
    if case.data.get("setting") != "contamination":
        return in_order
    if (share := case.params["contamination"]) == "auto":
        is_right = highest_in - margin <= USUAL_LIMIT <= lowest_out + margin
    else:
        # Quantiles are defined in several ways, which differ by one row, and by any that tie.
        ranked, count = np.r_[np.inf, np.inf, np.sort(lof)[::-1], 0, 0], round(share * len(lof))
        is_right = (
            highest_in - margin <= ranked[count + 1] and ranked[count + 2] <= lowest_out + margin
        )
    message = f"The number of outliers does not fit contamination={share!r}."
    return worst(in_order, holds(is_right, message, got.flags, want.flags))


def sets_contamination(kind: type, case: Case) -> bool:
    is_set = case.data.get("setting") == "contamination"
    return is_set and isinstance(case.params["contamination"], kind)


def copies(rng: Random) -> Data:
    X = two_densities(rng)["X"]
    return {"X": rng.permutation(np.vstack([X, X[:5]]))}


PLAIN = [generated(two_densities, 2, n_neighbors=[3, 5])]
spec.twist(twists.CONSTANT_FEATURE, twists.ONE_FEATURE, twists.REFIT, count=1, of=PLAIN)
spec.twist(twists.integers(scale=40), count=1, of=PLAIN)
spec.twist(twists.ONE_QUERY, count=1, of=[NEW_POINTS])
spec.situation(
    "local_outlier_factor.duplicate-rows",
    "edge",
    "A row's copy is its neighbour, at distance 0.",
    generated(copies, 2, n_neighbors=[3, 4]),
)
spec.situation(
    "local_outlier_factor.all-rows",
    "edge",
    "It is right when every other row is a neighbour.",
    generated(two_densities, 1, n_neighbors=[23]),
)
spec.twist(twists.huge_offset(), twists.tiny_scale(), of=PLAIN)

spec.capability("novelty", "new points", lambda case: bool(case.params["novelty"]))
spec.capability("automatic-limit", 'contamination="auto"', partial(sets_contamination, str))
spec.capability("outlier-share", "a share as contamination", partial(sets_contamination, float))

spec.convention("exactly-k", "A neighbourhood holds exactly k rows.", axis="ties", default=True)
spec.convention(
    "ties-included",
    "A neighbourhood holds every row that ties for k-th place, as in the original paper.",
    axis="ties",
    edits={"ranks < k": "D <= np.sort(D, axis=1)[:, [k - 1]]"},
)

REACH = "np.maximum(k_distance[None, :], D)"
for id, hint, edits in [
    (
        "own-neighbour",
        "Each row is counted among its own k neighbours, at distance 0.",
        {"np.fill_diagonal(D, np.inf)": "pass"},
    ),
    (
        "own-k-distance",
        "reach(p, o) uses the k-distance of p, where it should use that of the neighbour o.",
        {REACH: "np.maximum(D.max(axis=1, where=near, initial=0)[:, None], D)"},
    ),
    (
        "plain-distances",
        "The density uses plain distances, with no max against the neighbour's k-distance.",
        {REACH: "D"},
    ),
    (
        "reach-is-minimum",
        "reach(p, o) is the smaller of the distance and the k-distance, where it should be the larger.",
        {REACH: "np.minimum(k_distance[None, :], D)"},
    ),
    (
        "squared-distances",
        "Squared distances are used, with no square root.",
        {"= distances(X, X)": "= distances(X, X) ** 2", "self.X_)": "self.X_) ** 2"},
    ),
    (
        "ratio-inverted",
        "A row's density is divided by its neighbours', the wrong way round.",
        {"around / own": "own / around"},
    ),
    (
        "density-not-inverted",
        "The mean reachability distance serves as the density, with no reciprocal.",
        {"1 / mean_reach": "mean_reach"},
    ),
    (
        "densities-summed",
        "The neighbours' densities are added up, but not divided by k.",
        {"(near @ fitted) / near.sum(axis=1)": "near @ fitted"},
    ),
    (
        "mean-of-reciprocals",
        "The density is the mean of 1 / reach, where it should be 1 / the mean of reach.",
        {"1 / mean_reach": "(1 / reach).mean(axis=1, where=near)"},
    ),
    (
        "reach-averaged-for-density",
        "The neighbours' reachability distances are averaged, where their densities should be.",
        {"(near @ fitted) / near.sum(axis=1)": "near.sum(axis=1) / (near @ (1 / fitted))"},
    ),
    (
        "k-distance-is-mean",
        "The k-distance is the mean distance to the k neighbours, not the distance to the k-th.",
        {"D.max(axis=1, where=near, initial=0)": "D.mean(axis=1, where=near)"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="local_outlier_factor.factor")
spec.fault(
    "copies-skipped",
    "Every row at distance 0 is left out, where only the row itself should be.",
    {"np.fill_diagonal(D, np.inf)": "D[D == 0] = np.inf"},
    caught_by="local_outlier_factor.duplicate-rows",
)
spec.fault(
    "ties-divided-by-k",
    "Rows that tie for k-th place all join the neighbourhood, but the sum of their densities is still divided by k.",
    {
        "ranks < k": "D <= np.sort(D, axis=1)[:, [k - 1]]",
        "(near @ fitted) / near.sum(axis=1)": "(near @ fitted) / near.sum(axis=1).min()",
    },
    caught_by="local_outlier_factor.factor",
)
