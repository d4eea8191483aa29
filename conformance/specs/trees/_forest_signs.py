"""The signs by which a mistake in a forest is known, as no two forests draw alike."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from conformance.kit import Case, Outputs, Trial
from conformance.kit.judges import ROUNDING
from conformance.specs.trees import _chance as chance
from conformance.specs.trees import _forest_judges as judges
from conformance.specs.trees import _forest_outputs as outputs
from conformance.specs.trees._forest_cases import experiment
from reference.arrays import Array


class Evidence:
    """What the designed cases showed. Reading one that was not run raises LookupError."""

    def __init__(self, failed: Sequence[Trial], passed: Sequence[Trial]) -> None:
        self.failed, self.trials = failed, [*failed, *passed]
        self.failing = {experiment(one.case) for one in failed}

    def of(self, design: str) -> list[Trial]:
        found = [one for one in self.trials if experiment(one.case) == design]
        if not found:
            raise LookupError(design)
        return found

    def ones(self, trial: Trial) -> float:
        """Return the share of the trees that predict 1 at the first query."""
        shares = outputs.class_shares(trial.case, trial.got)
        if shares is None:
            raise LookupError("shares")
        return float(shares[0, 1])

    @property
    def samples(self) -> Array:
        return outputs.samples_seen(*self.of("single-trees")[0][:2])

    @property
    def trees_fit(self) -> bool:
        """Whether the trees get right what every sample holds, so that samples can be read."""
        findings = (judges.fit(*one) for one in self.failed)
        return all(one is None or one.outcome == "pass" for one in findings)

    @property
    def has_many_samples(self) -> bool:
        return self.trees_fit and len(self.samples) >= judges.ENOUGH_SAMPLES

    @property
    def counted_votes(self) -> list[tuple[Array, int]]:
        """The classes' shares and n_estimators, wherever every leaf is pure."""
        return [
            (shares, case.params["n_estimators"])
            for case, got, _ in self.trials
            if not got.problems and (shares := outputs.pure_shares(case, got)) is not None
        ]

    def only(self, design: str) -> bool:
        return self.failing == {design}


def without_replacement(seen: Evidence) -> bool:
    return seen.has_many_samples and not np.ptp(seen.samples.sum(axis=1))


def last_row_never_drawn(seen: Evidence) -> bool:
    never = np.flatnonzero(~seen.samples.any(axis=0)).tolist()
    is_absent = outputs.predictions(seen.of("lone-row")[0].got)[0] == 0
    return seen.has_many_samples and never == [seen.samples.shape[1] - 1] and is_absent


def too_few_draws(seen: Evidence) -> bool:
    """Trees that stop too soon also get fewer rows right, but their leaves give a mean away."""
    sizes, n = seen.samples.sum(axis=1), seen.samples.shape[1]
    least = chance.plausible_totals(chance.distinct_rows(n), len(sizes))[0]
    case, got, _ = seen.of("single-trees")[0]
    are_grown = all(np.isin(run.means.astype("f4"), case.y).all() for run in (got, *got.reruns))
    is_even = seen.samples.any(axis=0).all() and np.ptp(sizes) > 0
    return seen.has_many_samples and sizes.sum() < least and bool(is_even) and are_grown


def acts_as_one_tree(seen: Evidence) -> bool:
    """Single trees are right, but a whole forest gives no row a mixed answer and misses some."""
    forests = [
        one
        for one in seen.trials
        if one.case.X.shape[1] == 1 and outputs.has_pure_leaves(one.case) and not one.got.problems
    ]
    are_pure = all(
        np.isin(got.means.astype("f4"), case.y).all()
        if got.has("means")
        else np.isin(got.probabilities.round(4), (0, 1)).all()
        for case, got, _ in forests
    )
    missed = sum(
        (~outputs.reproduced(case, got)).sum()
        for case, got, _ in forests
        if experiment(case) is None and case.params["n_estimators"] > 30
    )
    return are_pure and missed >= 3 and not seen.samples.all() and seen.trees_fit


def median_of_trees(seen: Evidence) -> bool:
    """The medians are seen directly, or else a large forest returns each row's own target."""
    large = [
        one
        for one in seen.trials
        if experiment(one.case) is None and one.case.params["n_estimators"] > 30
    ]
    exact = np.concatenate([outputs.reproduced(case, got) for case, got, _ in large])
    return large[0].got.has("means") and exact.mean() > 0.9 and "single-trees" not in seen.failing


