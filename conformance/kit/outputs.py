"""What an implementation gave on one case, as a judge sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from types import ModuleType
from typing import Any

import numpy as np

from conformance.interface import Interface, Observation
from conformance.kit.case import Case
from conformance.kit.findings import PASSED, Finding, worst
from conformance.messages import Answer, Raised


class NotOffered(Exception):
    """An optional observation is absent, so a requirement that reads it does not apply."""


class Unusable(Exception):
    """An observation raised or is malformed, so a requirement that reads it is blocked."""


class Outputs:
    """The observations as attributes (`got.labels`), already in their stated shapes."""

    def __init__(
        self, interface: Interface, sizes: Sequence[Mapping[str, int]], answers: Sequence[Answer]
    ) -> None:
        self.answer = answers[0]
        self.values: dict[str, Any] = {}
        self.problems: dict[str, Finding] = {}
        self.reruns = [
            Outputs(interface, [size], [answer])
            for size, answer in zip(sizes[1:], answers[1:], strict=True)
        ]
        for name, observation in interface.observations.items():
            title = observation.name or "the result"
            if self.answer.failure:
                call = "The call" if interface.role == "function" else "Fitting"
                self.problems[name] = _crash(call, self.answer.failure)
            elif name in self.answer.errors:
                self.problems[name] = _crash(title, self.answer.errors[name])
            elif name in self.answer.values:
                try:
                    self.values[name] = _shaped(self.answer.values[name], observation, sizes[0])
                except Unusable as error:
                    message = f"{title} {error}."
                    self.problems[name] = Finding("fail", message, self.answer.values[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.values:
            return self.values[name]
        raise Unusable(name) if name in self.problems else NotOffered(name)

    def has(self, name: str) -> bool:
        """Say whether the observation is offered. Reading it may still find it unusable."""
        return name in self.values or name in self.problems

    @cached_property
    def form(self) -> Finding:
        """Whether every call returned, with finite values of the stated shape."""
        return worst(*self.problems.values(), *(rerun.form for rerun in self.reruns)) or PASSED

    @property
    def cpu_seconds(self) -> float:
        """The time that all its runs took."""
        return sum(one.answer.cpu_seconds for one in (self, *self.reruns))

    @property
    def raised(self) -> bool:
        """Whether a call raised an exception, as a candidate that declines a case does."""
        raised = [self.answer.failure, *self.answer.errors.values()]
        return any(one and one.kind not in ("timeout", "died") for one in raised)


def same_outputs(first: Outputs, second: Outputs, precision: float = 1e-5) -> bool:
    """Say whether the observations that both offer, at least one, have the same values."""
    shared = first.answer.values.keys() & second.answer.values.keys()
    return (
        bool(shared)
        and all(_same(first.answer.values[k], second.answer.values[k], precision) for k in shared)
        and all(map(same_outputs, first.reruns, second.reruns, repeat(precision)))
    )


def _same(first: Any, second: Any, precision: float) -> bool:
    try:
        a, b = np.asarray(first, dtype=float).ravel(), np.asarray(second, dtype=float).ravel()
    except TypeError, ValueError, OverflowError:
        return repr(first) == repr(second)
    if a.shape != b.shape:
        return False
    scale = np.abs(b[np.isfinite(b)]).max(initial=0.0)
    with np.errstate(invalid="ignore"):
        near = np.abs(a - b) <= precision * scale
    return bool((near | (a == b) | (np.isnan(a) & np.isnan(b))).all())


class Expected:
    """The reference's side of a case, under the conventions or the fault being considered.

    Observations are attributes (`want.labels`), computed only if read. `want.ref` is the
    reference module with any edits in place: a certificate that is written with its functions
    follows a convention, and recognises a fault, with no further code.
    """

    def __init__(
        self,
        case: Case,
        module: Callable[[], ModuleType],
        conventions: frozenset[str],
        outputs: Callable[[], Outputs],
        remember: Callable[[str, Callable[[], Any]], Any],
    ) -> None:
        self._case, self._module, self._conventions = case, module, conventions
        self._outputs, self._remember = outputs, remember

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return getattr(self._outputs(), name)
        except Unusable:
            # Where this variant of the reference has no answer, there is nothing to judge.
            raise NotOffered(name) from None

    @property
    def ref(self) -> Any:
        return self._module()

    def follows(self, convention: str) -> bool:
        """Say whether this convention is among those being considered."""
        return convention in self._conventions

    def derive(self, compute: Callable[[Case, Any], Any]) -> Any:
        """Return compute(case, want.ref), kept in the bank. It must be arrays and numbers."""
        return self._remember(compute.__qualname__, lambda: compute(self._case, self.ref))


def _crash(call: str, raised: Raised) -> Finding:
    if raised.kind == "timeout":
        return Finding("timeout", raised.message)
    if raised.kind == "died":
        return Finding("crash", raised.message)
    where = f" ({raised.where})" if raised.where else ""
    return Finding("crash", f"{call} raised {raised.kind}{where}: {raised.message}")


def _shaped(value: Any, observation: Observation, sizes: Mapping[str, int]) -> Any:
    if observation.holds == "plain":
        return value
    try:
        array = np.asarray(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        array = None
    if array is None or value is None:
        raise Unusable("is None" if value is None else "is not an array of numbers")
    if observation.shape is not None:
        array = _reshaped(array, [sizes.get(axis, -1) for axis in observation.shape])
    if observation.finite and not np.isfinite(array).all():
        raise Unusable("holds NaN or infinity")
    if observation.holds in ("labels", "clusters") and (array == np.rint(array)).all():
        return array.astype(int)
    return array


def _reshaped(array: Any, shape: list[int]) -> Any:
    """Return the array in this shape, where -1 is any length. Axes of length 1 come and go."""
    if list(array.shape) == shape:
        return array
    squeezed = array.squeeze().shape
    for actual, wanted in ((array.shape, shape), (squeezed, [size for size in shape if size != 1])):
        if len(actual) == len(wanted) and all(
            size in (length, -1) for length, size in zip(actual, wanted, strict=True)
        ):
            return array if array.ndim == len(shape) == len(actual) else array.reshape(shape)
    if shape.count(-1) == 1 and list(squeezed) == [size for size in shape if abs(size) != 1]:
        return array.reshape(shape)
    stated = tuple("any" if size == -1 else size for size in shape)
    raise Unusable(f"has shape {array.shape}, where {stated} is expected")
