"""What a trial gives, and how it is read as an array."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Failed:
    """What stands in for the value of a call that raised or was cut short."""

    reason: str
    is_slow: bool = False


def as_numbers(value: Any) -> Any:
    """Return the value as an array of floats, or None if it is none."""
    if value is None or isinstance(value, Failed | str | dict):
        return None
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
        if array.dtype.kind in "US" or (array.dtype == object and None in array.ravel().tolist()):
            return None
        return np.real(array).astype(float)
    except Exception:
        return None


def shaped(value: Any, *shape: int) -> Any:
    """Return the value as floats of this shape, if only axes of length 1 differ, or None."""
    array = as_numbers(value)
    if array is None or array.squeeze().shape != tuple(size for size in shape if size != 1):
        return None
    return array.reshape(shape)


def are_equal(first: Any, second: Any) -> bool:
    numbers = [shaped(one) for one in (first, second)]
    return all(one is not None for one in numbers) and bool(np.isclose(*numbers))
