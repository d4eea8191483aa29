"""Values as source."""

import math
from typing import Any

import numpy as np


def literal(value: Any) -> str | None:
    """Return source for a plain value, or None for any other."""
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if type(value) in (list, tuple):
        items = [literal(item) for item in value]
        if None in items:
            return None
        inner = ", ".join(map(str, items))
        if type(value) is list:
            return f"[{inner}]"
        return f"({inner},)" if items else "()"
    if type(value) is dict:
        pairs = [(literal(name), literal(item)) for name, item in value.items()]
        if any(None in pair for pair in pairs):
            return None
        return "{" + ", ".join(f"{name}: {item}" for name, item in pairs) + "}"
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    is_plain = value is None or type(value) in (bool, int, float, str)
    # A dollar sign would start a placeholder.
    return repr(value).replace("$", r"\x24") if is_plain else None
