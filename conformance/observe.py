"""Runs one job on an object that has a method's interface.

The reference, the twin and the candidate all go through this code, so all are asked alike.
"""

import contextlib
import pkgutil
import random
import time
import traceback
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from conformance.interface import ASKED_FIRST, Interface, Observation
from conformance.messages import Answer, Job, Raised

BISECTIONS = 30
MAX_MESSAGE = 400


def run_job(
    subject: Callable[..., Any], interface: Interface, job: Job, *, seed_globals: bool = True
) -> Answer:
    """Fit a fresh instance, or call the function, and read every observation."""
    started = time.process_time()
    answer = Answer()
    if seed_globals:
        seed_all(job.seed)
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            model, result = _fit(subject, interface, job, answer)
        except BaseException as error:
            answer.failure = describe(error)
        else:
            if ASKED_FIRST in job.data:
                first = job.data | {"X_new": job.data[ASKED_FIRST]}
                _read_all(model, result, interface, first, Answer())
            _read_all(model, result, interface, job.data, answer)
    answer.cpu_seconds = time.process_time() - started
    return answer


def seed_all(seed: int) -> None:
    """Seed the global generators, and any that NumPy makes without a seed, so a verdict repeats."""
    random.seed(seed)
    np.random.seed(seed)
    # This is where default_rng() and RandomState() get their entropy.
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


def plain(value: Any) -> Any:
    """Return the value as numbers, strings, lists and numeric arrays."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) and abs(value) < 2**63 else float(value)
    if isinstance(value, Mapping):
        return [[plain(key), plain(item)] for key, item in value.items()]
    if hasattr(value, "toarray"):
        value = value.toarray()
    if hasattr(value, "detach"):
        value = value.detach()
    if hasattr(value, "__array__") or isinstance(value, complex):
        array = np.real_if_close(np.asarray(value), tol=1e-9)
        if array.dtype.kind == "c":
            raise TypeError("the result has an imaginary part")
        return array.copy() if array.dtype.kind in "biuf" else plain(array.tolist())
    if hasattr(value, "__iter__") and not isinstance(value, type):
        return [plain(item) for item in value]
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"the result is a {type(value).__name__}, not numbers")


def describe(error: BaseException) -> Raised:
    """Return an exception as plain data, with the innermost line that is not a library's."""
    if isinstance(error, KeyboardInterrupt):
        raise error
    harness = str(Path(__file__).parent)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(harness) and "site-packages" not in frame.filename
    ]
    where = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    message = str(error).encode(errors="replace").decode()[:MAX_MESSAGE]
    return Raised(type(error).__name__, message, where)


def _fit(
    subject: Callable[..., Any], interface: Interface, job: Job, answer: Answer
) -> tuple[Any, Any]:
    given = {**job.params, **job.data}
    inputs = [_fresh(given[name]) for name in interface.inputs]
    params = {
        name: _fresh(value) for name, value in job.params.items() if name not in interface.inputs
    }
    if interface.role == "function":
        model, result = None, subject(*inputs, **params)
    else:
        model = subject(**params)
        if job.earlier is not None:
            _use_once(model, interface, job.earlier)
        result = getattr(model, interface.fit)(*inputs)
    answer.changed_inputs = tuple(
        name
        for name, used in zip(interface.inputs, inputs, strict=True)
        if isinstance(used, np.ndarray) and not np.array_equal(used, given[name])
    )
    return model, result


def _use_once(model: Any, interface: Interface, data: dict[str, Any]) -> None:
    """Fit and query the model, as some models keep what they work out at the first query."""
    result = getattr(model, interface.fit)(*(_fresh(data[name]) for name in interface.inputs))
    _read_all(model, result, interface, data, Answer())


def _read_all(
    model: Any, result: Any, interface: Interface, data: dict[str, Any], answer: Answer
) -> None:
    for name, observation in interface.observations.items():
        available = {**data, **answer.values}
        if observation.unless in answer.values:
            continue
        if any(argument not in available for argument in observation.arguments):
            continue
        try:
            value = _read(model, result, observation, available)
            if value is not None or not observation.optional:
                answer.values[name] = plain(value)
        except BaseException as error:
            if not (observation.optional and isinstance(error, NotImplementedError)):
                answer.errors[name] = describe(error)


def _read(model: Any, result: Any, observation: Observation, available: dict[str, Any]) -> Any:
    if observation.kind == "result":
        return result
    if observation.optional and getattr(model, observation.name, None) is None:
        return None
    member = getattr(model, observation.name)
    arguments = [available[name] for name in observation.arguments]
    if observation.kind == "attribute":
        # A dict keyed 0, 1, … is indexed just as an array is.
        is_numbered = isinstance(member, Mapping) and set(member) == set(range(len(member)))
        is_array = is_numbered and observation.holds != "plain"
        return [member[index] for index in range(len(member))] if is_array else member
    if observation.kind == "boundary":
        return _bisect(member, *arguments)
    if observation.kind == "members":
        # The interface does not fix how members are called, so another way is no fault.
        with contextlib.suppress(Exception):
            return [one.predict(*_fresh(arguments)) for one in member]
        return None
    return member(*_fresh(arguments))


def _bisect(predict: Callable[[Any], Any], starts: Any, ends: Any) -> Any:
    def labels(points: Any) -> Any:
        return np.reshape(predict(points.copy()), (len(points), 1))

    near, far = np.array(starts, dtype=float), np.array(ends, dtype=float)
    at_start = labels(near)
    crosses = labels(far) != at_start
    for _ in range(BISECTIONS):
        middle = (near + far) / 2
        unchanged = labels(middle) == at_start
        near, far = np.where(unchanged, middle, near), np.where(unchanged, far, middle)
    return np.where(crosses, (near + far) / 2, np.nan)


def _fresh(value: Any) -> Any:
    """Return a copy that the subject is free to change."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list):
        return [_fresh(item) for item in value]
    if isinstance(value, dict) and "component" in value:
        return pkgutil.resolve_name(value["component"])(**value["params"])
    return value
