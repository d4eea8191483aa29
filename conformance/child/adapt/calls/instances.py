"""Candidates that have been constructed already, and are copied for each fit."""

from typing import Any

from conformance.child.adapt import reading
from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.calls.parameters import link
from conformance.child.adapt.reading import Signature
from conformance.interface import Interface


def configured_values(original: Any, interface: Interface) -> dict[str, tuple[str, Any]]:
    """Return the attribute and value of each parameter, in an instance that cannot take others."""
    if not reading.is_instance(original) or hasattr(original, "set_params"):
        return {}
    attributes = getattr(original, "__dict__", {})
    values = {own: value for own, value in attributes.items() if literal(value) is not None}
    taken = link(interface, values, {}, {}).taken
    return {
        name: (taken[name], values[taken[name]])
        for name in (one.name for one in interface.parameters)
        if name in taken and name not in ("max_iter", "random_state")
        if values[taken[name]] is not None or name == "max_depth"
    }


def left_as_configured(
    original: Any, interface: Interface, settings: dict[str, Any]
) -> dict[str, str]:
    """Return the attribute of each such parameter that --set does not change.

    The constructor may have derived other attributes from these, so they stay as they are.
    """
    configured = configured_values(original, interface).items()
    return {name: own for name, (own, _) in configured if not {name, own} & {*settings}}


def copying(original: Any, interface: Interface, settings: dict[str, Any]) -> tuple[str, Signature]:
    """Return the start of the call that copies an instance, and the values that it can change."""
    if hasattr(original, "set_params"):
        values = original.get_params()
        if (step := reading.final_step(original)) is not original and hasattr(step, "get_params"):
            values = {name: one for name, one in values.items() if "__" in name} | step.get_params()
        is_cloned = hasattr(original, "__sklearn_clone__")
        target = "reconfigured(clone(original), " if is_cloned else "reconfigured(original, "
    else:
        held = left_as_configured(original, interface, settings).values()
        values = {
            own: value
            for own, value in getattr(original, "__dict__", {}).items()
            if own not in held and (value is not None or own in settings)
        }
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
