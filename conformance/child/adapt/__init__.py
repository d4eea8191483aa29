"""Fits a loaded object to a method's interface.

Where it differs from the contract, an adapter is written as source, and exactly that is run.

    reading    what the candidate's signatures and code show, without running it
    names      the names that real code gives to things
    calls      from these, the ways in which it might be constructed and fitted
    adapter    a Plan for one such way, and the adapter's source
    probes     runs a plan on a tiny problem
    answers    finds the contract's answers in the fitted candidate
    search     tries the plans, chooses one, and confirms its guesses
    account    tells the harness what was chosen, and why

Throughout, `name` is the contract's name for something and `own` is the candidate's. A knob is a
solver's setting. A reader is an expression that gives an answer. `choices` are guesses that are
already decided, by the user or by an earlier search.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.child.adapt import reading
from conformance.child.adapt.account import Account
from conformance.child.adapt.calls.shapes import Shapes
from conformance.child.adapt.overrides import checked_overrides
from conformance.child.adapt.probes.prober import Prober, adapted
from conformance.child.adapt.search import estimators, functions
from conformance.child.adapt.search.confirm import Confirmation
from conformance.errors import UsageError
from conformance.interface import Interface
from conformance.messages import Answer, Job, Loaded, LoadFailed, Source
from conformance.observe import run_job


@dataclass(frozen=True)
class Bound:
    """A candidate that can run jobs, and the account of how it is called."""

    loaded: Loaded
    run: Callable[[Job], Answer]


def bind(original: Any, interface: Interface, source: Source) -> Bound | LoadFailed:
    """Work out how to call the object, which the user's adapter has already been applied to.

    An interface with no inputs asks only for the object's names, from which a method is inferred.
    """
    if not interface.inputs:
        return Bound(Loaded(), partial(run_job, partial(reading.describe, original), interface))
    if not callable(original) and (interface.role == "function" or _is_mere_data(original)):
        return LoadFailed(
            f"{source.target} is a {type(original).__name__}, which cannot be called or fitted"
        )
    try:
        source = checked_overrides(source, interface)
        account = _work_out(Prober(original, may_run=source.probe), interface, source)
    except UsageError as error:
        return LoadFailed(str(error))
    if account.obstacle:
        return LoadFailed(account.obstacle, account.template())
    loaded = account.loaded()
    if loaded.adapter_source:
        subject = adapted(loaded.adapter_source, original)
    else:
        subject = partial(original, **source.settings)
    run = partial(_run, subject, interface, account.guessed_optional(), account.tuple_parameters())
    return Bound(loaded, run)


def _is_mere_data(original: Any) -> bool:
    is_builtin = isinstance(original, str | np.ndarray | list | dict | int | float)
    return is_builtin or not reading.describe(original)["methods"]


def _work_out(prober: Prober, interface: Interface, source: Source) -> Account:
    """Search, and search again while a parameter's behaviour contradicts its name."""
    revised: dict[str, str] = {}
    while True:
        choices = revised | source.overrides
        prober.is_planar = choices.get("features") == "two"
        shapes = Shapes(prober, interface, source.settings, choices)
        outcome = (functions if interface.role == "function" else estimators).search(shapes)
        if outcome.failure and "features" not in choices and _works_in_the_plane(shapes):
            revised["features"] = "two"
            continue
        confirmation = Confirmation(prober, outcome, choices)
        if confirmation.revisions.keys() <= choices.keys():
            return Account(prober.original, source, outcome, confirmation, revised)
        revised |= confirmation.revisions


def _works_in_the_plane(shapes: Shapes) -> bool:
    shapes.prober.is_planar = True
    is_found = shapes.interface.role == "clusterer" and estimators.search(shapes).found is not None
    shapes.prober.is_planar = False
    return is_found


def _run(
    subject: Any, interface: Interface, guessed: set[str], tuples: set[str], job: Job
) -> Answer:
    """Run the job, leaving out a guessed optional observation wherever it does not fit."""
    # A tuple arrives from the harness as a list.
    restored = {
        name: tuple(one)
        for name, one in job.params.items()
        if name in tuples and isinstance(one, list)
    }
    answer = run_job(subject, interface, replace(job, params=job.params | restored))
    count = job.params.get("n_clusters", job.params.get("n_components"))
    for name in guessed:
        is_per_cluster = (interface.observations[name].shape or "").startswith("k")
        value = answer.values.get(name)
        if answer.errors.pop(name, None) or (
            is_per_cluster
            and isinstance(value, list | np.ndarray)
            and count not in (None, len(value))
        ):
            answer.values.pop(name, None)
    return answer
