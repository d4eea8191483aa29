"""Reads projections and embeddings."""

import numpy as np

from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.places import Place, parts
from conformance.child.adapt.contract import forwarded
from conformance.child.adapt.probes.prober import Fit
from conformance.child.adapt.probes.values import as_numbers, shaped
from conformance.interface import Observation


def find_projection(finder: Finder, wanted: Observation) -> Found | None:
    """Find how new rows are projected: by a call, as the training rows are, or by the axes."""
    name, fit = wanted.name, finder.fit
    ways = [_by_call, _by_scores]
    if not finder.has(name):
        ways += [_by_prediction, _by_axes]
    found = next(filter(None, (way(finder, wanted) for way in ways)), None)
    counts = [one for one in fit.plan.interface.parameters if one.name == "n_components"]
    if not found or not counts or counts[0].optional or "n_components" in finder.links.taken:
        return found
    scores = shaped(fit.value(found.readers[name], fit.X), *fit.X.shape)
    if scores is not None:
        found.readers[name] = f"np.asarray({found.readers[name]})[:, :$n_components]"
        found.guesses["n_components"] = ("first", "it gives them all, so the first ones are taken")
        found.applied_count, found.needs_proof = "n_components", True
        if not (np.diff(scores.var(axis=0)) < 0).all():
            found.score = 0.0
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
                guesses = finder.guess(name, upright, "gives scores for new rows")
                return Found({name: upright}, guesses, score=1.0)
        if reader == plain and np.shape(as_numbers(value))[:1] == (lengths["q"],):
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
    again, first = fit.numbers(reader, fit.X), fit.numbers(scores)
    is_affine = again is not None and np.allclose(again, first, atol=1e-5 * np.abs(first).max())
    evidence = "it gives scores for the training rows only"
    if is_affine:
        evidence += ", and they are affine in the rows"
    guesses = {name: (finder.shown(reader), evidence)}
    return Found({name: reader}, guesses, score=float(is_affine), needs_proof=True)


def _is_standardised(fit: Fit, reader: str) -> bool:
    """Say whether the axes are at right angles only once each feature is scaled to variance 1."""
    X = fit.X
    steps = fit.numbers(reader, np.r_[np.diag(X.std(axis=0)), [np.zeros(X.shape[1])]])
    if steps is None or steps.ndim != 2 or steps.shape[1] < 2:
        return False
    first, second = (steps[:-1] - steps[-1]).T[:2]
    return bool(abs(first @ second) < 1e-5 * np.linalg.norm(first) * np.linalg.norm(second))


def _by_prediction(finder: Finder, wanted: Observation) -> Found | None:
    """`predict` is the projection if it is affine, as classes and probabilities are not."""
    fit = finder.fit
    X_new = fit.sample.data["X_new"]
    for reader in finder.predictions("predict"):
        if upright := _upright(finder, Place(reader, "", fit.value(reader)), len(X_new)):
            near, middle, far = (fit.numbers(upright, factor * X_new) for factor in (0, 1, 2))
            is_read = all(np.shape(one) == middle.shape for one in (near, far))
            if is_read and (middle % 1).any() and np.allclose(near + far, 2 * middle, atol=1e-4):
                guesses = {wanted.name: (finder.shown(upright), "it is affine in the rows")}
                return Found({wanted.name: upright}, guesses, score=1.0)
    return None


def _by_axes(finder: Finder, wanted: Observation) -> Found | None:
    name, fit = wanted.name, finder.fit
    k, d, X = fit.lengths()["k"], fit.lengths()["d"], fit.X
    for one in finder.named("components_"):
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


def find_embedding(finder: Finder, wanted: Observation) -> Found | None:
    """Find the coordinates of the training rows."""
    if "self.result" in finder.roots() and not finder.is_foreign and "result" not in finder.choices:
        return Found({"": "self.result"}, score=1.0)
    if wanted.holds != "numbers":
        return Found({"": "self.result"}, score=1.0) if "self.result" in finder.roots() else None
    reader = _training_scores(finder, "transform", wanted.aliases)
    if reader is None:
        return None
    return Found(
        {"": reader}, finder.guess("", reader, "has a row for each training row"), score=1.0
    )


def _training_scores(finder: Finder, call: str, aliases: tuple[str, ...]) -> str | None:
    """Return a reader of the training rows' scores, which may be kept or be given by a call."""
    n = len(finder.fit.X)
    for place in finder.named("", aliases):
        if upright := _upright(finder, place, n):
            return upright
    asked = finder.parts_of(finder.calls(call, rows="$X"))
    return next(filter(None, (_upright(finder, place, n) for place in asked)), None)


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