# What a forest may do with d features and max_features=m: its chance of seeing feature j.
FEATURE_DRAWS: list[tuple[str, Callable[[Array, Array, Array], Array]]] = [
    ("first-features-only", lambda d, j, m: j < m),
    ("features-with-replacement", lambda d, j, m: 1 - (1 - 1 / d) ** m),
    ("last-feature-never-drawn", lambda d, j, m: (j < d - 1) * m / (d - 1)),
    ("first-feature-never-drawn", lambda d, j, m: (j > 0) * m / (d - 1)),
    ("ignores-max_features", lambda d, j, m: d / d),
    ("ignores-max_features", lambda d, j, m: 1 / d),
    ("ignores-max_features", lambda d, j, m: np.floor(d**0.5) / d),
    ("ignores-max_features", lambda d, j, m: np.ceil(d**0.5) / d),
    ("max_features-one-more", lambda d, j, m: (m + 1) / d),
    ("max_features-one-less", lambda d, j, m: np.maximum(m - 1, 1) / d),
]
# In nats: a name must be about 400 times as likely as any other, and fit the counts well.
CLEAR_LEAD, POOR_FIT_PER_CASE = 6.0, 1.5


def draws_features(name: str, seen: Evidence) -> bool:
    """Say whether this way of drawing explains the counts of trees, and no other comes near."""
    trials = seen.of("best-feature")
    d, j, m, count = np.array(
        [(c.X.shape[1], c.best, c.drawn, c.params["n_estimators"]) for c, _, _ in trials]
    ).T
    if outputs.class_shares(*trials[0][:2]) is None:
        # A majority shows only the ways that leave nothing to chance.
        found = _unanimous_draw(np.array([got.labels[0] for _, got, _ in trials]), d, j, m)
        return seen.only("best-feature") and name == found != "features-drawn-once"
    shares = np.array([seen.ones(one) for one in trials])

    if np.isin(shares.round(4), (0, 1)).all():
        return seen.only("best-feature") and name == _unanimous_draw(shares > 0.5, d, j, m)

    def surprise(p: Array) -> float:
        p = np.clip(p, 1e-9, 1 - 1e-9)
        return -float(count @ (shares * np.log(p) + (1 - shares) * np.log(1 - p)))

    own = min((surprise(draw(d, j, m)) for id, draw in FEATURE_DRAWS if id == name), default=np.inf)
    rival = min(surprise(draw(d, j, m)) for id, draw in FEATURE_DRAWS if id != name)
    is_best = own + CLEAR_LEAD < rival and own < surprise(shares) + POOR_FIT_PER_CASE * len(trials)
    return seen.only("best-feature") and is_best


def _unanimous_draw(saw_the_best: Array, d: Array, j: Array, m: Array) -> str | None:
    """Name the way of drawing under which all of a forest's trees see the same features."""
    if np.array_equal(saw_the_best, j < m):
        return "first-features-only"
    if saw_the_best.all():
        return "ignores-max_features"
    return "features-drawn-once" if saw_the_best[m == d].all() else None


def votes_out_of(total: Callable[[int], int], seen: Evidence) -> bool:
    """Say whether shares that n_estimators trees cannot give are all those of this many trees."""
    counted = seen.counted_votes
    misfits = sum(not outputs.are_votes(shares, count) for shares, count in counted)
    fits = all(outputs.are_votes(shares, total(count)) for shares, count in counted)
    # Rounded probabilities would look the same, were it not for the forests of one tree.
    return misfits >= 1 and fits and "single-trees" in seen.failing


def rounds_the_shares(seen: Evidence) -> bool:
    counted = seen.counted_votes
    return not all(outputs.are_votes(*one) for one in counted) and any(
        all(
            np.allclose(shares, (np.rint(shares * count) / count).round(places), rtol=0, atol=1e-6)
            for shares, count in counted
        )
        for places in (2, 3, 4)
    )


def mixes_up_columns(seen: Evidence) -> bool:
    """Any one feature would fit the repeated points, so no choice of features explains a misfit."""
    return (
        not seen.trees_fit
        and all(case.X.shape[1] > 1 and not got.problems for case, got, _ in seen.failed)
        and any(case.X.shape[1] == 1 for case, _, _ in seen.trials)
    )


