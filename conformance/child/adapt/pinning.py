"""Arguments whose defaults would get in the way, and are held at another value."""

import re
from collections.abc import Callable

from conformance.child.adapt import names
from conformance.child.adapt.arguments import LOOSEST_TOLERANCE, Links
from conformance.child.adapt.names import is_like
from conformance.child.adapt.reading import REQUIRED

LEAST_STEP = 1e-6


def pin_drawing(links: Links) -> None:
    """Switch off pictures, which are slow and often made for two features only."""
    for own, default in links.defaults.items():
        if default is True and is_like(own, names.DRAWING) and not links.is_spoken_for(own):
            links.pinned[own] = "False"


def pin_least_step(links: Links) -> None:
    """Tighten the second tolerance of SMO, below which it gives up on a pair of multipliers."""
    for own, default in links.defaults.items():
        is_loose = type(default) is float and LEAST_STEP < default <= LOOSEST_TOLERANCE
        if is_loose and is_like(own, "eps|epsilon") and not links.is_spoken_for(own):
            links.pinned[own] = repr(LEAST_STEP)


def pin_metric(links: Links, strings: Callable[[], set[str]]) -> None:
    """Choose the Euclidean distance, where another is the default or there is no default."""
    for own, default in links.defaults.items():
        is_other = isinstance(default, str) and re.search("manh|city|cos|cheb|l1", default.lower())
        if (
            is_like(own, names.METRIC)
            and not links.is_spoken_for(own)
            and (is_other or default is REQUIRED)
        ):
            words = sorted(one for one in strings() if is_like(one, r"euclid\w*|l2"))
            if words or default is REQUIRED:
                links.pinned[own] = (
                    repr(words[0])
                    if words
                    else "lambda a, b: np.linalg.norm(np.subtract(a, b), axis=-1)"
                )


def pin_task(role: str, links: Links, strings: Callable[[], set[str]]) -> None:
    """Choose the role's task, in a candidate that both classifies and regresses."""
    wanted, other = ("class", "regr") if role == "classifier" else ("regr", "class")
    for own, default in links.defaults.items():
        if not is_like(own, names.TASK) or links.is_spoken_for(own):
            continue
        if wanted in own.lower() or other in own.lower():
            value = wanted in own.lower()
            links.pinned |= {} if default is value else {own: str(value)}
        elif default is REQUIRED or (isinstance(default, str) and other in default.lower()):
            words = sorted(
                one for one in strings() if one.isalpha() and one.lower().startswith(wanted)
            )
            links.pinned[own] = repr(
                next(iter(words), "classification" if role == "classifier" else "regression")
            )
