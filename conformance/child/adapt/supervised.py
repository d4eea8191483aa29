"""Reads the predictions of classifiers and regressors."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from conformance.child.adapt.names import is_like
from conformance.child.adapt.places import Finder, Found, parts, shaped
from conformance.child.adapt.plan import TWO_CLASSES, forwarded
from conformance.child.adapt.probing import Fit, as_numbers
from conformance.child.adapt.reading import is_instance
from conformance.child.adapt.samples import three_classes
from conformance.interface import Observation

OUTPUTS = ("labels", "-1/+1", "probabilities", "scores")
WEIGHTS = r"w|weights?|thetas?|betas?|coefs?|coefficients|params?|b|bias|intercept"


def classifier(finder: Finder, wanted: Observation) -> Found | None:
    """Find the call that gives the classes, in whatever form."""
    if finder.can_answer(wanted.name, wanted.aliases):
        readers: Iterable[str] = finder.predictions(wanted.name, wanted.aliases)
    elif not (readers := finder.calls("predict_proba")):
        return _best(_from_weights(finder, wanted.name))
    return _best(
        _decoded(finder, wanted.name, part.reader, part.value)
        for reader in readers
        for part in parts(reader, finder.fit.value(reader))
    )


def regressor(finder: Finder, wanted: Observation) -> Found | None:
    """Find the call that gives a number per query."""
    if not finder.can_answer(wanted.name, wanted.aliases):
        return _best(_from_weights(finder, wanted.name))
    truth = finder.fit.sample.truth
    for reader in finder.predictions(wanted.name, wanted.aliases):
        for part in parts(reader, finder.fit.value(reader)):
            if shaped(part.value, len(truth)) is not None:
                guesses = _guess(finder, wanted.name, part.reader, "gives a number per row")
                return Found({wanted.name: part.reader}, guesses, score=1.0)
    return None


def keep_to_two_classes(finder: Finder, found: Found) -> None:
    """Find out a tree that counts labels as 0 or 1, and so never tells three classes apart.

    Its leaves may still repeat a third label, so its answers to the cases do not show this.
    """
    plan = finder.fit.plan
    is_tree = any(one.name == "max_depth" for one in plan.interface.parameters)
    if plan.interface.role != "classifier" or not is_tree or found.guard:
        return
    choice = finder.choices.get("classes")
    if choice is None and found.is_right:
        whole = replace(plan, readers=found.readers)
        fit = finder.fit.prober.fit(whole, three_classes(), max_depth=8, n_estimators=9)
        predicted = fit.numbers("self.predict(X_new)")
        # A depth that is fixed may be too small for three leaves.
        is_deep = "max_depth" in plan.arguments or "max_depth" not in finder.links.taken
        is_deep &= not is_instance(finder.fit.prober.original)
        choice = "two" if is_deep and predicted is not None and len({*predicted.flat}) < 3 else None
    if choice == "two":
        found.guard = tuple(TWO_CLASSES)
        found.guesses["classes"] = ("two", "it tells two distant classes apart, but not three")


def _best(options: Iterator[Found | None]) -> Found | None:
    best = None
    for found in options:
        if found and (best is None or found.score > best.score):
            best = found
        if best and best.score == 1:
            break
    return best


def _guess(finder: Finder, name: str, reader: str, evidence: str) -> dict[str, tuple[str, str]]:
    is_plain = reader == forwarded(finder.fit.plan.interface, name)
    return {} if is_plain else {name: (finder.shown(reader), evidence)}


def _decoded(finder: Finder, name: str, reader: str, value: Any) -> Found | None:
    truth, plan = finder.fit.sample.truth, finder.fit.plan
    guesses = _guess(finder, name, reader, "gives an answer per row")
    is_own = finder.is_foreign or bool(guesses) or not finder.has("predict_proba")
    if (table := shaped(value, 2, len(truth))) is not None and (finder.is_foreign or guesses):
        reader, value = f"np.transpose({reader})", table.T
    values = shaped(value, len(truth))
    values = shaped(value, len(truth), 2) if values is None and is_own else values
    if values is None:
        return None
    output = finder.choices.get("output") or (
        _output_of(values, plan.coding) if is_own or _is_whole(values) else "labels"
    )
    if values.ndim == 1 and "output" not in finder.choices:
        # Under the contract's own names, scores and averaged labels are mistakes.
        is_raw = output == "scores" and not (finder.is_foreign or guesses)
        output = (
            "labels"
            if is_raw or (output == "probabilities" and _averages(finder, reader))
            else output
        )
    elif output == "probabilities" and "output" not in finder.choices:
        output = "scores" if _is_one_against_rest(finder, reader) else output
    found = Found(
        guesses=guesses, needs_proof=output in ("probabilities", "scores") and values.ndim == 1
    )
    if values.ndim == 2:
        predicted = values.argmax(axis=1)
        found.readers[name] = f"self.classes_[np.argmax({reader}, axis=1)]"
    elif output == "probabilities":
        predicted = values > 0.5
        found.readers[name] = f"self.classes_[by_class({reader}, X_new).argmax(axis=1)]"
    elif output == "scores":
        predicted, found.guard = values > 0, tuple(TWO_CLASSES)
        found.readers[name] = f"self.classes_[(np.ravel({reader}) > 0).astype(int)]"
    elif output == "-1/+1":
        predicted = np.maximum(values, 0)
        found.readers[name] = f"np.maximum({reader}, 0 if self.recoded else -np.inf)"
    else:
        predicted = values
        is_index = plan.coding == "one-hot"
        found.readers[name] = (
            f"self.classes_[np.ravel({reader}).astype(int)]" if is_index else reader
        )
    if output == "probabilities" and not finder.has("predict_proba"):
        found.readers["predict_proba"] = f"by_class({reader}, X_new)"
    if output != "labels":
        found.guesses["output"] = (output, "by the shape and range of its predictions")
    found.score = float(np.mean(predicted == truth))
    return found


def _averages(finder: Finder, reader: str) -> bool:
    """Say whether what look like probabilities grow with the labels."""
    fit = finder.fit
    doubled = fit.sample._replace(data=fit.sample.data | {"y": 2 * fit.sample.data["y"]})
    values = fit.prober.fit(fit.plan, doubled, **fit.params).numbers(reader)
    return values is not None and bool((values > 1).any())


def _is_one_against_rest(finder: Finder, reader: str) -> bool:
    """A model per class gives shares that add up to 1 for two classes, but not for three."""
    fit = finder.fit
    table = fit.prober.fit(fit.plan, three_classes(), **fit.params).numbers(reader)
    return (
        table is not None
        and table.ndim == 2
        and _output_of(table, "") == "scores"
        and not _is_whole(table)
    )


def _is_whole(values: Any) -> bool:
    return bool((np.isnan(values) | (values == np.rint(values))).all())


def _output_of(values: Any, coding: str) -> str:
    is_share = bool(((values >= 0) & (values <= 1)).all())
    if values.ndim == 2:
        sums_to_one = np.allclose(values.sum(axis=1), 1, atol=1e-6, rtol=0)
        return "probabilities" if is_share and sums_to_one and not _is_whole(values) else "scores"
    if not _is_whole(values):
        return "probabilities" if is_share else "scores"
    # With -1/+1 going in, a model that gave only +1 here may give -1 elsewhere.
    is_signed = (values == -1).any() or (coding.startswith("-1/+1") and (values != 0).all())
    return "-1/+1" if is_signed and np.isin(values, (-1, 0, 1)).all() else "labels"


def _from_weights(finder: Finder, name: str) -> Iterator[Found]:
    """Yield the ways to read what was returned, or kept, as the weights of a linear model."""
    fit = finder.fit
    observed = {one.name for one in fit.plan.interface.observations.values()}
    if not observed & {"coef_", "decision_function"}:
        return
    for w, b in _weights(finder):
        line = f"(X_new @ {w} + {b})".replace("+ -", "- ") if b else f"(X_new @ {w})"
        values = shaped(fit.value(line), len(fit.sample.truth))
        if values is None:
            continue
        found = Found({name: line[1:-1]}, needs_proof=True)
        if fit.plan.interface.role == "classifier":
            found.guard = tuple(TWO_CLASSES)
            found.readers = {
                name: f"self.classes_[({line[1:-1]} > 0).astype(int)]",
                "predict_proba": f"by_class(1 / (1 + np.exp(-{line})), X_new)",
                "decision_function": line[1:-1],
            }
            found.score = float(np.mean((values > 0) == fit.sample.truth))
        else:
            # A model with no intercept is still read rightly, so the offset counts for little.
            errors = values - fit.sample.truth
            misfit = (errors.var() + 0.01 * errors.mean() ** 2) / fit.sample.truth.var()
            found.score = float(np.nan_to_num(max(1 - misfit, 0.0)))
        found.guesses = {name: (finder.shown(line[1:-1]), "read as the weights of a linear model")}
        if not b:
            found.guesses["intercept"] = ("none", "there is one weight per feature")
        yield found


def _weights(finder: Finder) -> Iterator[tuple[str, str]]:
    d = finder.fit.lengths()["d"]
    places = [one for one in finder.places() if not one.name or is_like(one.name, WEIGHTS)]
    sizes = {
        one.reader: array.size
        for one in places
        if (array := as_numbers(one.value)) is not None
        and not (isinstance(one.value, tuple) or type(one.value) is int)
    }
    constant = finder.fit.plan.constant
    for reader in (reader for reader, size in sizes.items() if size == d + 1):
        if constant != "last":
            yield f"np.ravel({reader})[1:]", f"np.ravel({reader})[0]"
        if constant != "first":
            yield f"np.ravel({reader})[:-1]", f"np.ravel({reader})[-1]"
    pairs = [(w, b) for w, b in permutations(sizes, 2) if (sizes[w], sizes[b]) == (d, 1)]
    for w, b in pairs[:1]:
        w, b = f"np.ravel({w})", f"np.ravel({b})[0]"
        yield w, f"-{b}" if _is_threshold(finder.fit, w, b) else b
    if not pairs:
        yield from ((f"np.ravel({reader})", "") for reader, size in sizes.items() if size == d)


def _is_threshold(fit: Fit, w: str, b: str) -> bool:
    """Say whether the boundary is written w·x = b, which shows once it is far from the origin."""
    if fit.plan.interface.role != "classifier":
        return False
    data = fit.sample.data | {name: fit.sample.data[name] + [1.5, -1.5] for name in ("X", "X_new")}
    moved = fit.prober.fit(fit.plan, fit.sample._replace(data=data), **fit.params)
    values = moved.numbers(f"X_new @ {w} - {b}")
    return values is not None and bool(((values > 0) == fit.sample.truth).all())
