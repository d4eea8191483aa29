"""Checks what the user has given with --guess."""

import ast
import re

from msgspec.structs import replace

from conformance.child.adapt.adapter.plan import CODINGS, CONSTANTS, LAYOUTS
from conformance.child.adapt.answers.supervised import OUTPUTS
from conformance.child.adapt.contract import reader_name
from conformance.errors import unknown_name
from conformance.interface import KNOBS, Interface
from conformance.messages import Source

# The subjects whose values come from a list.
OPTIONS = {
    "labels": CODINGS,
    "output": OUTPUTS,
    "classes": ("two", "any"),
    "layout": tuple(LAYOUTS),
    "constant": tuple(CONSTANTS),
    "rows": ("one-by-one", "together"),
    "unset": ("supplied", "kept"),
    "features": ("two", "any"),
    "options": ("plain", "kept"),
    "variance": ("root", "itself"),
    "input": ("labels", "counts", "shares", "share", "table"),
}
# Guesses for a parameter that name none of the candidate's arguments, and are made anyway.
WITHOUT_ARGUMENT = {
    "max_depth": "unlimited",
    "n_components": r"first|\d+",
    "n_clusters": "cut",
    "linkage": "single|complete|average",
}


def checked_overrides(source: Source, interface: Interface) -> Source:
    """Refuse unknown values, and turn a guess at one of the candidate's own arguments into a --set."""
    subjects = {*OPTIONS, *KNOBS, "fit", "arguments", "label", "children", "values"}
    subjects |= {one.name for one in interface.parameters}
    subjects |= {reader_name(one) or "result" for one in interface.observations.values()}
    overrides, settings = {}, dict(source.settings)
    for subject, value in source.overrides.items():
        if value not in OPTIONS.get(subject, (value,)):
            raise unknown_name(f"value of the guess {subject}", value, OPTIONS[subject])
        if subject not in subjects:
            try:
                settings[subject] = ast.literal_eval(value)
            except SyntaxError, ValueError:
                settings[subject] = value
        elif not re.fullmatch(WITHOUT_ARGUMENT.get(subject, ""), value):
            overrides[subject] = value
    return replace(source, overrides=overrides, settings=settings)
