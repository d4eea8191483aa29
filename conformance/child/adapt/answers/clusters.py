"""Reads the cluster of each training row."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.places import Place, parts
from conformance.child.adapt.contract import forwarded, has_parameter, observed
from conformance.child.adapt.names import is_like, member_names
from conformance.child.adapt.probes.prober import Fit
from conformance.child.adapt.probes.values import as_numbers, shaped
from conformance.interface import Observation


def find_clusters(finder: Finder, wanted: Observation) -> Found | None:
    """Find the cluster of each training row."""
    name, fit = wanted.name, finder.fit
    if finder.has(name) and name not in finder.choices:
        reader = forwarded(fit.plan.interface, name)
        return Found({name: reader}, score=1.0, labels=shaped(fit.value(reader), len(fit.X)))
    if cut := _by_merges(finder, name):
        return cut
    fallback = None
    for place, is_telling in _label_places(finder, wanted):
        labels = shaped(place.value, len(fit.X))
        if labels is None or (labels != np.rint(labels)).any():
            continue
        guesses = {name: (finder.shown(place.reader), "gives a whole number per row")}
        pairs = len({*zip(labels, fit.sample.data["y"], strict=True)})
        if pairs == len({*labels}) == 2:
            return Found({name: _with_noise(fit, place.reader)}, guesses, score=1.0, labels=labels)
        if is_telling and not fallback:
            fallback = Found({name: place.reader}, guesses, labels=labels)
    return fallback


def _with_noise(fit: Fit, reader: str) -> str:
    """Read None as noise, if that is every row's label once no row has a neighbour."""
    if not has_parameter(fit.plan.interface, "eps") or not isinstance(fit.value(reader), list):
        return reader
    labels = fit.again(fit.sample.changed(X=1e6 * fit.X)).value(reader)
    if isinstance(labels, list) and all(one is None for one in labels):
        return f"[-1 if one is None else one for one in {reader}]"
    return reader


def _by_merges(finder: Finder, name: str) -> Found | None:
    """Cut the hierarchy of a candidate that takes no number of clusters, and lists its merges."""
    n = len(finder.fit.X)
    if "n_clusters" in finder.links.taken or not has_parameter(
        finder.fit.plan.interface, "linkage"
    ):
        return None
    for place in finder.places():
        table = as_numbers(place.value)
        is_table = table is not None and table.ndim == 2 and len(table) == n - 1
        if is_table and sorted(table[:, :2].flat) == list(range(2 * n - 2)):
            reader = f"from_merges({place.reader}, $n_clusters)"
            guesses = {"n_clusters": ("cut", "it lists every merge, so the last ones are undone")}
            return Found({name: reader}, guesses, score=1.0, applied_count="n_clusters")
    return None


def _label_places(finder: Finder, wanted: Observation) -> Iterator[tuple[Place, bool]]:
    """Yield each place, and whether a wrong answer there can still be taken for the labels."""
    telling, _ = member_names.ATTRIBUTES["labels_"]
    named = finder.named(wanted.name, wanted.aliases)
    yield from ((one, True) for one in named if not one.name or is_like(one.name, telling))
    if wanted.name in finder.choices:
        return
    judged = observed(finder.fit.plan.interface)
    asked, kept = _asked_labels(finder), _kept_labels(finder, named)
    # Where the method assigns no new rows, a predict is the author's own, and may disagree.
    yield from chain(asked, kept) if "predict" in judged else chain(kept, asked)
    if "cluster_centers_" in judged and not finder.has("predict"):
        k, d = (finder.fit.lengths()[axis] for axis in "kd")
        for one in finder.named("cluster_centers_"):
            nearest = f"np.linalg.norm($rows[:, None] - {one.reader}, axis=2).argmin(axis=1)"
            if shaped(one.value, k, d) is not None:
                yield Place(nearest, one.name, finder.fit.value(nearest)), True


def _asked_labels(finder: Finder) -> Iterator[tuple[Place, bool]]:
    fit = finder.fit
    for name in ("get_labels", "predict", "fit_predict"):
        for reader in finder.calls(name, rows="$X"):
            value = fit.value(reader)
            if not isinstance(value, tuple) and shaped(value, len(fit.X)) is None:
                reader = f"[{reader.replace('$X', 'x')} for x in $X]"
                value = fit.value(reader)
            yield from ((part, True) for part in parts(reader, value))


def _kept_labels(finder: Finder, named: list[Place]) -> Iterator[tuple[Place, bool]]:
    n, k, d = (finder.fit.lengths()[axis] for axis in "nkd")
    yield from ((one, False) for one in named)
    for one in named:
        if shaped(one.value, n, k) is not None:
            reader, is_telling = f"np.argmax({one.reader}, axis=1)", False
        elif _is_per_cluster(one.value, n, lambda row: isinstance(row, int | np.integer)):
            reader, is_telling = f"from_groups({one.reader}, $rows)", True
        elif _is_per_cluster(one.value, n, lambda point: shaped(point, d) is not None):
            reader, is_telling = f"from_points({one.reader}, $rows)", True
        else:
            continue
        yield Place(reader, one.name, finder.fit.value(reader)), is_telling


def _is_per_cluster(value: Any, n: int, is_member: Callable[[Any], bool]) -> bool:
    """Say whether the value lists the members of each cluster."""
    if not isinstance(value, list) or not all(
        isinstance(one, list | set) or getattr(one, "ndim", 0) for one in value
    ):
        return False
    members = [member for group in value for member in group]
    return n / 2 < len(members) <= n and all(map(is_member, members))
