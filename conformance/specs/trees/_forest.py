"""What the specs of the two forests share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from conformance.kit import (
    Case,
    Interface,
    Observation,
    Parameter,
    Random,
    Spec,
    Twin,
    generated,
    twists,
)
from conformance.kit.case import CaseSource
from conformance.kit.observations import RANDOM_STATE
from conformance.specs.trees import _forest_faults as faults
from conformance.specs.trees import _forest_judges as judges
from conformance.specs.trees._forest_cases import ForestCases, is_well_posed
from conformance.specs.trees._forest_limits import add_fixed_limits
from conformance.specs.trees._tree import DEPTH_NAMES, ENSEMBLES, SIZE_LIMITS

PARAMETERS = (
    Parameter(
        "n_estimators", ("n_trees", "num_trees", "n_tree", "ntree", "ntrees", "num_estimators", "n")
    ),
    Parameter("max_depth", DEPTH_NAMES, optional=True),
    Parameter(
        "max_features", ("n_feats", "n_features", "num_features", "mtry", "m_try"), optional=True
    ),
    RANDOM_STATE,
    *SIZE_LIMITS,
)
TREES = Observation("members", "estimators_", ("X_trees",), holds="plain", optional=True)


def shared_cases(made: ForestCases) -> list[CaseSource]:
    """Return the core cases of both forests, the cheapest first."""
    # As (features, the best one, max_features, n_estimators). Odd counts leave no vote tied.
    feature_draws = [
        (3, 0, 3, 7),
        (3, 1, 3, 7),
        (3, 2, 3, 7),
        (3, 0, 2, 53),
        (8, 0, 1, 41),
        (16, 15, 15, 41),
    ]
    # Features that are drawn once for a whole forest seldom hit the best one in all of these.
    feature_draws += [(8, 3, 1, 7), (16, 15, 1, 7)]
    # One tree that misses the best feature shows even where only the majority can be seen.
    feature_draws += [(3, best, 3, 1) for best in range(3)] * 3
    designs: list[Callable[[Random], Case]] = [
        *(partial(made.repeated, classes=c, features=d) for c, d in ((2, 1), (2, 3), (3, 2))),
        *(partial(made.alternating, groups=g, max_depth=k) for g, k in ((2, 1), (3, 1), (3, 2))),
        *(partial(made.alternating, groups=8, max_depth=k, own=True) for k in (1, 2)),
        made.staircase,
        *(partial(made.one_boundary, at=at) for at in (1, 2, 6)),
        partial(made.noisy, n_estimators=7),
        partial(made.noisy, classes=3, n_estimators=7, max_depth=2),
        partial(made.noisy, classes=3, features=3, n_estimators=5),
        *[partial(made.noisy, classes=4, n_estimators=31)] * 2,
        *(partial(made.lopsided, direction=direction) for direction in (1, -1)),
        *(partial(made.lone_row, n_estimators=count) for count in (61, 13)),
        *(
            partial(made.best_feature, features=d, best=best, max_features=m, n_estimators=count)
            for d, best, m, count in feature_draws
        ),
        made.single_trees,
    ]
    return [generated(design, 1) for design in designs]


def _after_opposite_targets(case: Case, rng: Random) -> Case:
    """Any tree that is kept from the first fit then votes against the new ones."""
    return case.replace(earlier={**case.data, "y": case.y.max() + case.y.min() - case.y})


def forest_spec(
    kind: str,
    observations: dict[str, Observation],
    own_cases: Sequence[CaseSource],
    follows: Sequence[str] = (),
) -> Spec:
    """Return the spec of the "classifier" or the "regressor", less its way of combining trees."""
    is_classifier, name = kind == "classifier", f"RandomForest{kind.title()}"
    made = ForestCases(is_classifier)
    spec = Spec(
        id=f"random_forest_{kind}",
        title=f"Random forest {kind}",
        topic="Random forests",
        reference=f"reference.trees.random_forest:{name}",
        twin=Twin(f"sklearn.ensemble:{name}", follows=follows),
        interface=Interface(
            "classifier" if is_classifier else "regressor",
            ("X", "y"),
            {**observations, "trees": TREES},
            PARAMETERS,
        ),
        cases=[*shared_cases(made), *own_cases],
        domain=is_well_posed,
        axes={"X_trees": "qd"},
        library=ENSEMBLES,
        seconds=30.0,
    )
    spec.requirement(f"{spec.id}.fit")(judges.fit)
    spec.requirement(
        f"{spec.id}.bootstrap",
        essential="predict_proba or more than two classes, with n_estimators and max_depth not fixed",
    )(judges.bootstrap)
    spec.requirement(f"{spec.id}.tree-count")(judges.tree_count)
    spec.requirement(f"{spec.id}.depth")(judges.depth)
    spec.requirement(f"{spec.id}.features")(judges.features)
    spec.requirement(f"{spec.id}.splits")(judges.splits)

    def with_constant_feature(rng: Random) -> Case:
        """A split may give up when it draws only a constant feature, so all are offered."""
        case = twists.CONSTANT_FEATURE.apply(made.repeated(rng), rng)
        return case.with_params(max_features=3).replace(needs=("max_features",))

    repeated = [generated(made.repeated, 1)]
    whole = ("X", "X_new") if is_classifier else ("X", "X_new", "y")
    awkward = [
        replace(twists.REFIT, apply=_after_opposite_targets),
        twists.ONE_QUERY,
        twists.integers(whole, scale=8),
    ]
    awkward += [twists.huge_offset(), twists.tiny_scale()]
    awkward += (
        [twists.OTHER_LABELS]
        if is_classifier
        else [twists.huge_offset(["y"]), twists.tiny_scale(["y"])]
    )
    spec.twist(*awkward, count=1, of=repeated)
    spec.situation(
        f"{spec.id}.constant-feature",
        "edge",
        twists.CONSTANT_FEATURE.text,
        generated(with_constant_feature, 1),
    )
    spec.capability(
        "feature-count",
        "a whole number as max_features",
        lambda case: case.params["max_features"] is not None,
    )
    add_fixed_limits(spec)
    spec.situation(
        f"{spec.id}.identical-rows",
        "edge",
        "Where identical rows differ in target, each counts as often as it was drawn, or they are refused.",
        generated(made.identical_rows, 1),
        judge=judges.repeats_count,
        may_refuse=True,
    )
    spec.caveat(
        "Features may be drawn per split or per tree. The quality of the splits is tested at the "
        "root only: check the tree on its own for the rest."
    )
    faults.add_faults(
        spec, faults.SHARED + (faults.CLASSIFIER if is_classifier else faults.REGRESSOR)
    )
    return spec
