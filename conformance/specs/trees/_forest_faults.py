"""Mistakes in forests, each with the sign that it leaves."""

from collections.abc import Callable, Sequence
from functools import partial

from conformance.kit import Case, Spec, Trial
from conformance.specs.trees import _forest_signs as signs
from conformance.specs.trees._forest_cases import experiment
from conformance.specs.trees._forest_signs import Evidence

DRAW = "rng.integers(n, size=n)"
SAMPLES = "[bootstrap(n, rng) for _ in range(self.n_estimators)]"
ORDER = "rng.permutation(X.shape[1])"
MEAN = "self.tree_predictions(X).mean(axis=0)"
SHARES = "(votes[..., None] == classes).mean(axis=0)"
SUMMED = partial(signs.changes_a_sure_answer, lambda answer, count: answer * count)

# As (id, hint, edits, the requirement that catches it, what shows it). Those with no
# edits are known by their signs alone.
Entry = tuple[str, str, dict[str, str], str, Callable[[Evidence], bool] | None]

SHARED: list[Entry] = [
    (
        "no-bootstrap",
        "Even with n_estimators=1 every training row is reproduced: the trees get all the rows in place of a bootstrap sample (or n_estimators is ignored).",
        {DRAW: "rng.permutation(n)"},
        "bootstrap",
        None,
    ),
    (
        "subsample-without-replacement",
        "Each tree gets a fixed share of the rows, where a bootstrap draws n times with replacement.",
        {DRAW: "rng.permutation(n)[: round(2 * n / 3)]"},
        "bootstrap",
        signs.without_replacement,
    ),
    (
        "last-row-never-drawn",
        "The last row is never drawn: the upper end of the random range is off by one.",
        {DRAW: "rng.integers(n - 1, size=n)"},
        "bootstrap",
        signs.last_row_never_drawn,
    ),
    (
        "acts-as-one-tree",
        "The forest answers like a single tree: all the trees get the same sample, or only one is asked.",
        {SAMPLES: "[bootstrap(n, rng)] * self.n_estimators"},
        "bootstrap",
        signs.acts_as_one_tree,
    ),
    (
        "first-features-only",
        "The features are not drawn at random: a split only ever sees the first max_features columns.",
        {ORDER: "np.arange(X.shape[1])"},
        "features",
        partial(signs.draws_features, "first-features-only"),
    ),
    (
        "features-with-replacement",
        "Features are drawn with replacement, so a split often sees fewer than max_features of them.",
        {ORDER: "np.r_[rng.integers(X.shape[1], size=X.shape[1]), :X.shape[1]]"},
        "features",
        partial(signs.draws_features, "features-with-replacement"),
    ),
    *(
        (id, hint, {}, "features", partial(signs.draws_features, id))
        for id, hint in [
            (
                "features-drawn-once",
                "Every tree sees the same features: draw them again for each split, or at least for each tree.",
            ),
            (
                "first-feature-never-drawn",
                "The first feature is never among those that a split may use.",
            ),
            (
                "last-feature-never-drawn",
                "The last feature is never among those that a split may use.",
            ),
            (
                "ignores-max_features",
                "max_features is ignored: a split sees as many features, whatever is passed.",
            ),
            (
                "max_features-one-more",
                "max_features is off by one: a split sees one feature more than is asked for.",
            ),
            (
                "max_features-one-less",
                "max_features is off by one: a split sees one feature fewer than is asked for.",
            ),
        ]
    ),
    (
        "n_estimators-one-more",
        "The forest has one tree more than n_estimators.",
        {"range(self.n_estimators)": "range(self.n_estimators + 1)"},
        "tree-count",
        partial(signs.votes_out_of, lambda count: count + 1),
    ),
    (
        "ignores-n_estimators",
        "n_estimators is ignored: the forest has as many trees, whatever is passed.",
        {},
        "tree-count",
        # Every usual default divides this.
        partial(signs.votes_out_of, lambda count: 1000),
    ),
    (
        "targets-drawn-apart",
        "The rows lose their targets: index X and y with the same sample.",
        {"y[rows])": "y[bootstrap(n, rng)])"},
        "fit",
        signs.parts_rows_from_targets,
    ),
    (
        "one-tree-left-out",
        "One tree is missing from the sum, which is still divided by n_estimators.",
        {},
        "fit",
        partial(signs.changes_a_sure_answer, lambda answer, count: answer * (count - 1) / count),
    ),
    (
        "columns-mixed-up",
        "It is right with one feature but misplaces training points with several, as when a tree is fitted to some columns and asked about others.",
        {".fit(X[rows], y[rows])": ".fit(X[rows][:, rng.permutation(d)], y[rows])"},
        "fit",
        signs.mixes_up_columns,
    ),
    (
        "unweighted-splits",
        "The trees set a few rows apart in place of the best split, as when the children's impurities are not weighted by their size.",
        {},
        "splits",
        signs.sets_small_group_apart,
    ),
]
CLASSIFIER: list[Entry] = [
    (
        "labels-averaged",
        "The trees' labels are averaged and rounded, which is a majority only for 0 and 1.",
        {"self.classes_[winners]": "np.rint(self.tree_predictions(X).mean(axis=0)).astype(int)"},
        "vote",
        signs.rounds_the_mean,
    ),
    (
        "votes-not-divided",
        "predict_proba returns the numbers of votes, not divided by the number of trees.",
        {SHARES: "(votes[..., None] == classes).sum(axis=0)"},
        "vote",
        SUMMED,
    ),
    (
        "median-vote",
        "The median of the trees' labels is taken, which is a majority only for two classes.",
        {
            "self.predict_proba(X).argmax(axis=1)": "(self.predict_proba(X).cumsum(1) > 0.5).argmax(1)"
        },
        "vote",
        signs.takes_the_median,
    ),
    (
        "rounded",
        "The probabilities are rounded to a few decimals. Return them as they are.",
        {SHARES: f"{SHARES}.round(3)"},
        "tree-count",
        signs.rounds_the_shares,
    ),
    (
        "softmax-of-shares",
        "The shares of the votes go through a softmax, though they are probabilities already.",
        {},
        "vote",
        partial(signs.changes_a_sure_answer, signs.softmax),
    ),
    (
        "classes-numbered-per-tree",
        "A tree whose sample lacks a class gives its votes to the wrong classes: number the classes once, for the whole forest.",
        {".fit(X[rows], y[rows])": ".fit(X[rows], np.unique(y[rows], return_inverse=True)[1])"},
        "bootstrap",
        signs.numbers_the_classes_it_drew,
    ),
]
REGRESSOR: list[Entry] = [
    (
        "too-few-draws",
        "A tree's sample has fewer than n draws.",
        {DRAW: "rng.integers(n, size=2 * n // 3)"},
        "bootstrap",
        signs.too_few_draws,
    ),
    (
        "median-leaves",
        "A leaf predicts the median, or the most common, of its targets, not their mean.",
        {},
        "mean",
        signs.median_leaves,
    ),
    (
        "median-of-trees",
        "The forest takes the median, or the most common, of the trees' predictions, not their mean.",
        {MEAN: "np.median(self.tree_predictions(X), axis=0)"},
        "mean",
        signs.median_of_trees,
    ),
    (
        "trees-summed",
        "The trees' predictions are added up, but not divided by the number of trees.",
        {MEAN: "self.tree_predictions(X).sum(axis=0)"},
        "mean",
        SUMMED,
    ),
    (
        "repeats-dropped",
        "A row that is drawn several times counts once, as when the sample is kept as a set or a mask.",
        {DRAW: f"np.unique({DRAW})"},
        "identical-rows",
        signs.drops_repeats,
    ),
]


def add_faults(spec: Spec, entries: Sequence[Entry]) -> None:
    for id, hint, edits, caught_by, shows in entries:
        if edits:
            # Votes on a few queries agree by chance too often to name a fault by its outputs.
            # The exception is every row right in every one of the single trees.
            where = partial(_is_telling, id == "no-bootstrap")
            spec.fault(id, hint, edits, caught_by=f"{spec.id}.{caught_by}", where=where)
        if shows:
            spec.symptom(id, hint)(partial(_on_evidence, shows))


def _is_telling(is_deterministic: bool, case: Case) -> bool:
    return is_deterministic and experiment(case) == "single-trees"


def _on_evidence(
    shows: Callable[[Evidence], bool], failed: Sequence[Trial], passed: Sequence[Trial]
) -> bool:
    return shows(Evidence(failed, passed))
