"""Change points: any cuts that leave the least squared error are right."""

from functools import partial

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    at_most,
    data,
    example,
    function,
    generated,
    holds,
    twists,
)
from conformance.kit.judges import ROUNDING
from reference.sequences.change_points import total_error


def steps(rng: Random, noise: float = 0.8) -> Data:
    """Levels of unequal lengths, with enough noise to leave the best cuts in doubt."""
    lengths = rng.integers(3, 7, 4)
    levels = 2 + np.cumsum(rng.uniform(0.7, 2, 4) * rng.choice([-1, 1], 4))
    return {
        "signal": data.on_grid(np.repeat(levels, lengths) + noise * rng.normal(size=lengths.sum()))
    }


def whole_steps(rng: Random) -> Data:
    return {"signal": np.rint(steps(rng)["signal"]).astype(int)}


def spike(rng: Random, at: int) -> Data:
    """One value deserves a segment of its own."""
    signal = steps(rng, noise=0.3)["signal"]
    signal[at] += 12
    return {"signal": signal}


def staircase(rng: Random) -> Data:
    """The best single cut halves the slope, and is not among the best two, which make thirds."""
    return {"signal": data.on_grid(np.arange(18) / 3 + 0.1 * rng.normal(size=18))}


def long_signal(rng: Random) -> Data:
    levels = np.repeat([0.0, 1.5, 0.5], rng.integers(15, 25, 3))
    return {"signal": data.on_grid(levels + 0.6 * rng.normal(size=len(levels)))}


spec = Spec(
    id="change_points",
    title="Change-point detection",
    topic="Named: change-point detection",
    reference="reference.sequences.change_points:change_points",
    twin=None,
    interface=function(
        "signal",
        "n_changes",
        parameters=(Parameter("n_changes", ("n_bkps", "k", "n_breakpoints", "n_change_points")),),
    ),
    cases=[
        generated(steps, 9, n_changes=[3, 1, 2, 4, 3, 2, 5, 1, 3]),
        generated(partial(spike, at=0), 1, n_changes=[2]),
        generated(partial(spike, at=-1), 1, n_changes=[2]),
        generated(partial(spike, at=6), 1, n_changes=[3]),
        generated(staircase, 1, n_changes=[2]),
        generated(long_signal, 1, n_changes=[2]),
    ],
    domain=lambda case: case.params["n_changes"] < len(case.signal),
    axes={"signal": "n"},
    library=("ruptures",),
)


def starts_in(case: Case, listed: np.ndarray, want: Expected) -> list[float] | None:
    """Return the inner cuts in order, or None if an end that the convention lists is missing."""
    cuts = sorted(listed.ravel().tolist())
    for convention, end in (("lists-zero", 0), ("lists-the-end", len(case.signal))):
        if want.follows(convention):
            if end not in cuts:
                return None
            cuts.remove(end)
    return cuts


def are_cuts(case: Case, cuts: list[float] | None) -> bool:
    inner = set(range(1, len(case.signal)))
    return (
        cuts is not None and len(inner.intersection(cuts)) == len(cuts) == case.params["n_changes"]
    )


@spec.requirement("change_points.count")
def count(case: Case, got: Outputs, want: Expected) -> Finding:
    """It returns n_changes different indices inside the signal."""
    message = "These are not n_changes different indices between 1 and the signal's last."
    return holds(are_cuts(case, starts_in(case, got.value, want)), message, got.value, want.value)


