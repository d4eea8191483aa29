"""`conformance list`."""

import json
from pathlib import Path
from typing import Any

import click

from conformance import cache
from conformance.catalogue import built_in, find_spec, method_ids
from conformance.cli.output import Output, output_options
from conformance.render import Report
from conformance.render.document import Table


@click.command("list")
@output_options
def command(output: Output) -> None:
    """List the methods, with their scikit-learn twins."""
    ours = _built_in_entries()
    methods = [ours.get(method) or _entry(method) for method in method_ids()]
    rows = [[one["id"], one["title"], one["twin"] or ""] for one in methods]
    output.write(Report.of_table("Methods", Table(["id", "method", "twin"], rows), methods))


def _built_in_entries() -> dict[str, Any]:
    """Importing every spec is slow, so what they say is kept until one of them changes."""
    specs = Path(cache.__file__).parent / "specs"
    stamp = cache.fingerprint([__file__, *sorted(specs.glob("*/*.py"))])
    if stored := cache.read("methods", stamp):
        return json.loads(stored)
    entries = {method: _entry(method) for method in built_in()}
    cache.write("methods", stamp, json.dumps(entries).encode())
    return entries


def _entry(method: str) -> dict[str, Any]:
    spec = find_spec(method)
    return {
        "id": method,
        "title": spec.title,
        "topic": spec.topic,
        "reference": spec.reference,
        "twin": spec.twin.target if spec.twin else None,
    }
