"""The requirements on a forest. Together they fail a correct one in under 1e-6 of all runs."""

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    at_most,
    cannot_tell,
    close,
    holds,
    picks_the_best,
    rounding,
    worst,
)
from conformance.kit.findings import PASSED
from conformance.kit.targets import on_targets
from conformance.specs.trees import _chance as chance
from conformance.specs.trees._forest_cases import (
    COPIES,
    depth_of,
    experiment,
    has_distinct_values,
)
from conformance.specs.trees._forest_outputs import (
    are_full_trees,
    are_votes,
    class_shares,
    grows_to,
    has_pure_leaves,
    has_sound_leaves,
    predictions,
    pure_shares,
    reproduced,
    samples_seen,
    trees_differ,
    trees_of,
)
from reference.arrays import Array
from reference.trees.random_forest import vote_shares

# A row is left out of this many independent samples with probability under 1e-10.
ENOUGH_SAMPLES = 24
SHARE = rounding(1.0)
# Asked only while a mistake is being named. Wide statistical bounds would fit many a wrong input.
NOT_AS_DESIGNED = cannot_tell("The test holds only for the input that it was designed for.")
# The leaf of the two smaller groups has a mean of about 1/4, whose average over the trees is
# lower than this less than once in 1e9 runs.
LEAST_LEAF_MEAN = 0.08


def ones_at_first_query(case: Case, got: Outputs, p: float, what: str) -> Finding | None:
    """Judge how many trees predict 1, each with chance p: by their count, or by their majority."""
    count, shares = case.params["n_estimators"], class_shares(case, got)
    low, high = chance.plausible_totals(chance.coin(p), count)
    message = f"The share of the trees that {what} is not about {p:.2f}."
    by_majority = None
    if got.has("labels") and not low <= count / 2 <= high:
        by_majority = holds(got.labels[0] == (p > 0.5), message, got.labels[0], int(p > 0.5))
    if shares is None:
        return by_majority
    return worst(
        by_majority, chance.is_plausible(count * shares[0, 1], chance.coin(p), count, message)
    )