@spec.requirement("change_points.least-error")
def least_error(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """No other cuts leave less squared error about the segments' means."""
    own, best = starts_in(case, got.value, want), starts_in(case, want.value, want)
    if own is None or best is None or not (are_cuts(case, own) and are_cuts(case, best)):
        return None
    signal = case.signal - case.signal.mean()
    left, least = (total_error(signal, [int(cut) for cut in cuts]) for cuts in (own, best))
    slack = Tolerance(
        ROUNDING * float(signal @ signal),
        "single-precision rounding on the signal's total variation",
    )
    return at_most(
        abs(left - least), slack, "Other cuts leave less squared error.", got.value, want.value
    )


spec.situation(
    "change_points.integer-array",
    "edge",
    "It is right on arrays of an integer type.",
    generated(whole_steps, 2, n_changes=[3, 2]),
    # Other cuts win here once the segments' means, or their errors, are cut to whole numbers.
    example("small-integers", {"signal": np.array([0, 0, 1, 2, 2, 1, 3, 2])}, n_changes=2),
)
spec.situation(
    "change_points.no-changes",
    "edge",
    "With n_changes=0 there are no cuts.",
    generated(steps, 1, n_changes=[0]),
)
spec.situation(
    "change_points.every-value",
    "edge",
    "Every value can have a segment of its own.",
    example("four-values", {"signal": np.array([3.0, 1.0, 4.0, 1.5])}, n_changes=3),
)
spec.situation(
    "change_points.spare-changes",
    "edge",
    "Where fewer cuts would leave no error, it still makes n_changes different ones.",
    example("one-step", {"signal": np.repeat([1.0, 4.0], [4, 3])}, n_changes=3),
    example("constant", {"signal": np.full(6, 2.0)}, n_changes=2),
)
spec.twist(
    twists.huge_offset(["signal"]),
    twists.tiny_scale(["signal"]),
    of=[generated(steps, 2, n_changes=[3, 2])],
)

spec.convention(
    "lists-zero",
    "0, where the first segment starts, is listed too.",
    edits={"    return starts[": "    starts.append(0)\n    return starts["},
)
spec.convention(
    "lists-the-end",
    "The signal's length, where the last segment ends, is listed too.",
    edits={"starts, end = [], n": "starts, end = [n], n"},
)

ERROR = "(values**2).cumsum() - values.cumsum() ** 2 / lengths"
RECORD = "starts.append(end)"
for id, hint, edits in [
    (
        "last-index-of-segment",
        "Each index is the last of the old segment, one before the start of the new.",
        {RECORD: "starts.append(end - 1)"},
    ),
    (
        "indices-one-late",
        "Each index is one past the start of the new segment.",
        {RECORD: "starts.append(end + 1)"},
    ),
    (
        "variances-summed",
        "A segment's cost is its variance, where it should be its summed squared error.",
        {ERROR: f"({ERROR}) / lengths"},
    ),
    (
        "unbiased-variance",
        "A segment's cost is its length times the variance over n − 1, which overstates short ones.",
        {ERROR: f"({ERROR}) * lengths / np.maximum(lengths - 1, 1)"},
    ),
    (
        "errors-not-squared",
        "A segment's cost is its absolute error about the mean, not its squared error.",
        {ERROR: "[abs(values[:m] - values[:m].mean()).sum() for m in lengths]"},
    ),
    (
        "root-of-error",
        "A segment's cost is the square root of its squared error.",
        {ERROR: f"abs({ERROR}) ** 0.5"},
    ),
    (
        "no-single-value-segments",
        "A segment of one value is never considered.",
        {ERROR: f"np.where(lengths > 1, {ERROR}, 1e9)"},
    ),
    (
        "last-value-never-alone",
        "No cut is tried just before the last value: the range of cuts is off by one.",
        {ERROR: f"{ERROR} + 1e9 * (start == n - 1)"},
    ),
    (
        "first-value-never-alone",
        "No cut is tried just after the first value: the range of cuts is off by one.",
        {ERROR: f"{ERROR} + 1e9 * (start + lengths == 1)"},
    ),
    (
        "greedy-cuts",
        "Cuts are added one at a time and never moved, which need not give the best set: use dynamic programming.",
        {
            "in reversed(last_starts):\n        end = int(last_start[end])": "in last_starts:\n"
            "        end = min(set(range(1, n)) - {*starts}, key=lambda i: total_error(signal, sorted({i, *starts} - {n})))"
        },
    ),
    (
        "largest-jumps",
        "The cuts are put at the largest jumps between neighbouring values, which noise misleads.",
        {
            "int(last_start[end])": "int(max(set(range(1, n)) - {*starts}, key=lambda i: abs(signal[i] - signal[i - 1])))"
        },
    ),
]:
    spec.fault(id, hint, edits, caught_by="change_points.least-error")
