"""General mistakes that any method can have, and the evidence that shows each."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from conformance.engine.examination import Examination
from conformance.engine.oracle import all_pass
from conformance.engine.readings import Mistake
from conformance.engine.shrink import keep
from conformance.interface import ASKED_FIRST, KNOBS
from conformance.kit.case import Case
from conformance.kit.outputs import same_outputs
from conformance.kit.spec import Spec
from conformance.record import Diagnosis

PRECISION = 1e-5
SEEDS = 4


def slips(exam: Examination) -> Iterator[Mistake]:
    """Yield the mistakes that amount to giving the reference a slightly different input."""
    core = exam.cases("core")
    stated = dict.fromkeys(name for case in core for name in case.params)
    for name in stated.keys() - {"random_state", *exam.candidate.loaded.fixed}:
        own = exam.candidate.loaded.renamed.get(name, name)
        values = [case.params[name] for case in core if name in case.params]
        if not all(isinstance(value, int | float | str | None) for value in values):
            continue
        usual = [exam.spec.defaults[name]] if name in exam.spec.defaults else []
        if all(isinstance(value, int | float) for value in values):
            usual += [1] if all(isinstance(value, int) for value in values) else [1.0, 0.0]
        for value in dict.fromkeys([*usual, *values]) if len(set(values)) > 1 else ():
            hint = (
                f"{own} is ignored: the results are those of one fixed value, whatever is passed."
            )
            yield Mistake(
                f"ignores-{name}", hint, change=partial(Case.with_params, **{name: value})
            )
        if all(type(value) is int or value is None for value in values) and name not in KNOBS:
            for by, word in ((1, "more"), (-1, "less")):
                hint = f"{own} is off by one: the results are those of one {word} than is passed."
                yield Mistake(f"{name}-one-{word}", hint, change=partial(_shifted, name, by))
    for axis, what in (("d", "feature"), ("n", "training row")):
        if all(axis in exam.spec.lengths(case) for case in core):
            for word, part in (("first", slice(1, None)), ("last", slice(-1))):
                yield Mistake(
                    f"ignores-{word}-{what.split()[-1]}",
                    f"The {word} {what} is left out.",
                    change=partial(_sliced, exam.spec, axis, part),
                    where=partial(_has_several, exam.spec, axis),
                )


def undo_awkwardness(exam: Examination, case: Case) -> Diagnosis | None:
    """Name what is awkward about a failing case, if taking just that away makes it pass."""
    attempt = exam.best(case)[0]

    def passes(plainer: Case) -> bool:
        return _makes_the_difference(exam, case, plainer)

    if case.earlier and passes(case.replace(earlier=None)):
        hint = "State is kept across fits: a fresh instance is right, but a second fit is not."
        return Diagnosis("state-kept-across-fits", hint)
    unasked = {name: value for name, value in case.data.items() if name != ASKED_FIRST}
    if ASKED_FIRST in case.data and passes(case.replace(data=unasked)):
        hint = "A query changes the model: the first after a fit is right, but the next is not."
        return Diagnosis("state-kept-across-queries", hint)
    if case.raw_labels:
        indices = np.unique(case.y, return_inverse=True)[1]
        plainer = case.with_data(y=indices).replace(raw_labels=False)
        if not passes(plainer):
            return None
        if same_outputs(exam.try_case(plainer, attempt.knobs)[0], attempt.got):
            hint = "Class indices 0, 1, … are returned in place of the labels that were given."
            return Diagnosis("returns-class-indices", hint)
        hint = "It is right in its own coding of the classes, but neither returns nor refuses other labels."
        return Diagnosis("assumes-label-coding", hint)
    whole = [name for name, value in case.data.items() if _is_whole(exam.spec, name, value)]
    if whole and passes(case.with_data(**{name: case.data[name].astype(float) for name in whole})):
        hint = (
            "It is right on floats but not on the same values as integers: convert to float first."
        )
        return Diagnosis("integer-arithmetic", hint)
    return None


def _makes_the_difference(exam: Examination, failing: Case, plainer: Case) -> bool:
    """Say whether the plainer case passes, and not just by the luck of other random draws."""
    attempt = exam.best(failing)[0]
    for shift in range(SEEDS):
        if shift:
            got, findings = exam.try_case(_reseeded(failing, shift), attempt.knobs)
            if all_pass(findings) or same_outputs(got, attempt.got):
                return not all_pass(findings)
        got, findings = exam.try_case(_reseeded(plainer, shift), attempt.knobs)
        if got.raised or not all_pass(findings):
            return False
    return True


def _reseeded(case: Case, shift: int) -> Case:
    is_seeded = isinstance(case.params.get("random_state"), int)
    return (_shifted("random_state", shift, case) if is_seeded else case).replace(
        seed=case.seed + shift
    )


def depends_on_batch(exam: Examination, case: Case) -> Diagnosis | None:
    """Ask about half of the queries alone, and see whether their answers change."""
    count = exam.spec.lengths(case).get("q", 0)
    first = exam.best(case)[0]
    if count < 4 or not exam.repeats(case):
        return None
    half = exam.try_case(keep(exam.spec, case, "q", np.arange(count // 2)), first.knobs)[0]
    for name, observation in exam.spec.interface.observations.items():
        if (
            (observation.shape or "")[:1] == "q"
            and name in half.values
            and name in first.got.values
        ):
            whole = first.got.values[name][: count // 2]
            if whole.shape == half.values[name].shape and not _near(half.values[name], whole, 1e-3):
                hint = f"What {observation.name or 'it'} gives for a row depends on the other rows in the batch."
                return Diagnosis("depends-on-query-batch", hint)
    return None


def fixed_width(exam: Examination, failed: list[Case]) -> Diagnosis | None:
    """Find one number of features on which it is right, while it raises an error on all others."""
    widths = {case: exam.spec.lengths(case).get("d") for case in exam.cases("core")}
    handled = {width for case, width in widths.items() if case not in failed}
    if len(handled) != 1 or failed[0].situation or not 3 <= len(failed) <= len(widths) - 2:
        return None
    if all(widths[case] not in handled and exam.best(case)[0].got.raised for case in failed):
        hint = f"It runs only on {handled.pop()} features: take their number from the shape of X."
        return Diagnosis("fixed-number-of-features", hint)
    return None


def rescaled(exam: Examination, failed: list[Case], others: list[Case]) -> Diagnosis | None:
    """Find one factor, or one offset, between observed and expected values on every case."""
    names = _failing(exam, failed)
    if len(names) != 1 or len(failed) < 3:
        return None
    [name] = names
    findings = [exam.best(case)[1].get(name) for case in failed + others]
    pairs = [(one.observed, one.expected) for one in findings if one]
    if not all(_is_real(one) and one.shape == pair[0].shape for pair in pairs for one in pair):
        return None
    observed, expected = (
        np.concatenate([one.ravel() for one in side]) for side in zip(*pairs, strict=True)
    )
    if len(np.unique(expected)) < 4:
        return None
    factor, offset = observed @ expected / (expected @ expected), np.mean(observed - expected)
    if abs(factor) > PRECISION and all(_near(got, factor * want) for got, want in pairs):
        return Diagnosis(
            "constant-factor", f"Every value in {name} is {factor:.6g} times what it should be."
        )
    if all(_near(got - offset, want) for got, want in pairs):
        return Diagnosis("constant-offset", f"Every value in {name} is off by {offset:+.4g}.")
    return None


def last_resort(exam: Examination, failed: list[Case]) -> Diagnosis | None:
    """Say that the solver stops early, or what it means that one requirement alone fails."""
    if failed[0].situation:
        return None
    if exam.stops_early:
        hint = "It stops early: more iterations change nothing, and where it ends depends on the step size."
        return Diagnosis("stops-early", hint)
    names = _failing(exam, failed)
    alone = (one for one in exam.spec.requirements if names == {one.id} and one.alone)
    return next((Diagnosis(one.id.partition(".")[2], one.alone) for one in alone), None)


def _failing(exam: Examination, failed: list[Case]) -> set[str]:
    return {name for case in failed for name in exam.failing(case)}


def _near(first: Any, second: Any, precision: float = PRECISION) -> bool:
    return bool(np.all(np.abs(first - second) <= precision * np.abs(second).max(initial=1e-4)))


def _is_real(value: Any) -> bool:
    return (
        isinstance(value, np.ndarray)
        and value.dtype.kind == "f"
        and np.isfinite(value).all().item()
    )


def _is_whole(spec: Spec, name: str, value: Any) -> bool:
    are_labels = name.startswith("y") and spec.interface.role != "regressor"
    return isinstance(value, np.ndarray) and value.dtype.kind == "i" and not are_labels


def _shifted(name: str, by: int, case: Case) -> Case:
    value = case.params.get(name)
    return case if value is None else case.with_params(**{name: value + by})


def _sliced(spec: Spec, axis: str, part: slice, case: Case) -> Case:
    return keep(spec, case, axis, np.arange(spec.lengths(case)[axis])[part])


def _has_several(spec: Spec, axis: str, case: Case) -> bool:
    return spec.lengths(case)[axis] > 1
