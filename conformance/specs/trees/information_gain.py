"""The information gain of a split, in bits."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Outputs,
    Random,
    Spec,
    Twin,
    data,
    example,
    function,
    generated,
)
from conformance.specs.trees import _impurity as shared
from reference.arrays import Array
from reference.trees.impurity import entropy


def split_into(children: Sequence[Array]) -> Data:
    return {"parent_labels": np.concatenate(children), "children": list(children)}


def counted(*children: Sequence[int]) -> Data:
    return split_into([shared.with_counts(*counts) for counts in children])


def random_split(
    rng: Random, classes: data.Span, ways: data.Span, first: int = 0, step: int = 1
) -> Data:
    """Children of unequal sizes, each of which leans towards other classes."""
    k, count = data.between(rng, classes), data.between(rng, ways)
    counts = rng.integers(1, 5, (count, k)) * rng.integers(1, 5, (count, 1)) + 6 * np.eye(
        count, k, dtype=int
    )
    children = [
        rng.permutation(shared.recoded(shared.with_counts(*row), first, step)) for row in counts
    ]
    return {"parent_labels": rng.permutation(np.concatenate(children)), "children": children}


def with_a_label_fewer(case: Case) -> list[Case]:
    """Return the cases that lack one label, where its child has another of the same class."""
    children = case.children
    return [
        case.with_data(**split_into([*children[:j], np.delete(child, at), *children[j + 1 :]]))
        for j, child in enumerate(children)
        for _, at, count in zip(
            *np.unique(child, return_index=True, return_counts=True), strict=True
        )
        if count > 1
    ]


def reads_two_children(case: Case, got: Outputs) -> bool:
    """Say whether the result is the formula for a left and a right child, and no more."""
    sizes = np.array([len(child) for child in case.children[:2]])
    share = sizes[0] / len(case.parent_labels)
    weightings = [sizes / len(case.parent_labels), sizes / sizes.sum(), [share, 1 - share]]
    after = np.array(weightings) @ [entropy(child) for child in case.children[:2]]
    return bool(np.isclose(entropy(case.parent_labels) - after, got.value, atol=1e-4).any())


spec = Spec(
    id="information_gain",
    title="Information gain",
    topic="Decision trees",
    reference="reference.trees.impurity:information_gain",
    twin=Twin("conformance.twins.impurity:information_gain"),
    interface=function("parent_labels", "children", shape=""),
    cases=[
        example("lecture-split", partial(counted, (4, 0), (1, 5))),
        example("small-gain", partial(counted, (30, 20), (22, 18))),
        generated(partial(random_split, classes=(2, 2), ways=(2, 2)), 4),
        generated(partial(random_split, classes=(3, 5), ways=(2, 2)), 4),
        generated(partial(random_split, classes=(2, 2), ways=(3, 3)), 2),
        generated(partial(random_split, classes=(3, 4), ways=(3, 6)), 3),
    ],
    simpler=with_a_label_fewer,
    library=("sklearn.metrics.mutual_info_score", "sklearn.feature_selection.mutual_info_classif"),
)
shared.add_value_requirement(
    spec,
    "It is the parent's entropy less the children's, each weighted by its share of the labels.",
    "It is not H(parent) − Σ (nⱼ / n) H(childⱼ).",
)
spec.situation(
    "information_gain.extremes",
    "edge",
    "It is right for a perfect split, a useless one, a pure parent and a child of one label.",
    example("perfect", partial(counted, (3, 0), (0, 5))),
    example("useless", partial(counted, (2, 1), (4, 2))),
    example("pure-parent", partial(counted, (2,), (3,))),
    example("lone-label", partial(counted, (0, 1), (5, 2))),
)
spec.situation(
    "information_gain.empty-child",
    "edge",
    "An empty child has no weight, or is refused.",
    example("nothing-split-off", partial(counted, (3, 2), (0, 0))),
    example("three-ways", partial(counted, (3, 1), (0, 0), (1, 4))),
    may_refuse=True,
)
shared.add_codings(spec, lambda rng, first, step: random_split(rng, (3, 3), (2, 2), first, step))
spec.capability(
    "multiway", "more than two children", lambda case: len(case.children) > 2, reads_two_children
)
spec.capability(
    "multiclass", "more than two classes", lambda case: len(set(case.parent_labels.tolist())) > 2
)

shared.add_nats(spec)
spec.convention(
    "gini-gain",
    "The impurity is the Gini index, where information gain is defined by the entropy.",
    axis="unit",
    accepted=False,
    edits={"entropy_of_shares(class_shares(labels))": "gini(labels)"},
)

WEIGHTS = "sizes / sizes.sum()"
GAIN = "before - after"
shared.add_faults(
    spec,
    [
        (
            "children-averaged",
            "The children's entropies are averaged, not weighted by their size.",
            {WEIGHTS: "np.ones(len(sizes)) / len(sizes)"},
        ),
        (
            "children-summed",
            "The children's entropies are added up, not weighted by their size.",
            {WEIGHTS: "np.ones(len(sizes))"},
        ),
        (
            "weights-not-divided",
            "Each child's entropy is multiplied by its size, but not divided by the parent's.",
            {WEIGHTS: "sizes"},
        ),
        (
            "weights-swapped",
            "Each child's entropy is weighted by the size of another child.",
            {WEIGHTS: "sizes[::-1] / sizes.sum()"},
        ),
        (
            "last-child-only",
            "Only the last child is subtracted: the running total is overwritten.",
            {WEIGHTS: f"{WEIGHTS} * np.eye(len(sizes))[-1]"},
        ),
        (
            "first-child-only",
            "Only the first child is subtracted, as when the return is inside the loop.",
            {WEIGHTS: f"{WEIGHTS} * np.eye(len(sizes))[0]"},
        ),
        (
            "later-children-added",
            "Only the first child's term is subtracted and the rest are added: brackets are missing.",
            {WEIGHTS: f"{WEIGHTS} * (2 * np.eye(len(sizes))[0] - 1)"},
        ),
        (
            "sign",
            "The parent's entropy is taken from the children's, the wrong way round.",
            {GAIN: "after - before"},
        ),
        (
            "parent-left-out",
            "It returns the entropy after the split, not the fall in entropy.",
            {GAIN: "after"},
        ),
        (
            "parent-assumed-even",
            "The parent's entropy is taken to be 1, which holds only for two equal classes.",
            {GAIN: "1 - after"},
        ),
        (
            "gain-ratio",
            "This is the gain ratio: the gain is divided by the entropy of the children's sizes.",
            {
                GAIN: "(before - after) / entropy_of_shares(np.array([len(c) for c in children]) / len(parent_labels))"
            },
        ),
        (
            "mixed-units",
            "The parent's entropy and the children's use different logarithms.",
            {GAIN: "before - after * np.log(2)"},
        ),
        (
            "lone-cells-skipped",
            "A class with exactly one member in a child is left out of the sum.",
            {
                GAIN: "sum(m / len(parent_labels) * np.log2(m / len(c) / np.mean(parent_labels == k)) for c in children for k, m in zip(*np.unique(c, return_counts=True)) if m > 1)"
            },
        ),
        *(
            one
            for one in shared.SHARE_FAULTS
            if one[0] in ("lone-labels-skipped", "only-two-classes-counted")
        ),
    ],
)
spec.fault(
    "nothing-gained-with-an-empty-child",
    "The gain is 0 as soon as a child is empty, which is right only if there are two.",
    {GAIN: f"({GAIN}) * all(map(len, children))"},
    caught_by="information_gain.empty-child",
)
