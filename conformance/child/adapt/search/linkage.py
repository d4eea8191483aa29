"""Tells which linkage a hierarchical clusterer has, when it takes none."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.child.adapt import reading
from conformance.child.adapt.names import STARTS_A_WORD
from conformance.child.adapt.probes.prober import Fit, Prober
from conformance.child.adapt.probes.samples import shapeless_sample
from conformance.child.adapt.probes.values import shaped
from conformance.child.adapt.search.outcome import Outcome
from conformance.messages import Guess

LINKAGES: dict[str, Callable[..., Any]] = {"single": np.min, "complete": np.max, "average": np.mean}
# Two linkages can agree at one cut, as the complete one and Ward's do at five clusters.
COUNTS = (2, 5, 8)


def fixed_linkage(fit: Callable[..., Fit], prober: Prober, outcome: Outcome) -> Guess | None:
    """Return the linkage that it claims, or else shows. With none, it is judged as Ward's method."""
    named = _named(prober.original)
    if named == {"ward"}:
        return None
    if len(named) == 1:
        evidence = "it takes no linkage, and its source names this one alone"
        return Guess("linkage", named.pop(), True, evidence)
    if not outcome.shape.is_foreign:
        return None
    sample = shapeless_sample(outcome.plan.interface)
    fits = [fit(sample._replace(params={"n_clusters": count})) for count in COUNTS]
    for linkage, combine in LINKAGES.items():
        if all(_merges_so(one, combine) for one in fits):
            return Guess(
                "linkage", linkage, True, "it takes no linkage, and merges as this one does"
            )
    return None


def _named(original: Any) -> set[str]:
    """Return the linkages that its own text names, or failing that its module."""
    pattern = rf"(single|complete|average)[-_ ]?link|{STARTS_A_WORD}(ward)"
    for read in (reading.own_text, reading.module_source):
        if found := re.findall(pattern, read(original).lower()):
            return {"".join(groups) for groups in found}
    return set()


def _merges_so(fit: Fit, combine: Callable[..., Any]) -> bool:
    labels = None if fit.has_failed else shaped(fit.value("self.labels_"), len(fit.X))
    if labels is None:
        return False
    merged = _merged(fit.X, fit.params["n_clusters"], combine)
    return np.array_equal(labels[:, None] == labels, merged[:, None] == merged)


def _merged(X: Any, count: int, combine: Callable[..., Any]) -> Any:
    """Return each row's cluster. The reference is not used, as a graded answer may not load it."""
    labels = np.arange(len(X))
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    apart = distances.copy()
    for _ in range(len(X) - count):
        apart[labels[:, None] == labels] = np.inf
        first, second = labels[[*divmod(apart.argmin(), len(X))]]
        labels[labels == second] = first
        for other in {*labels}:
            block = np.ix_(labels == first, labels == other)
            apart[block] = apart.T[block] = combine(distances[block])
    return labels
