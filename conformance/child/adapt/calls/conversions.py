"""Parameters that the candidate takes in other units or in other words."""

import math
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.calls.links import DRAWN_ROWS, Links
from conformance.child.adapt.names import folded, is_like, parameter_names
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.probes.samples import VALUES
from conformance.interface import Interface


class Unit(NamedTuple):
    """How a parameter is written in the candidate's unit, and how a value there is read back."""

    template: str
    back: Callable[[Any], Any]


INVERSE = Unit("1 / $C", lambda weight: 1 / weight if weight else math.inf)
WIDTH = Unit("(2 * $gamma) ** -0.5", lambda sigma: 0.5 / sigma**2)
STARTS = Unit(DRAWN_ROWS, len)
# The parameter without which a kernel's function would run at a setting of its own.
KERNEL_NEEDS = {"poly": "degree", "rbf": "gamma"}


def unit_of(name: str, own: str, choices: dict[str, str]) -> Unit | None:
    """Return the unit that the candidate's name for a parameter suggests."""
    if name == "C":
        if name in choices:
            return INVERSE if choices[name].startswith("1/") else None
        return None if is_like(own, parameter_names.INVERSE_PENALTY) else INVERSE
    if name == "gamma" and is_like(own, parameter_names.WIDTH):
        return WIDTH
    return (
        STARTS if name == "n_clusters" and is_like(own, parameter_names.STARTING_CENTRES) else None
    )


def in_our_unit(name: str, own: str, value: Any, choices: dict[str, str]) -> Any:
    """Return a value of the candidate's argument as a value of the interface's parameter."""
    if name in parameter_names.WORDS and isinstance(value, str):
        words = parameter_names.WORDS[name].items()
        return next((word for word, others in words if folded(value) in (word, *others)), value)
    unit = unit_of(name, own, choices)
    is_readable = not isinstance(value, str) and (value is not None or unit is INVERSE)
    return unit.back(value) if unit and is_readable else value


def plan_with(
    prober: Prober, interface: Interface, links: Links, choices: dict[str, str], **calls: Any
) -> Plan:
    """Return a plan with these calls, which takes every parameter and knob that is linked."""
    required = {one.name for one in interface.parameters if not one.optional}
    arguments, conversions = {}, {}
    for name in links.taken:
        default = links.default(name)
        if conversion := _conversion(prober.original, interface, name, links, choices):
            conversions[name] = conversion
            default = _converted_default(name, links, choices)
        is_open = name in required and (name in VALUES or default is None)
        if name in links.varied:
            arguments[name] = None if is_open else literal(default)
    presets = {name: str(literal(value)) for name, value in links.presets.items()}
    return Plan(interface, arguments, presets=presets, conversions=conversions, **calls)


def _conversion(
    original: Any, interface: Interface, name: str, links: Links, choices: dict[str, str]
) -> str | None:
    """Return what the parameter becomes on its way in, if it does not go in as it is."""
    own, default = links.taken[name], links.default(name)
    if unit := unit_of(name, own, choices):
        return unit.template
    # A density's kernels have other names than those of a kernel machine.
    if name in parameter_names.WORDS and interface.role != "density":
        return _words(original, name, links, choices)
    if name == "max_depth" and default is not None and not links.is_unset(name):
        return "(1000 if $max_depth is None else $max_depth)"
    if name == "max_features" and links.defaults.get(own) is reading.REQUIRED:
        return "($max_features or $rows.shape[1])"
    if name == "max_features" and type(default) is float and not asks_for_type(original):
        return "(($max_features or 0) / $rows.shape[1] or 1.0)"
    return None


def _converted_default(name: str, links: Links, choices: dict[str, str]) -> Any:
    """Return the default of a parameter that is converted, in the interface's unit."""
    if name == "max_features":
        return 0  # Either conversion reads this as all the features.
    own, default = links.taken[name], links.default(name)
    if default is links.defaults.get(own) and unit_of(name, own, choices) is not STARTS:
        default = in_our_unit(name, own, default, choices)
    return VALUES[name].usual if default is None and name in VALUES else default


def asks_for_type(original: Any) -> bool:
    """Say whether the code asks what type of number it has been given."""
    return re.search(parameter_names.ASKS_FOR_TYPE, reading.own_text(original)) is not None


def _words(original: Any, name: str, links: Links, choices: dict[str, str]) -> str | None:
    """Return the translation of the values, which raises an error for those that it lacks."""
    template = _own_words(original, name, links)
    if "values" not in choices:
        return template
    offered = {word.strip(): repr(word.strip()) for word in choices["values"].split(",")}
    return (template or f"${name}").replace(f"${name}", str(_lookup(offered, f"[${name}]")))


def _own_words(original: Any, name: str, links: Links) -> str | None:
    """Return a template that translates the parameter's values, if the candidate has others."""
    default = links.defaults.get(links.taken[name])
    strings = reading.strings_in(original) | ({default} if isinstance(default, str) else set())
    table = {}
    for word, others in parameter_names.WORDS[name].items():
        spelt = sorted(one for one in strings if folded(one) in (word, *others))
        if word not in strings and spelt:
            table[word] = literal(spelt[0])
    takes_function = default is not reading.REQUIRED and callable(default)
    if not takes_function and (
        isinstance(default, str) or strings & {*parameter_names.WORDS[name]} or table
    ):
        return _lookup(table, f".get(${name}, ${name})")
    module = sys.modules.get(reading.definition(original).__module__)
    for word, others in parameter_names.WORDS[name].items():
        if name == "kernel" and KERNEL_NEEDS.get(word, name) not in links.taken:
            continue
        for own in (f"{one}{end}" for one in (word, *others) for end in (f"_{name}", "")):
            if callable(getattr(module, own, None)):
                table.setdefault(word, f"beside(original, {own!r})")
    return _lookup(table, f"[${name}]")


def _lookup(table: dict[str, Any], access: str) -> str | None:
    """Return the source of the table as a dict, followed by the access to it."""
    pairs = ", ".join(f"{word!r}: {own}" for word, own in table.items())
    return f"{{{pairs}}}{access}" if table else None
