"""Reads clusters, projections and densities."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from conformance.child.adapt import names
from conformance.child.adapt.places import Finder, Found, Place, parts, shaped
from conformance.child.adapt.plan import forwarded, key
from conformance.child.adapt.probing import Fit, as_numbers
from conformance.interface import Observation


def clusters(finder: Finder, wanted: Observation) -> Found | None:
    """Find the cluster of each training row."""
    name, fit = wanted.name, finder.fit
    if finder.has(name) and name not in finder.choices:
        reader = forwarded(fit.plan.interface, name)
        return Found(
            {name: reader}, score=1.0, labels=shaped(fit.value(reader), fit.lengths()["n"])
        )
    if cut := _by_merges(finder, name):
        return cut
    fallback = None
    for place, is_telling in _label_places(finder, wanted):
        labels = shaped(place.value, fit.lengths()["n"])
        if labels is None or (labels != np.rint(labels)).any():
            continue
        guesses = {name: (finder.shown(place.reader), "gives a whole number per row")}
        pairs = len({*zip(labels, fit.sample.data["y"], strict=True)})
        if pairs == len({*labels}) == 2:
            return Found({name: place.reader}, guesses, score=1.0, labels=labels)
        fallback = fallback or (
            Found({name: place.reader}, guesses, labels=labels) if is_telling else None
        )
    return fallback


def _by_merges(finder: Finder, name: str) -> Found | None:
    """Cut the hierarchy of a candidate that takes no number of clusters, and lists its merges."""
    n, parameters = finder.fit.lengths()["n"], finder.fit.plan.interface.parameters
    if "n_clusters" in finder.links.taken or all(one.name != "linkage" for one in parameters):
        return None
    for place in finder.places():
        table = as_numbers(place.value)
        is_table = table is not None and table.ndim == 2 and len(table) == n - 1
        if is_table and sorted(table[:, :2].flat) == list(range(2 * n - 2)):
            reader = f"from_merges({place.reader}, $n_clusters)"
            guesses = {"n_clusters": ("cut", "it lists every merge, so the last ones are undone")}
            return Found({name: reader}, guesses, score=1.0, applies="n_clusters")
    return None


def _label_places(finder: Finder, wanted: Observation) -> Iterator[tuple[Place, bool]]:
    """Yield each place, and whether a wrong answer there can still be taken for the labels."""
    telling, _ = names.ATTRIBUTES["labels_"]
    named = finder.named(wanted.name, wanted.aliases)
    yield from ((one, True) for one in named if not one.name or names.is_like(one.name, telling))
    if wanted.name in finder.choices:
        return
    observed = {one.name for one in finder.fit.plan.interface.observations.values()}
    asked, kept = _asked_labels(finder), _kept_labels(finder, named)
    # Where the method assigns no new rows, a predict is the author's own, and may disagree.
    yield from chain(asked, kept) if "predict" in observed else chain(kept, asked)
    if "cluster_centers_" in observed and not finder.has("predict"):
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
            if not isinstance(value, tuple) and shaped(value, fit.lengths()["n"]) is None:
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


def projection(finder: Finder, wanted: Observation) -> Found | None:
    """Find how new rows are projected: by a call, as the training rows are, or by the axes."""
    name, fit = wanted.name, finder.fit
    ways = (_by_call, _by_scores, _by_prediction, _by_axes)
    found = next(filter(None, (way(finder, wanted) for way in ways)), None)
    counts = [one for one in fit.plan.interface.parameters if one.name == "n_components"]
    if not found or not counts or counts[0].optional or "n_components" in finder.links.taken:
        return found
    scores = shaped(
        fit.value(found.readers[name], fit.sample.data["X"]), *fit.sample.data["X"].shape
    )
    if scores is not None:
        found.readers[name] = f"np.asarray({found.readers[name]})[:, :$n_components]"
        found.guesses["n_components"] = ("first", "it gives them all, so the first ones are taken")
        found.applies, found.needs_proof = "n_components", True
        found.score *= bool((np.diff(scores.var(axis=0)) < 0).all())
    return found


def _by_call(finder: Finder, wanted: Observation) -> Found | None:
    name, fit = wanted.name, finder.fit
    plain, lengths = forwarded(fit.plan.interface, name), fit.lengths()
    for reader in finder.predictions(name, wanted.aliases):
        if reader == plain and not finder.is_foreign:
            return Found({name: reader}, score=1.0)
        value = None if "$y" in reader else fit.value(reader)
        for part in parts(reader, value):
            if upright := _upright(finder, part, lengths["q"]):
                guesses = {name: (finder.shown(upright), "gives scores for new rows")}
                return Found({name: upright}, {} if upright == plain else guesses, score=1.0)
        if (
            reader == plain
            and (array := as_numbers(value)) is not None
            and array.shape[:1] == (lengths["q"],)
        ):
            return Found({name: reader})
    return None


def _by_scores(finder: Finder, wanted: Observation) -> Found | None:
    name, fit = wanted.name, finder.fit
    scores = _training_scores(finder, name, wanted.aliases)
    if scores is None:
        return None
    reader = f"extended($rows, {scores}, X_new)"
    if _is_standardised(fit, reader):
        reader = f"extended($rows, {scores}, X_new, standardised=True)"
    again, first = fit.numbers(reader, fit.sample.data["X"]), fit.numbers(scores)
    is_affine = again is not None and np.allclose(again, first, atol=1e-5 * np.abs(first).max())
    evidence = (
        "it gives scores for the training rows only"
        + ", and they are affine in the rows" * is_affine
    )
    guesses = {name: (finder.shown(reader), evidence)}
    return Found({name: reader}, guesses, score=float(is_affine), needs_proof=True)


def _is_standardised(fit: Fit, reader: str) -> bool:
    """Say whether the axes are at right angles only once each feature is scaled to variance 1."""
    X = fit.sample.data["X"]
    steps = fit.numbers(reader, np.r_[np.diag(X.std(axis=0)), [np.zeros(X.shape[1])]])
    if steps is None or steps.ndim != 2 or steps.shape[1] < 2:
        return False
    first, second = (steps[:-1] - steps[-1]).T[:2]
    return bool(abs(first @ second) < 1e-5 * np.linalg.norm(first) * np.linalg.norm(second))


def _by_prediction(finder: Finder, wanted: Observation) -> Found | None:
    """`predict` is the projection if it is affine, as classes and probabilities are not."""
    fit = finder.fit
    X_new = fit.sample.data["X_new"]
    for reader in () if finder.has(wanted.name) else finder.predictions("predict"):
        if upright := _upright(finder, Place(reader, "", fit.value(reader)), len(X_new)):
            near, middle, far = (fit.numbers(upright, factor * X_new) for factor in (0, 1, 2))
            is_read = all(np.shape(one) == middle.shape for one in (near, far))
            if is_read and (middle % 1).any() and np.allclose(near + far, 2 * middle, atol=1e-4):
                guesses = {wanted.name: (finder.shown(upright), "it is affine in the rows")}
                return Found({wanted.name: upright}, guesses, score=1.0)
    return None


def _by_axes(finder: Finder, wanted: Observation) -> Found | None:
    name, fit = wanted.name, finder.fit
    k, d, X = fit.lengths()["k"], fit.lengths()["d"], fit.sample.data["X"]
    for one in () if finder.has(name) else finder.named("components_"):
        columns, rows = f"np.reshape({one.reader}, ($d, -1))", f"np.transpose({one.reader})"
        ways = [
            axes
            for axes, shape in ((columns, (d, k)), (rows, (k, d)))
            if shaped(one.value, *shape) is not None
        ]
        if (square := shaped(one.value, d, d)) is not None and "n_components" not in fit.params:
            # Rows or columns: the axes are whichever leave the scores uncorrelated.
            ways = [
                axes
                for axes, V in ((columns, square), (rows, square.T))
                if np.allclose(np.corrcoef((X @ V).T), np.eye(d), atol=1e-4)
            ]
        if ways:
            reader = f"((X_new - $rows.mean(axis=0)) @ {ways[0]})"
            # Scores of the transposed data have the same shape, so a bare result must prove itself.
            axes = fit.numbers(ways[0])
            is_sure = bool(one.name) or np.allclose(np.linalg.norm(axes, axis=0), 1, atol=1e-3)
            guesses = {name: (finder.shown(reader), "it gives the axes only")}
            return Found({name: reader}, guesses, score=float(is_sure), needs_proof=True)
    return None


def embedding(finder: Finder, wanted: Observation) -> Found | None:
    """Find the coordinates of the training rows."""
    if "self.result" in finder.roots() and not finder.is_foreign and "result" not in finder.choices:
        return Found({"": "self.result"}, score=1.0)
    if wanted.holds != "numbers":
        return Found({"": "self.result"}, score=1.0) if "self.result" in finder.roots() else None
    reader = _training_scores(finder, "transform", wanted.aliases)
    if reader is None:
        return None
    guesses = {"result": (finder.shown(reader), "has a row for each training row")}
    return Found({"": reader}, {} if reader == "self.result" else guesses, score=1.0)


def _training_scores(finder: Finder, call: str, aliases: tuple[str, ...]) -> str | None:
    fit, n = finder.fit, finder.fit.lengths()["n"]
    for place in finder.named("", aliases):
        if upright := _upright(finder, place, n):
            return upright
    for reader in finder.calls(call, rows="$X"):
        for part in parts(reader, fit.value(reader)):
            if upright := _upright(finder, part, n):
                return upright
    return None


def _upright(finder: Finder, place: Place, rows: int) -> str | None:
    """Return a reader of the scores with a row per point, if the place holds any."""
    array, lengths = as_numbers(place.value), finder.fit.lengths()
    if array is None or np.array_equal(array, finder.fit.sample.data["y"]):
        return None
    is_set = "n_components" in finder.fit.params
    for k in [lengths["k"]] if is_set else range(1, lengths["d"] + 1):
        if array.shape == (rows, k) or (k == 1 and array.shape == (rows,)):
            return place.reader
        if array.shape == (k, rows):
            return f"np.transpose({place.reader})"
    return None


def anything(finder: Finder, wanted: Observation) -> Found | None:
    """Find any other required observation by its names and its shape."""
    name, fit = key(wanted), finder.fit
    plain = forwarded(fit.plan.interface, name)
    if finder.has(name) and not finder.is_foreign and name not in finder.choices:
        return Found({name: plain}, score=1.0)
    shape = [
        fit.lengths().get(axis, -1)
        for axis in (wanted.shape or "").replace("n", "n" if wanted.kind == "attribute" else "q")
    ]
    if wanted.kind == "attribute":
        places: Iterable[Place] = finder.named(name, wanted.aliases)
    else:
        readers = finder.predictions(name, wanted.aliases)
        places = (part for reader in readers for part in parts(reader, fit.value(reader)))
    for place in places:
        if wanted.shape is not None and shaped(place.value, *shape) is not None:
            guesses = {name: (finder.shown(place.reader), "has the expected shape")}
            return Found({name: place.reader}, {} if place.reader == plain else guesses, score=1.0)
    return Found({name: plain}) if finder.has(name) else None