def sets_small_group_apart(seen: Evidence) -> bool:
    """In either direction, the middle group goes with the large one."""
    return seen.failing <= {"lopsided", "stump"} and all(
        (outputs.predictions(got) > 0.5).all() for _, got, _ in seen.of("lopsided")
    )


def median_leaves(seen: Evidence) -> bool:
    return seen.failing <= {"lopsided", "stump"} and all(
        got.means[0] < judges.LEAST_LEAF_MEAN and got.means[2] > 0.99
        for _, got, _ in seen.of("lopsided")
    )


def rounds_the_mean(seen: Evidence) -> bool:
    pure = [one for one in seen.trials if outputs.has_pure_leaves(one.case)]
    votes = (judges.vote(*one) for one in seen.failed if outputs.has_pure_leaves(one.case))
    return any(one and one.outcome == "fail" for one in votes) and all(
        np.abs(got.probabilities @ case.classes - got.labels).max() <= 0.5 + ROUNDING
        for case, got, _ in pure
    )


def takes_the_median(seen: Evidence) -> bool:
    """Each label is the median of the votes, and in some case that is not their most common."""

    def is_median(case: Case, got: Outputs) -> bool:
        below = got.probabilities.cumsum(axis=1) - got.probabilities
        chosen = got.labels[:, None] == case.classes
        up_to = (below + got.probabilities)[chosen]
        return bool((below[chosen] <= 0.5 + ROUNDING).all() and (up_to >= 0.5 - ROUNDING).all())

    votes = (judges.vote(*one) for one in seen.failed)
    return any(one and one.outcome == "fail" for one in votes) and all(
        is_median(case, got) for case, got, _ in seen.trials
    )


def numbers_the_classes_it_drew(seen: Evidence) -> bool:
    """Each single tree answers 0, 1, 2, … with no gap, though its sample lacks many classes."""
    case, got, _ = seen.of("single-trees")[0]
    runs = (got, *got.reruns)

    def have_no_gap(answers: Iterable[Array]) -> bool:
        used = map(np.unique, answers)
        return all(one[-1] + 1 == len(one) and 4 < len(one) < len(case.y) for one in used)

    return have_no_gap(run.labels for run in runs) or have_no_gap(
        run.probabilities.argmax(axis=1) for run in runs
    )


def parts_rows_from_targets(seen: Evidence) -> bool:
    """Each single tree has many leaves, but gives hardly any row its own target."""
    case, got, _ = seen.of("single-trees")[0]
    are_grown = all(len(np.unique(outputs.predictions(run))) > 4 for run in (got, *got.reruns))
    # A forest that scales or shifts its answers misses every row too, but keeps their order.
    is_unrelated = abs(np.corrcoef(outputs.predictions(got), case.y)[0, 1]) < 0.6
    return are_grown and is_unrelated and seen.samples.mean() < 0.15 and not seen.trees_fit


def drops_repeats(seen: Evidence) -> bool:
    """Every stump fits a sample in which no row counts twice, or three draws give a half."""

    def fits(case: Case, got: Outputs) -> bool:
        stumps = chance.best_stumps(case, chance.every_sample(len(case.y)).clip(max=1))
        return bool(np.isclose(stumps, got.means, atol=1e-4).all(axis=1).any())

    if seen.only("identical-rows"):
        got = seen.failed[0].got
        return any(np.isclose(run.means[0], 0.5) for run in (got, *got.reruns))
    return "stump" in seen.failing and all(fits(case, got) for case, got, _ in seen.of("stump"))


def changes_a_sure_answer(change: Callable[[Array, int], Array], seen: Evidence) -> bool:
    """Where every tree must give the same answer, the forest gives change(that, n_estimators)."""
    pairs = [
        (finding.observed, change(finding.expected, one.case.params["n_estimators"]))
        for one in seen.failed
        if (finding := judges.fit(*one)) and finding.outcome == "fail"
    ]
    return bool(pairs) and all(np.allclose(*pair, atol=1e-4) for pair in pairs)


def softmax(shares: Array, count: int) -> Array:
    return np.exp(shares) / np.exp(shares).sum(axis=-1, keepdims=True)
