"""Reads the predictions of classifiers and regressors."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from conformance.child.adapt.adapter.plan import TWO_CLASSES
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.weights import from_weights
from conformance.child.adapt.probes.samples import three_class_sample
from conformance.child.adapt.probes.values import shaped
from conformance.interface import Observation

OUTPUTS = ("labels", "-1/+1", "probabilities", "scores")


def find_classes(finder: Finder, wanted: Observation) -> Found | None:
    """Find the call that gives the classes, in whatever form."""
    if finder.can_answer(wanted.name, wanted.aliases):
        readers: Iterable[str] = finder.predictions(wanted.name, wanted.aliases)
    elif not (readers := finder.calls("predict_proba")):
        return _best(from_weights(finder, wanted.name))
    places = finder.parts_of(readers)
    return _best(_decoded(finder, wanted.name, one.reader, one.value) for one in places)


def find_targets(finder: Finder, wanted: Observation) -> Found | None:
    """Find the call that gives a number per query."""
    if not finder.can_answer(wanted.name, wanted.aliases):
        return _best(from_weights(finder, wanted.name))
    truth = finder.fit.sample.truth
    for place in finder.parts_of(finder.predictions(wanted.name, wanted.aliases)):
        if (values := shaped(place.value, len(truth))) is not None:
            guesses = finder.guess(wanted.name, place.reader, "gives a number per row")
            # A function that gives one number whatever it is asked may not be predicting at all.
            is_doubtful = bool(finder.direct) and bool(np.ptp(values) == 0)
            score = 0.0 if is_doubtful else 1.0
            return Found({wanted.name: place.reader}, guesses, score, needs_proof=is_doubtful)
    return None


def _best(options: Iterator[Found | None]) -> Found | None:
    best = None
    for found in options:
        if found and (best is None or found.score > best.score):
            best = found
        if best and best.score == 1:
            break
    return best


def _decoded(finder: Finder, name: str, reader: str, value: Any) -> Found | None:
    """Read a call's answer to the sample's queries as classes, if it has an answer per query."""
    truth = finder.fit.sample.truth
    guesses = finder.guess(name, reader, "gives an answer per row")
    is_foreign = finder.is_foreign or bool(guesses)
    # Beside the contract's predict_proba, the contract's predict must give labels.
    may_be_soft = is_foreign or not finder.has("predict_proba")
    if is_foreign and (table := shaped(value, 2, len(truth))) is not None:
        reader, value = f"np.transpose({reader})", table.T
    values = shaped(value, len(truth))
    if values is None and may_be_soft:
        values = shaped(value, len(truth), 2)
    if values is None:
        return None
    if not (output := finder.choices.get("output")):
        is_decoded = may_be_soft or _is_whole(values)
        output = _tested_output(finder, reader, values, is_foreign) if is_decoded else "labels"
    is_one_number = output in ("probabilities", "scores") and values.ndim == 1
    found = Found(guesses=guesses, needs_proof=is_one_number)
    predicted, found.readers[name] = _as_labels(output, reader, values, finder.fit.plan.coding)
    found.score = float(np.mean(predicted == truth))
    if output == "scores" and is_one_number:
        found.guard = TWO_CLASSES
    if output == "probabilities" and not finder.has("predict_proba"):
        found.readers["predict_proba"] = f"by_class({reader}, X_new)"
    if output != "labels":
        found.guesses["output"] = (output, "by the shape and range of its predictions")
    return found


def _tested_output(finder: Finder, reader: str, values: Any, is_foreign: bool) -> str:
    """Return the form that the values have, unless another fit shows that they only look so."""
    output = _output_of(values, finder.fit.plan.coding)
    if values.ndim == 2:
        is_misleading = output == "probabilities" and _is_one_against_rest(finder, reader)
        return "scores" if is_misleading else output
    # Under the contract's own names, scores and averaged labels are mistakes.
    is_raw = output == "scores" and not is_foreign
    return (
        "labels" if is_raw or (output == "probabilities" and _averages(finder, reader)) else output
    )


def _as_labels(output: str, reader: str, values: Any, coding: str) -> tuple[Any, str]:
    """Return the classes that the values stand for, and the reader that gives them."""
    if values.ndim == 2:
        return values.argmax(axis=1), f"self.classes_[np.argmax({reader}, axis=1)]"
    if output == "probabilities":
        return values > 0.5, f"self.classes_[by_class({reader}, X_new).argmax(axis=1)]"
    if output == "scores":
        return values > 0, f"self.classes_[(np.ravel({reader}) > 0).astype(int)]"
    if output == "-1/+1":
        return np.maximum(values, 0), f"np.maximum({reader}, 0 if self.recoded else -np.inf)"
    if coding == "one-hot":
        return values, f"self.classes_[np.ravel({reader}).astype(int)]"
    return values, reader


def _averages(finder: Finder, reader: str) -> bool:
    """Say whether what look like probabilities grow with the labels."""
    sample = finder.fit.sample
    values = finder.fit.again(sample.changed(y=2 * sample.data["y"])).numbers(reader)
    return values is not None and bool((values > 1).any())


def _is_one_against_rest(finder: Finder, reader: str) -> bool:
    """A model per class gives shares that add up to 1 for two classes, but not for three."""
    table = finder.fit.again(three_class_sample()).numbers(reader)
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
