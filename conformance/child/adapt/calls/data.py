"""Decides which of a call's arguments take the rows, the targets and the queries."""

from collections.abc import Iterable
from typing import Any

from conformance.child.adapt.calls.links import Links, filler_for
from conformance.child.adapt.names import data_names, is_like
from conformance.child.adapt.reading import REQUIRED, Signature
from conformance.errors import unknown_name

# What a call that answers queries may be given.
QUERY_DATA = ("$query", "$X", "$y")


def bind_data(signature: Signature, links: Links, wanted: tuple[str, ...]) -> dict[str, str]:
    """Return the arguments that are given data, of "$X", "$y" and "$query", with what they get.

    Names decide first. Then the first required arguments take what remains, in the order wanted.
    """
    bound = bind_by_name(signature, links, wanted)
    spare = [own for own in links.free(signature.defaults) if own in signature.required]
    spare = [
        own
        for index, own in enumerate(spare)
        if own not in bound and (not filler_for(own) or (index == 0 and not bound))
        if not (wanted[0] == "$query" and is_like(own, data_names.FITTED))
    ]
    missing = [kind for kind in wanted if kind not in bound.values()]
    bound |= dict(zip(spare, missing, strict=False))
    if signature.any_positional and not bound:
        kinds = ["$query"] if wanted[0] == "$query" else [one for one in wanted if one != "$query"]
        return {kind: kind for kind in kinds}
    return bound


def bind_by_name(signature: Signature, links: Links, wanted: tuple[str, ...]) -> dict[str, str]:
    """Return only those arguments whose names ask for data."""
    free = links.free(signature.defaults)
    bound: dict[str, str] = {}
    for own, kind in _kinds(free, wanted).items():
        is_context = wanted[0] == "$query" and kind != "$query"
        is_empty = free[own] is None or (type(free[own]) in (list, tuple) and not free[own])
        is_invited = is_empty and not is_context and kind not in bound.values()
        if kind in wanted and (free[own] is REQUIRED or is_invited):
            bound[own] = kind
    return bound


def in_order(order: str, inputs: Iterable[str]) -> list[str]:
    """Return the inputs as --guess arguments=... lists them."""
    given = [name.strip() for name in order.split(",")]
    for name in set(given) - {*inputs}:
        raise unknown_name("input", name, inputs)
    return given


def _kinds(arguments: dict[str, Any], wanted: tuple[str, ...]) -> dict[str, str]:
    """Return the data that each argument's name asks for, or "" if it asks for none."""
    patterns = {"$y": data_names.TARGETS, "$X": data_names.ROWS, "$query": data_names.QUERIES}
    kinds = {
        own: next((kind for kind, pattern in patterns.items() if is_like(own, pattern)), "")
        for own in arguments
    }
    if list(kinds.values()).count("$y") > 1:
        kinds |= {own: "" for own in kinds if is_like(own, data_names.CLASSES)}
    if "$query" in wanted and "$query" not in kinds.values():
        # Of two arrays of rows, the one that is not named for training holds the queries.
        rows = [own for own, kind in kinds.items() if kind == "$X" and "train" not in own.lower()]
        if any(default is REQUIRED for default in arguments.values()):
            rows = [own for own in rows if arguments[own] is REQUIRED]
        if rows and (wanted[0] == "$query" or list(kinds.values()).count("$X") > 1):
            kinds[rows[0 if wanted[0] == "$query" else -1]] = "$query"
    return kinds
