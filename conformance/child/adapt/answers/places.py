"""The places inside a fitted candidate where an answer may be kept."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.names import is_like, member_names
from conformance.child.adapt.probes.values import Failed

MAX_ITEMS = 6


class Place(NamedTuple):
    """An expression that reads a value, and the name under which that is kept."""

    reader: str
    name: str
    value: Any


def parts(reader: str, value: Any) -> list[Place]:
    """Return a value, or its items if it is a tuple such as (labels, confidences)."""
    if isinstance(value, tuple) and len(value) <= MAX_ITEMS:
        return [Place(f"{reader}[{index}]", "", item) for index, item in enumerate(value)]
    return [] if isinstance(value, Failed) else [Place(reader, "", value)]


def within(place: Place, depth: int) -> Iterator[Place]:
    """Yield the place, and then the places inside it."""
    yield place
    reader, name, value = place
    inner: list[Place] = []
    if isinstance(value, dict) and _is_numbered(value):
        yield Place(f"list({reader}.values())", name, list(value.values()))
    elif isinstance(value, dict):
        inner = [
            Place(f"{reader}[{literal(one)}]", one, item)
            for one, item in value.items()
            if type(one) is str
        ]
    elif isinstance(value, tuple | list) and 0 < len(value) <= MAX_ITEMS:
        yield from _fields(reader, name, value)
        inner = parts(reader, tuple(value)) if reader == "self.result" else []
    elif hasattr(value, "__dict__") and not hasattr(value, "__array__") and reader.count(".") == 1:
        inner = [
            Place(f"{reader}.{one}", one, item)
            for one, item in vars(value).items()
            if one.isidentifier()
        ]
    if depth:
        for one in inner:
            yield from within(one, depth - 1)


def _is_numbered(table: dict[Any, Any]) -> bool:
    """Say whether the keys differ only in a number, as cluster1 and cluster2 do."""
    is_each = all(re.fullmatch(r"\D*\d+", str(one)) for one in table)
    return is_each and len({re.sub(r"\d", "", str(one)).strip("-") for one in table}) == 1


def _fields(reader: str, whole: str, items: Sequence[Any]) -> Iterator[Place]:
    """Yield each field of a list that has a tuple, a dict or an object per cluster."""
    are_tuples = all(
        isinstance(one, tuple | list) and len(one) == len(items[0]) <= MAX_ITEMS for one in items
    )
    if are_tuples and is_like(whole, member_names.RECORDS):
        for index, column in enumerate(zip(*items, strict=True)):
            yield Place(f"[one[{index}] for one in {reader}]", whole, list(column))
    is_dict = isinstance(items[0], dict)
    records: list[Any] = [item if is_dict else getattr(item, "__dict__", None) for item in items]
    if all(isinstance(one, dict) and one.keys() == records[0].keys() for one in records):
        for name in (one for one in records[0] if type(one) is str and one.isidentifier()):
            item = f"one[{name!r}]" if is_dict else f"one.{name}"
            yield Place(f"[{item} for one in {reader}]", name, [one[name] for one in records])
