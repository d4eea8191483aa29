"""Fits a loaded object to a method's interface."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from conformance.child.adapt.reading import describe
from conformance.interface import KNOBS, Interface
from conformance.messages import Answer, Job, Loaded, LoadFailed, Source
from conformance.observe import run_job


@dataclass(frozen=True)
class Bound:
    """A candidate that can run jobs, and the account of how it is called."""

    loaded: Loaded
    run: Callable[[Job], Answer]


def bind(original: Any, interface: Interface, source: Source) -> Bound | LoadFailed:
    """Work out how to call the object, which the user's adapter has already been applied to."""
    if not interface.inputs:
        return Bound(Loaded(), partial(run_job, partial(describe, original), interface))
    taken = inspect.signature(original).parameters
    names = [parameter.name for parameter in interface.parameters]
    free = [name for name in taken if name not in source.settings]
    for parameter in interface.parameters:
        if not parameter.optional and parameter.name not in taken:
            return LoadFailed(f"it takes no parameter {parameter.name!r}")
    defaults = {name: taken[name].default for name in KNOBS if name in free}
    loaded = Loaded(
        parameters=tuple(name for name in names if name in free),
        fixed={name: source.settings[name] for name in names if name in source.settings},
        knobs={k: v if isinstance(v, int | float) else None for k, v in defaults.items()},
    )
    return Bound(loaded, partial(run_job, partial(original, **source.settings), interface))
