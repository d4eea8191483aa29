"""Reads clusters, projections and densities."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.child.adapt import names
from conformance.child.adapt.places import Finder, Found, Place, parts, shaped
from conformance.child.adapt.plan import forwarded, key
from conformance.child.adapt.probing import as_numbers
from conformance.interface import Observation


def clusters(finder: Finder, wanted: Observation) -> Found | None:
    """Find the cluster of each training row."""
    name, fit = wanted.name, finder.fit
    if finder.has(name) and name not in finder.choices:
        reader = forwarded(fit.plan.interface, name)
        return Found(
            {name: reader}, score=1.0, labels=shaped(fit.value(reader), fit.lengths()["n"])
        )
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


def _label_places(finder: Finder, wanted: Observation) -> Iterator[tuple[Place, bool]]:
    """Yield each place, and whether a wrong answer there can still be taken for the labels."""
    fit, (telling, _) = finder.fit, names.ATTRIBUTES["labels_"]
    named = finder.named(wanted.name, wanted.aliases)
    sure = [one for one in named if not one.name or names.is_like(one.name, telling)]
    yield from ((one, True) for one in sure)
    if wanted.name in finder.choices:
        return
    for name in ("predict", "fit_predict", "get_labels"):
        for reader in finder.calls(name, rows="$X"):
            value = fit.value(reader)
            if not isinstance(value, tuple) and shaped(value, fit.lengths()["n"]) is None:
                reader = f"[{reader.replace('$X', 'x')} for x in $X]"
                value = fit.value(reader)
            yield from ((part, True) for part in parts(reader, value))
    for one in named:
        groups = f"from_groups({one.reader}, $rows)"
        yield one, False
        if _holds_row_numbers(one.value, fit.lengths()["n"]):
            yield Place(groups, one.name, fit.value(groups)), True
    if any(one.name == "cluster_centers_" for one in fit.plan.interface.observations.values()):
        for one in finder.named("cluster_centers_"):
            nearest = f"np.linalg.norm($rows[:, None] - {one.reader}, axis=2).argmin(axis=1)"
            if shaped(one.value, fit.lengths()["k"], fit.lengths()["d"]) is not None:
                yield Place(nearest, one.name, fit.value(nearest)), True


def _holds_row_numbers(value: Any, n: int) -> bool:
    if not isinstance(value, list) or not all(
        isinstance(one, list | set | np.ndarray) for one in value
    ):
        return False
    rows = [row for group in value for row in group]
    return n / 2 < len(rows) <= n and all(isinstance(row, int | np.integer) for row in rows)


def projection(finder: Finder, wanted: Observation) -> Found | None:
    """Find the call that projects new rows, or else extend the scores of the training rows."""
    name, fit = wanted.name, finder.fit
    q = fit.lengths()["q"]
    for reader in finder.calls(name, wanted.aliases):
        if reader == forwarded(fit.plan.interface, name) and not finder.is_foreign:
            return Found({name: reader}, score=1.0)
        for part in parts(reader, fit.value(reader)) if "$y" not in reader else ():
            if upright := _upright(finder, part, q):
                is_plain = upright == forwarded(fit.plan.interface, name)
                guesses = (
                    {} if is_plain else {name: (finder.shown(upright), "gives scores for new rows")}
                )
                return Found({name: upright}, guesses, score=1.0)
        if (
            reader == forwarded(fit.plan.interface, name)
            and shaped(fit.value(reader), q, fit.lengths()["d"]) is not None
        ):
            return Found({name: reader})
    if scores := _training_scores(finder, name, wanted.aliases):
        reader = f"extended($rows, {scores}, X_new)"
        again, first = fit.numbers(reader, fit.sample.data["X"]), fit.numbers(scores)
        is_affine = again is not None and np.allclose(again, first, atol=1e-5 * np.abs(first).max())
        evidence = "it gives scores for the training rows only, and they are affine in the rows"
        guesses = {
            name: (
                finder.shown(reader),
                evidence if is_affine else "it gives scores for the training rows only",
            )
        }
        return Found({name: reader}, guesses, score=float(is_affine), needs_proof=True)
    k, d = fit.lengths()["k"], fit.lengths()["d"]
    for one in finder.named("components_") if not finder.has(name) else ():
        for axes, shape in (
            (f"np.reshape({one.reader}, ($d, -1))", (d, k)),
            (f"np.transpose({one.reader})", (k, d)),
        ):
            if shaped(one.value, *shape) is not None:
                reader = f"(X_new - $rows.mean(axis=0)) @ {axes}"
                return Found(
                    {name: reader},
                    {name: (finder.shown(reader), "it gives the axes only")},
                    score=1.0,
                )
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
        places = finder.named(name, wanted.aliases)
    else:
        readers = finder.predictions(name, wanted.aliases)
        places = (part for reader in readers for part in parts(reader, fit.value(reader)))
    for place in places:
        if wanted.shape is not None and shaped(place.value, *shape) is not None:
            guesses = {name: (finder.shown(place.reader), "has the expected shape")}
            return Found({name: place.reader}, {} if place.reader == plain else guesses, score=1.0)
    return Found({name: plain}) if finder.has(name) else None
