"""Finds a network's weights and biases, wherever it keeps them.

Names prove nothing, as gradients and velocities are kept beside the weights. Arrays count only if
their forward pass gives the network's own predictions.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise, product
from typing import Any

import numpy as np

from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.places import Place
from conformance.child.adapt.names import is_like, option_names
from conformance.child.adapt.probes.values import as_numbers, shaped

Forward = Callable[[Any], Any]

NAMES = ("coefs_", "intercepts_")
EVIDENCE = "their forward pass gives its predictions"
ACTIVATIONS: tuple[Forward, ...] = (
    np.tanh,
    lambda z: (1 + np.tanh(z / 2)) / 2,
    lambda z: np.maximum(z, 0),
)
NUMBERING = "0123456789_"
MOST_LAYERS, MOST_CHAINS = 4, 200
PROBES = 64
# Well above single-precision rounding, and well below what a leaky ReLU's slope of 0.01 does.
PRECISION = 1e-4


def find_layers(finder: Finder, found: Found) -> tuple[str, str] | None:
    """Return the readers of a list of matrices and of a list of biases, first layer first."""
    if any(
        value and is_like(own, option_names.OTHER_STEPS)
        for own, value in finder.links.defaults.items()
    ):
        return None
    fit = finder.fit
    attributes, d = "vars(self.model)", fit.lengths()["d"]
    places = [Place(attributes, "", fit.value(attributes)), *finder.places()]
    series = {one: arrays for one in _series(places) if (arrays := _arrays(fit.value(one)))}
    fit.note_classes()
    X_new = 2 * np.random.default_rng(0).normal(size=(PROBES, d))
    test = _has_boundary if fit.plan.interface.role == "classifier" else _has_values

    def predict(rows: Any) -> Any:
        return shaped(fit.value(found.readers["predict"], rows), len(rows))

    if "hidden_layer_sizes" in fit.plan.arguments:
        # At another depth a key may be gone, and reading it would raise.
        places = [one for one in places if "[" not in one.reader]
    for readers in (*_pairs(series), *islice(_chains(places, d), MOST_CHAINS)):
        weights, biases = (_arrays(fit.value(one)) for one in readers)
        if any(test(forward, predict, X_new) for forward in _networks(weights, biases, d)):
            return readers
    return None


def _arrays(value: Any) -> list[Any]:
    """Return a list of arrays as floats, and anything else as an empty list."""
    arrays = [as_numbers(one) for one in value] if isinstance(value, list | tuple) else []
    return [] if any(one is None for one in arrays) else arrays


def _series(places: list[Place]) -> Iterator[str]:
    """Yield the readers of whatever has an item per layer, however many layers there are."""
    for reader, _, value in places:
        if isinstance(value, dict):
            numbered = (name for name in map(str, value) if name.rstrip("_")[-1:].isdigit())
            for stem in dict.fromkeys(name.rstrip(NUMBERING) for name in numbered):
                test = f"name.rstrip({NUMBERING!r}) == {literal(stem)} != name"
                yield f"[one for name, one in sorted({reader}.items()) if {test}]"
        elif isinstance(value, list | tuple) and 1 < len(value) <= 3 * MOST_LAYERS:
            yield from (reader, f"{reader}[::2]", f"{reader}[1::2]", f"{reader}[1:]")
            yield from (f"[one[{index}] for one in {reader}]" for index in (0, 1))
            yield from _fields(reader, value)


def _fields(reader: str, layers: Any) -> Iterator[str]:
    """Yield each field of a list of layers, passing over those that lack it, as activations do."""
    record = "one" if isinstance(layers[0], dict) else "vars(one)"
    records = [one if isinstance(one, dict) else getattr(one, "__dict__", {}) for one in layers]
    for name in dict.fromkeys(literal(name) for one in records for name in one):
        yield f"[{record}[{name}] for one in {reader} if {record}.get({name}) is not None]"


def _pairs(series: dict[str, list[Any]]) -> Iterator[tuple[str, str]]:
    """Pair each series of matrices with each that may be their biases, or with a row of theirs."""
    for reader, matrices in series.items():
        if all(one.ndim == 2 for one in matrices):
            for other, vectors in series.items():
                if len(vectors) == len(matrices) and all(np.squeeze(b).ndim < 2 for b in vectors):
                    yield reader, other
            for turn, (rest, row) in product(("", ".T"), (("1:", 0), (":-1", -1))):
                yield f"[W{turn}[{rest}] for W in {reader}]", f"[W{turn}[{row}] for W in {reader}]"


def _chains(places: list[Place], d: int) -> Iterator[tuple[str, str]]:
    """List attributes whose shapes fit end to end, as in a network of a fixed depth."""
    arrays = {one.reader: one.value for one in places if isinstance(one.value, np.ndarray | float)}
    layers = [
        (matrix, bias, W.shape, np.size(b))
        for (matrix, W), (bias, b) in product(arrays.items(), repeat=2)
        if isinstance(W, np.ndarray) and W.ndim == 2
        if np.size(b) in W.shape and np.squeeze(b).ndim < 2
    ]

    def extend(width: int, weights: list[str], biases: list[str]) -> Iterator[tuple[str, str]]:
        if len(weights) > 1 and width <= 2:
            yield f"[{', '.join(weights)}]", f"[{', '.join(biases)}]"
        if len(weights) == MOST_LAYERS:
            return
        for matrix, bias, shape, units in layers:
            is_new = len({matrix, bias, *weights, *biases}) == 2 * len(weights) + 2
            if is_new and shape in ((width, units), (units, width)):
                yield from extend(units, [*weights, matrix], [*biases, bias])

    return extend(d, [], [])


def _networks(weights: list[Any], biases: list[Any], d: int) -> Iterator[Forward]:
    """Yield the forward pass under each activation, if the shapes fit either way round."""
    widths = [d, *(b.size for b in biases)]
    for turned in (weights, [W.T for W in weights]):
        if len(turned) > 1 and [W.shape for W in turned] == [*pairwise(widths)] and widths[-1] <= 2:
            yield from (partial(_scores, turned, biases, g) for g in ACTIVATIONS)


def _scores(weights: list[Any], biases: list[Any], g: Forward, X: Any) -> Any:
    for depth, (W, b) in enumerate(zip(weights, biases, strict=True)):
        X = (g(X) if depth else X) @ W + b.ravel()
    return X


def _has_values(forward: Forward, predict: Forward, X: Any) -> bool:
    """Constant predictions would say nothing about the hidden layers."""
    ours, theirs = forward(X)[:, 0], predict(X)
    return theirs is not None and bool(np.abs(ours - theirs).max() < PRECISION * np.ptp(ours))


def _has_boundary(forward: Forward, predict: Forward, X: Any) -> bool:
    """Say whether the labels change exactly where the forward pass changes its mind."""

    def is_one(rows: Any) -> Any:
        scores = forward(rows)
        return scores[:, -1] > scores[:, :-1].sum(axis=1)

    zeros, ones = X[~is_one(X)], X[is_one(X)]
    if not (len(zeros) and len(ones)):
        return False
    low, high = np.resize(zeros, X.shape), np.resize(ones, X.shape)
    margin = PRECISION * (high - low)
    for _ in range(24):
        middle = (low + high) / 2
        side = is_one(middle)[:, None]
        low, high = np.where(side, low, middle), np.where(side, middle, high)
    near = np.vstack([low - margin, high + margin])
    return np.array_equal(predict(near), is_one(near))
