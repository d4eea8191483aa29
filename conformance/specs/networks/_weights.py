"""Reads a network's weights, and works out from several fits where it started and how it moved."""

from typing import Any, NamedTuple

import numpy as np

from conformance.kit import Case, Expected, Outputs
from reference.arrays import Array
from reference.networks.mlp import Layers, Map

# The error that is allowed in a slope, as a share of the rows' own slopes in that block.
SHARE = 5e-3


def layers_of(got: Outputs) -> Layers | None:
    """Return the weights as (inputs × units, units) pairs, if they can be read that way."""
    try:
        weights = [np.asarray(W, dtype=float) for W in got.values["weights"]]
        biases = [np.asarray(b, dtype=float).ravel() for b in got.values["biases"]]
    except KeyError, TypeError, ValueError:
        return None
    for turned in (weights, [W.T for W in weights]):
        widths = [b.size for b in biases]
        if weights and [W.shape for W in turned] == list(
            zip([len(np.atleast_1d(turned[0])), *widths], widths, strict=False)
        ):
            return list(zip(turned, biases, strict=True))
    return None


def flat(layers: Layers) -> Array:
    return np.concatenate([value.ravel() for layer in layers for value in layer])


def fits(got: Outputs) -> list[Layers]:
    """Return the weights of each fit but the repeated one, or none if that came out otherwise."""
    found = [layers for run in (got, *got.reruns) if (layers := layers_of(run))]
    if len(found) <= max(len(got.reruns), 1) or not np.array_equal(flat(found[0]), flat(found[1])):
        return []
    return found[1:]


def combined(runs: list[Layers], *factors: float) -> Layers:
    """Return the sum of these multiples of the first runs' weights."""

    def total(layer: int, part: int) -> Any:
        return sum(factor * run[layer][part] for factor, run in zip(factors, runs, strict=False))

    return [(total(layer, 0), total(layer, 1)) for layer in range(len(runs[0]))]


def by_block(layers: Layers) -> Array:
    """Return, for each entry, the largest magnitude in its matrix or vector."""
    blocks = [value for layer in layers for value in layer]
    return np.repeat([np.abs(one).max() for one in blocks], [one.size for one in blocks])


class Step(NamedTuple):
    """The weights' slope against the step size, beside the nearest that descent could give."""

    observed: Array
    expected: Array
    # The largest error, in units of what is allowed.
    error: float
    # The weight of the penalty ½||W||² against the mean loss.
    decay: float


def first_step(
    case: Case, runs: list[Layers], want: Expected, is_classifier: bool, blocks: slice
) -> Step | None:
    """Extrapolate the fits at step sizes h, 2h and 3h to h = 0.

    There the weights are the initial ones, and their slope is a multiple of the gradient whatever
    the batches or the momentum. None means that a ReLU changed side, so there is no one slope.
    `blocks` picks what is judged out of W₁, b₁, W₂, b₂, ….
    """
    h, activation = case.params["learning_rate_init"], case.params["activation"]
    start, slope = combined(runs, 3, -3, 1), -flat(combined(runs, -2.5, 4, -1.5)) / h
    X = case.X.astype(float)
    if "relu" in activation and _is_near_kink(
        start, runs[2], X, want.ref.ACTIVATIONS[activation][0]
    ):
        return None
    width = len(start[-1][1])
    targets = (case.y[:, None] == case.classes)[:, -width:] if is_classifier else case.y[:, None]

    def gradient(rows: slice) -> Layers:
        output = want.ref.softmax if is_classifier else want.ref.identity
        return want.ref.gradients(start, X[rows], targets[rows], activation, output)

    each = [gradient(slice(row, row + 1)) for row in range(len(X))]
    whole, size = flat(gradient(slice(None))), np.mean([by_block(one) for one in each], axis=0)
    sizes = [value.size for layer in start for value in layer]
    judged = np.isin(np.repeat(range(len(sizes)), sizes), range(len(sizes))[blocks])
    if want.follows("normalised-steps"):
        return _signs_only(slope[judged], whole[judged], size[judged])
    columns = [flat(one) for one in each] if want.follows("sampled-rows") else [whole]
    decays = [flat([(W, 0 * b) for W, b in start]), flat([(0 * W, b) for W, b in start])]
    # Rounding in the weights is magnified by the division by h.
    is_single = np.array_equal(flat(runs[0]), np.float32(flat(runs[0])))
    noise = (2e-6 if is_single else 1e-13) * (by_block(start) + by_block(runs[2])) / h + 1e-12
    design = np.column_stack(columns + decays)[judged]
    slope, whole, size, noise = slope[judged], whole[judged], size[judged], noise[judged]
    factors = _fit(design / (SHARE * size + noise)[:, None], slope / (SHARE * size + noise))
    scale = factors[:-2].sum()
    allowed = SHARE * (scale * size + np.abs(design[:, -2:] @ factors[-2:])) + noise
    error = np.max(np.abs(slope - design @ factors) / allowed) if scale > 1e-6 else np.inf
    return Step(slope, design @ factors if scale > 1e-6 else whole, error, factors[-2] / scale)


def _fit(design: Array, values: Array) -> Array:
    """Return the factors, none negative, that bring the columns nearest to the values."""
    if design.shape[1] > 3:
        import scipy.optimize

        return scipy.optimize.nnls(design, values, maxiter=1000)[0]
    factors = np.linalg.lstsq(design, values)[0]
    kept = factors > 0
    return np.maximum(np.linalg.lstsq(design * kept, values)[0], 0.0)


def _signs_only(slope: Array, gradient: Array, size: Array) -> Step:
    """Adam and RMSprop first move every weight equally far, against its gradient's sign."""
    is_clear = np.abs(gradient) > np.maximum(0.1 * size, 1e-3)
    moves = (slope * np.sign(gradient))[is_clear]
    is_right = moves.size == 0 or moves.min() > 0.8 * moves.max() > 0
    return Step(slope, np.sign(gradient), 0.0 if is_right else np.inf, np.nan)


def _is_near_kink(start: Layers, end: Layers, X: Array, g: Map) -> bool:
    before = after = X
    for (W, b), (V, c) in zip(start[:-1], end[:-1], strict=True):
        before, after = before @ W + b, after @ V + c
        if np.any(np.abs(before) < 8 * np.abs(after - before).max()):
            return True
        before, after = g(before), g(after)
    return False