def fit(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Points that every sample holds get their own targets, where max_depth leaves room."""
    points, first, counts = np.unique(case.X, axis=0, return_index=True, return_counts=True)
    matches = (case.X_new[:, None] == points).all(axis=2)
    varying = points[:, np.ptp(points, axis=0) > 0]
    is_settled = counts.min() >= COPIES and has_distinct_values(varying)
    is_settled &= len(np.unique(np.c_[case.X, case.y], axis=0)) == len(points)
    takes_one_split = points.shape[1] == 1 and np.count_nonzero(np.diff(case.y[first])) == 1
    has_room = depth_of(case) >= (1 if takes_one_split else len(points) - 1)
    if not (is_settled and has_room and matches.any(axis=1).all()):
        return None
    targets = case.y[first][matches.argmax(axis=1)]
    message = "A point that is repeated many times is not given its own target."
    if not got.has("labels"):
        return close(got.means, targets, message, on_targets(case.y))
    certain = targets[:, None] == case.classes
    return worst(
        holds(np.array_equal(got.labels, targets), message, got.labels, targets),
        close(got.probabilities, certain, message) if got.has("probabilities") else None,
    )


def _pruned_trees(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Judge single trees whose samples cannot be read off. A fixed seed makes them all alike."""
    if not has_sound_leaves(case, got):
        return holds(False, "A leaf gives an answer that the rows in it cannot give.")
    if want.follows("fixed-leaf-size"):
        is_pruned = trees_differ(case, got) and not are_full_trees(case, got)
        return holds(is_pruned, "The trees do not follow the convention on the size of a leaf.")
    return PASSED if trees_differ(case, got) else None


def bootstrap(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Each tree is fitted to its own n draws, with replacement, from the n rows."""
    design, n, count = experiment(case), len(case.X), case.params["n_estimators"]
    spread = "The trees do not hold as many different rows as n draws with replacement give."
    if design == "single-trees" and any(map(want.follows, ("fixed-depth", "fixed-leaf-size"))):
        return _pruned_trees(case, got, want)
    if design == "lone-row" and grows_to(case, 2):
        return ones_at_first_query(case, got, chance.in_bag(n), "hold a given row")
    if design == "single-trees" and has_pure_leaves(case):
        seen = samples_seen(case, got)
        sizes, are_few = seen.sum(axis=1), len(seen) < ENOUGH_SAMPLES
        return worst(
            chance.is_plausible(sizes.sum(), chance.distinct_rows(n), len(seen), spread),
            holds(are_few or seen.any(axis=0).all(), "Some row is never drawn.", seen.sum(axis=0)),
            holds(are_few or np.ptp(sizes), "Every sample has equally many different rows.", sizes),
        )
    # The sixth row takes a fifth level in one sample in 65 at most, which the bounds do not feel.
    if design != "own-classes" or not grows_to(case, 4):
        return None
    message = "A large forest gets a training row wrong, though about two trees in three hold it."
    findings = [holds(reproduced(case, got).all(), message, got.labels, case.y)]
    if (shares := class_shares(case, got)) is not None:
        drew = count * shares[np.arange(n), case.y]
        each = "A row is drawn by too many or too few of the trees."
        findings += [
            chance.is_plausible(one, chance.coin(chance.in_bag(n)), count, each) for one in drew
        ]
        findings.append(chance.is_plausible(drew.sum(), chance.distinct_rows(n), count, spread))
    return worst(*findings)


def repeats_count(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Of three draws, most are the odd row with chance 7/27, and each is with chance 1/3."""
    count, shares = case.params["n_estimators"], class_shares(case, got)
    if experiment(case) != "identical-rows" or shares is None:
        return None
    message = "The trees do not count a row as often as they drew it."
    hard_or_soft = [
        worst(
            holds(are_votes(shares, votes), message, shares),
            chance.is_plausible(votes * shares[0, 1], chance.coin(p), votes, message),
        )
        for p, votes in ((7 / 27, count), (1 / 3, 3 * count))
    ]
    # A sample kept as a set gives a tree halves, which can cancel in a forest's average.
    lone = [one for run in got.reruns if (one := class_shares(case, run)) is not None]
    in_thirds = (holds(are_votes(one, 3), message, one) for one in lone)
    return worst(min(filter(None, hard_or_soft), key=lambda one: one.excess), *in_thirds)


def plurality(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Under any tie rule, a class of one row outvotes that of three less than once in 1e8 runs."""
    if experiment(case) != "plurality":
        return None
    message = "Among identical rows, the most common class does not win the vote."
    return holds(got.labels[0] == case.y.max(), message, got.labels[0], case.y.max())


def tree_count(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """There are n_estimators trees, and each counts equally."""
    count, findings = case.params["n_estimators"], []
    if "design" in case.data and (not experiment(case) or count != case.trees):
        return NOT_AS_DESIGNED
    if (trees := trees_of(case, got)) is not None:
        message = "estimators_ does not hold n_estimators trees."
        findings.append(holds(len(trees) == count, message, len(trees), count))
    if (shares := pure_shares(case, got)) is not None:
        message = f"Every leaf is pure, yet the result is no whole number of votes out of {count}."
        findings.append(holds(are_votes(shares, count), message, shares))
    return worst(*findings)


def vote(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The prediction has the most votes, and the probabilities are the trees' average."""
    classes, trees = case.classes, trees_of(case, got)
    soft = got.probabilities if got.has("probabilities") else None
    hard = None if trees is None else vote_shares(trees, classes)
    message = "The prediction is not the class with the most votes."
    winners = [
        picks_the_best(got.labels, one, classes, SHARE, message)
        for one in (soft, hard)
        if one is not None
    ]
    findings = []
    if soft is not None:
        error = max(np.abs(soft.sum(axis=1) - 1).max(), -soft.min())
        findings.append(
            at_most(error, SHARE, "The probabilities are not shares that add up to 1.", soft)
        )
    if has_pure_leaves(case):
        findings += winners
        if soft is not None and hard is not None:
            findings.append(
                close(soft, hard, "The probabilities are not the shares of the votes.", SHARE)
            )
    elif len(winners) == 2:
        # With mixed leaves, predict may count votes while predict_proba averages the leaves.
        findings.append(min(winners, key=lambda one: one.excess))
    return worst(*findings)


def kind_of_vote(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The probabilities count votes or average the leaves' class shares, as the convention says."""
    if experiment(case) != "lopsided" or depth_of(case) != 1:
        return None
    shares, count = got.probabilities, case.params["n_estimators"]
    fits = are_votes(shares, count)
    if want.follows("soft-votes"):
        # An average of shares can be a whole number of votes by chance, but never so few.
        fits = not fits or shares[0, 1] > LEAST_LEAF_MEAN
    return holds(fits, "The probabilities do not follow the convention on votes.", shares)


def mean(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The prediction is the mean over the trees, each of which gives the mean in a leaf."""
    within = np.clip(got.means, case.y.min(), case.y.max())
    findings = [
        close(
            got.means, within, "A prediction lies outside the targets' range.", on_targets(case.y)
        )
    ]
    if experiment(case) == "lopsided" and depth_of(case) == 1:
        message = "A leaf in which one target in four is 1 does not predict their mean."
        findings.append(holds(got.means[0] > LEAST_LEAF_MEAN, message, got.means[0], 0.25))
    if (trees := trees_of(case, got)) is not None:
        message = "The prediction is not the mean of the trees' predictions."
        findings.append(close(got.means, trees.mean(axis=0), message, on_targets(case.y)))
    return worst(*findings)


def depth(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """No tree is deeper than max_depth."""
    trees = trees_of(case, got)
    if case.params["n_estimators"] == 1:
        trees = predictions(got)[None]
    if trees is None or case.X.shape[1] > 1 or want.follows("fixed-depth"):
        return None
    steps = np.abs(np.diff(trees[:, case.X_new[:, 0].argsort()])) > on_targets(case.y).value
    pieces, most = steps.sum(axis=1).max() + 1, 2.0 ** depth_of(case)
    return holds(
        pieces <= most,
        f"A tree has {pieces} leaves or more, where max_depth allows {most:g}.",
        pieces,
        most,
    )


def features(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A split is the best among max_features features, drawn at random without replacement."""
    if experiment(case) != "best-feature":
        return None
    if case.params["max_features"] != case.drawn:
        return NOT_AS_DESIGNED
    p = case.drawn / case.X.shape[1]
    return ones_at_first_query(case, got, p, "split on the best feature first")


def splits(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A tree takes the split of least size-weighted impurity on its sample."""
    if experiment(case) == "lopsided":
        ones = predictions(got) > 0.5
        expected = np.array([depth_of(case) > 1, False, True])
        message = "The trees do not take the split that leaves the least weighted impurity."
        return holds(np.array_equal(ones, expected), message, predictions(got), expected * 1)
    if experiment(case) != "stump" or not grows_to(case, 1) or len(np.unique(got.means)) > 2:
        return None
    error = np.abs(want.derive(possible_stumps) - got.means)
    message = "No bootstrap sample has these predictions as the leaf means of its best split."
    return at_most(error.max(axis=1).min(), on_targets(case.y), message, got.means)


def possible_stumps(case: Case, ref: object) -> Array:
    return chance.best_stumps(case, chance.every_sample(len(case.y)))
