"""Candidates that have been constructed already, and are copied for each fit."""

from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.arguments import link
from conformance.child.adapt.plan import literal
from conformance.child.adapt.reading import Signature
from conformance.interface import Interface


def configured_values(original: Any, interface: Interface) -> dict[str, Any]:
    """Return the interface's parameters as an instance that cannot be given others holds them."""
    if not reading.is_instance(original) or hasattr(original, "set_params"):
        return {}
    values = {
        name: value
        for name, value in getattr(original, "__dict__", {}).items()
        if literal(value) is not None
    }
    links = link(interface, values, {}, {})
    fixed = {
        one.name: (links.taken[one.name], values[links.taken[one.name]])
        for one in interface.parameters
        if one.name in links.taken
    }
    return {
        name: (own, value)
        for name, (own, value) in fixed.items()
        if name not in ("max_iter", "random_state") and (value is not None or name == "max_depth")
    }


def copying(original: Any, interface: Interface, settings: dict[str, Any]) -> tuple[str, Signature]:
    """Return the start of the call that copies an instance, and the values that it can change."""
    if hasattr(original, "set_params"):
        values = original.get_params()
        if (step := reading.final_step(original)) is not original and hasattr(step, "get_params"):
            values = {name: one for name, one in values.items() if "__" in name} | step.get_params()
        is_cloned = hasattr(original, "__sklearn_clone__")
        target = "reconfigured(clone(original), " if is_cloned else "reconfigured(original, "
    else:
        # Its constructor may have derived other attributes from these, so they stay as they are.
        configured = configured_values(original, interface).items()
        held = {own for name, (own, _) in configured if not {name, own} & {*settings}}
        values = {
            name: one for name, one in getattr(original, "__dict__", {}).items() if name not in held
        }
        values = {name: one for name, one in values.items() if one is not None or name in settings}
        target = "copied(original, "
    return target, Signature(values, keyword_only=frozenset(values))


def with_step(build: str, original: Any, first: Signature) -> str:
    """Return the call with the parameters of a Pipeline's last step under their full names."""
    prefix = ""
    while reading.final_step(original) is not original:
        name, original = original.steps[-1]
        prefix += f"{name}__"
    for own in (name for name in first.defaults if prefix and "__" not in name):
        build = build.replace(f" {own}=", f" {prefix}{own}=")
    return build
