"""The requirements that both networks have. A network's final weights are never compared."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import (
    Case,
    Expected,
    Finding,
    Outputs,
    Tolerance,
    Trial,
    at_most,
    cannot_tell,
    holds,
)
from conformance.specs.networks import _cases as cases
from conformance.specs.networks._weights import Step, combined, first_step, fits, flat, layers_of
from reference.arrays import Array

STEP = Tolerance(1.0, "one unit is 0.5% of the rows' gradients, plus rounding in the weights")
# Parts of W₁, b₁, W₂, b₂, ….
EVERY_BLOCK, MATRICES, LAST_LAYER = slice(None), slice(0, None, 2), slice(-2, None)


def scores(case: Case, got: Outputs, want: Expected) -> tuple[Array, float] | None:
    """Return the scores that the exposed weights give, and the size of the values on the way."""
    layers = layers_of(got)
    if not layers or len(layers[0][0]) != case.X.shape[1]:
        return None
    outputs = want.ref.forward(layers, case.X_new, case.params["activation"])
    return outputs[-1], max(1.0, *(np.abs(one).max() for one in outputs[1:]))


def architecture(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The network has hidden layers of the sizes asked for, and the outputs that it needs."""
    layers = layers_of(got)
    if not layers:
        return None
    *hidden, outputs = (len(b) for _, b in layers)
    asked = list(case.params["hidden_layer_sizes"])
    needed = case.n_classes if got.has("labels") else 1
    is_right = hidden == asked if "hidden_layer_sizes" in case.needs else hidden
    return holds(
        is_right and (outputs == needed or (outputs, needed) == (1, 2)),
        "The layers do not have the sizes that are called for.",
        [*hidden, outputs],
        [*asked, needed],
    )


def symmetry(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The hidden units do not all start alike."""
    layers = layers_of(got)
    if not layers or len(layers) < 2 or len(layers[0][1]) < 2:
        return None
    (W, b), (V, _) = layers[:2]
    units = np.column_stack([W.T, b, V])
    return holds(np.ptp(units, axis=0).max() != 0, "Every hidden unit has the same weights.", W)


def _step(case: Case, got: Outputs, want: Expected, blocks: slice = EVERY_BLOCK) -> Step | None:
    runs = fits(got)
    is_short = case.params["learning_rate_init"] == cases.SHORT_STEP and cases.is_steps(case)
    if not runs or not is_short or len(runs[0][0][0]) != case.X.shape[1]:
        return None
    if not all(np.isfinite(flat(run)).all() for run in runs):
        return Step(flat(runs[0]), np.zeros(0), np.inf, np.nan)
    return first_step(case, runs, want, got.has("labels"), blocks)


def gradient(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """A step from the network's own initial weights goes down the gradient of the loss.

    The loss may have any scale, and may include a penalty on the squared weights.
    """
    step = _step(case, got, want)
    message = "The weights do not move along minus the gradient."
    return step and at_most(step.error, STEP, message, step.observed, step.expected)


def penalty(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """alpha weighs a penalty on the squared weights, up to factors of 2 and n."""
    alpha = case.params["alpha"]
    step = _step(case, got, want) if alpha > 0 else None
    if not step or step.error > STEP.value or np.isnan(step.decay):
        return None
    low, high = alpha / (5 * len(case.X)), 5 * alpha
    message = "The weights do not decay as alpha asks."
    return holds(low < step.decay < high, message, step.decay, alpha / len(case.X))


def only_penalty_is_wrong(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Say whether the gradient is seen to be right with no penalty, and wrong with one."""
    are_wrong = all(one.case.params["alpha"] > 0 and _is_off(_step(*one)) for one in failed)
    return are_wrong and any(_step(*one) for one in passed)


def _is_off(step: Step | None) -> bool:
    return step is not None and step.error > STEP.value


def is_right_only_in(blocks: slice, failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Say whether every failure is a wrong step, of which these blocks alone are right."""
    return len(failed) > 1 and all(
        _is_off(_step(*one)) and not _is_off(_step(*one, blocks)) for one in failed
    )


def only_slope_is_wrong(activation: str, failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Say whether the error is passed back wrongly through this activation, and rightly otherwise."""
    wrong, right = (
        {one.case.params["activation"] for one in trials if _step(*one)}
        for trials in (failed, passed)
    )
    is_alone = wrong == {activation} and bool(right) and activation not in right
    return is_alone and is_right_only_in(LAST_LAYER, failed, passed)


def simultaneous(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Every layer's gradient is taken before any layer is changed.

    One step on all the rows is exactly linear in the step size. The last layer shows whether
    that is what was made, since nothing is changed before its gradient is taken.
    """
    runs = fits(got)
    if not runs or case.params["learning_rate_init"] != cases.LONG_STEP:
        return None
    bend, size = combined(runs, 1, -2, 1), np.abs(flat(runs[2])).max()
    if not np.abs(flat(bend[-1:])).max() <= 1e-6 * size:
        return None
    slack = Tolerance(1e-5 * size, "single-precision rounding on weights of this size")
    message = "A hidden layer's step is not proportional to the learning rate."
    return at_most(np.abs(flat(bend)).max(), slack, message)


def epochs(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """With no momentum, three times as many short steps go three times as far."""
    runs = fits(got)
    if len(runs) < 4 or "momentum" not in case.needs:
        return None
    start = flat(combined(runs, 3, -3, 1))
    few, many = (np.linalg.norm(flat(run) - start) for run in (runs[0], runs[3]))
    ratio = cases.MORE_EPOCHS / cases.EPOCHS
    slack = Tolerance(0.3, "a tenth of the ratio, for a learning rate that decays slowly")
    return at_most(
        abs(many / few - ratio), slack, "Later steps are of another length.", many / few, ratio
    )


def nonlinear(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """It can learn exclusive-or, which no linear model can.

    Any one try may fail by bad luck, so only outputs that are exactly linear count against it.
    """
    if cases.is_steps(case):
        return None
    tries, n = got.reruns[1:], len(case.X)
    if got.has("labels"):
        is_learnt = any(np.array_equal(one.labels[:n], case.y) for one in tries)
    else:
        is_learnt = any(np.mean((one.predictions[:n] - case.y) ** 2) < 0.5 for one in tries)
    if is_learnt:
        return holds(True, "")
    if fits(got):
        return None
    if all(_is_linear(case.X_new, one) for one in tries):
        return holds(False, "The outputs are a linear function of the inputs.")
    return cannot_tell(
        "It did not learn exclusive-or in the tries that were made. Exposing coefs_ and "
        "intercepts_, with repeatable initial weights, would settle it."
    )


def _is_linear(X: Array, got: Outputs) -> bool:
    if got.has("probabilities"):
        values = np.log(got.probabilities[:, 1] / got.probabilities[:, 0])
    elif got.has("predictions"):
        values = got.predictions
    else:
        return False
    if not np.isfinite(values).all():
        return False
    design = np.c_[X, np.ones(len(X))]
    bend = np.abs(values - design @ np.linalg.lstsq(design, values)[0]).max()
    # In single precision, a network that has barely moved can look this flat.
    return bool(bend < 1e-12 and not np.array_equal(values, np.float32(values)))
