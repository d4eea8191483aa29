"""The ways in which a tree may read min_samples_leaf."""

from functools import partial

from conformance.kit import Case, Data, Spec

CHECKED_AFTERWARDS = "leaf-size-checked-afterwards"


def limits_leaves(case: Case) -> bool:
    return bool(case.params.get("min_samples_leaf", 1) > 1)


def _as_node_size(extra: int, case: Case) -> Data:
    least = max(case.params["min_samples_split"], case.params["min_samples_leaf"] + extra)
    return {"min_samples_split": least, "min_samples_leaf": 1}


def add_leaf_size_conventions(spec: Spec) -> None:
    """The reference takes the best of the splits that leave enough rows on both sides."""
    for id, text, params in [
        (
            CHECKED_AFTERWARDS,
            "A node whose best split would leave fewer than min_samples_leaf rows on a side is a "
            "leaf: no other split is tried.",
            None,
        ),
        (
            "leaf-at-leaf-size",
            "A node of at most min_samples_leaf rows is not split, so a leaf may hold fewer.",
            partial(_as_node_size, 1),
        ),
        (
            "leaf-below-leaf-size",
            "A node of fewer than min_samples_leaf rows is not split, so a leaf may hold fewer.",
            partial(_as_node_size, 0),
        ),
    ]:
        spec.convention(
            id,
            text,
            axis="leaf-size",
            params=params,
            only_with="min_samples_leaf",
            where=limits_leaves,
        )
