"""Arguments whose defaults would get in the way, and are held at another value."""

import inspect
import re
from typing import Any

from conformance.child.adapt.calls.links import Links, filler_for
from conformance.child.adapt.contract import is_supervised
from conformance.child.adapt.names import folded, is_like, option_names, ranked
from conformance.child.adapt.reading import REQUIRED, definition, is_number, strings_in
from conformance.interface import Interface

# A penalty or a least gain this small is there to guard against rounding.
JITTER = 1e-5
LOOSEST_TOLERANCE = 0.1
NEXT_TO_NOTHING = 1e-6
EUCLIDEAN = "lambda a, b: np.linalg.norm(np.subtract(a, b), axis=-1)"


def pin_stopping_rules(links: Links, settings: dict[str, Any]) -> None:
    """Let a tree grow until its depth stops it."""
    for own, default in links.free(links.defaults).items():
        if own in settings:
            continue
        if is_like(own, option_names.LEAF_LIMIT) and default is not None:
            links.pinned[own] = "100_000"
        for pattern, idle in option_names.STOPPING.items():
            if is_like(own, pattern) and own not in links.pinned:
                is_idle = is_number(default) and default <= idle + JITTER
                links.pinned[own] = str(default if is_idle else idle)


def pin_options(original: Any, interface: Interface, links: Links) -> None:
    """Hold each option that no parameter claims at the value which makes it this method."""
    for own, default in links.free(links.defaults).items():
        if default is REQUIRED and (function := _namesake(original, own)):
            links.offered[own] = f"beside(original, {function!r})"
        if value := _held_value(original, interface, own, default):
            links.pinned[own] = value


def _held_value(original: Any, interface: Interface, own: str, default: Any) -> str | None:
    """Return the source of the value at which an argument is held, if its default will not do."""
    parameters = {one.name for one in interface.parameters}
    if is_like(own, option_names.DRAWING) and default is True:
        # Pictures are slow, and often made for two features only.
        return "False"
    if is_like(own, "eps|epsilon") and "kernel" in parameters:
        return _least_step(default)
    if is_like(own, option_names.METRIC):
        return _metric(original, default)
    if is_supervised(interface):
        if is_like(own, option_names.TASK):
            return _task(original, interface.role, own, default)
        if is_like(own, option_names.ADDS_INTERCEPT) and default is False:
            return "True"
        if is_like(own, option_names.POLYNOMIAL) and "kernel" not in parameters:
            return "1" if type(default) is int and default > 1 else None
    if is_like(own, option_names.THRESHOLD) and interface.role == "classifier":
        is_share = type(default) is float and LOOSEST_TOLERANCE < default < 1
        return "0.5" if is_share and "max_depth" not in parameters else None
    if type(default) is int and (size := _size(interface.role, own)):
        return size
    if is_like(own, option_names.SHRINKAGE) and not parameters & {"alpha", "C"}:
        return repr(NEXT_TO_NOTHING) if type(default) is float and default > JITTER else None
    return _plain_option(original, parameters, own, default)


def _namesake(original: Any, own: str) -> str | None:
    """Return the function of its module that an argument such as momentum_fn is named after."""
    if not (stem := re.fullmatch(rf"(\w+?)({option_names.FUNCTION})", folded(own))):
        return None
    members = dir(inspect.getmodule(definition(original)))
    patterns = f"{stem[1]}({option_names.FUNCTION})?", rf"(compute|calc(ulate)?|get){stem[1]}\w*"
    return next(iter(ranked(members, (), patterns)), None)


def _size(role: str, own: str) -> str | None:
    """Give the data's own size to an argument whose default suits the author's data."""
    patterns = {
        "classifier": "dims?|(n|num)classes",
        "clusterer": "dims?|d|(n|num)(features|dims?)",
    }
    is_size = is_like(own, option_names.INPUT_SIZE) or is_like(own, patterns.get(role, ""))
    return filler_for(own) if is_size and role != "function" else None


def _plain_option(original: Any, parameters: set[str], own: str, default: Any) -> str | None:
    """Choose uniform votes, full covariances or an L2 penalty, where it offers them."""
    is_simple = default is REQUIRED or isinstance(default, str | int | float)
    if not is_simple or default is False or str(default).lower() == "none":
        return None
    plain = [
        value
        for name in sorted(parameters & {*option_names.OPTIONS})
        for pattern, values in option_names.OPTIONS[name].items()
        if is_like(own, pattern) and default not in values
        for value in values
    ]
    for value in plain:
        is_alike = not filler_for(own) if default is REQUIRED else type(default) is type(value)
        if is_alike and (not isinstance(value, str) or value in strings_in(original)):
            return repr(value)
    return None


def _least_step(default: Any) -> str | None:
    """Tighten the second tolerance of SMO, below which it gives up on a pair of multipliers."""
    is_loose = type(default) is float and NEXT_TO_NOTHING < default <= LOOSEST_TOLERANCE
    return repr(NEXT_TO_NOTHING) if is_loose else None


def _metric(original: Any, default: Any) -> str | None:
    """Choose the Euclidean distance, where another is the default or there is no default."""
    words = sorted(one for one in strings_in(original) if is_like(one, r"euclid\w*|l2(norm)?"))
    if default is REQUIRED:
        return repr(words[0]) if words else EUCLIDEAN
    if not re.search("manh|city|cos|cheb|l1", str(getattr(default, "__name__", default)).lower()):
        return None
    if callable(default):
        return EUCLIDEAN
    return repr(words[0]) if words else None


def _task(original: Any, role: str, own: str, default: Any) -> str | None:
    """Choose the role's task, in a candidate that both classifies and regresses."""
    wanted = option_names.TASKS[role]
    other = next(one for one in option_names.TASKS.values() if one != wanted)
    if re.search("class|regr", own.lower()):
        is_on = ("class" in own.lower()) == (role == "classifier")
        return None if default is is_on else str(is_on)
    if default is REQUIRED or (isinstance(default, str) and is_like(default, other)):
        words = [one for one in strings_in(original) if is_like(one, wanted)]
        return repr(min(words, default="classification" if role == "classifier" else "regression"))
    return None
