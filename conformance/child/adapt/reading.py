"""What can be learnt about a candidate without running it."""

import inspect
import linecache
import re
from annotationlib import Format, ForwardRef, get_annotations
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any, NamedTuple

from conformance.child.adapt.names import data_names, is_like

REQUIRED = inspect.Parameter.empty
# An object that has one of these is a model, even if it can be called.
FITTING = ("fit", "fit_transform", "fit_predict")


class Signature(NamedTuple):
    """The arguments of a callable, in order, each with its default or REQUIRED."""

    defaults: dict[str, Any]
    positional_only: frozenset[str] = frozenset()
    keyword_only: frozenset[str] = frozenset()
    any_positional: bool = False
    any_keyword: bool = False

    @property
    def required(self) -> list[str]:
        return [name for name, default in self.defaults.items() if default is REQUIRED]


def signature(function: Any) -> Signature:
    """Return the signature. A constructor's **kwargs stands for its parents' arguments."""
    try:
        listed = _parameters(function, Format.STRING)
    except TypeError, ValueError:
        return Signature({}, any_positional=True, any_keyword=True)
    kinds = {one.kind for one in listed}
    own = Signature(
        {
            one.name: one.default
            for one in listed
            if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        },
        frozenset(one.name for one in listed if one.kind is one.POSITIONAL_ONLY),
        frozenset(one.name for one in listed if one.kind is one.KEYWORD_ONLY),
        inspect.Parameter.VAR_POSITIONAL in kinds,
        inspect.Parameter.VAR_KEYWORD in kinds,
    )
    if not (own.any_keyword and isinstance(function, type)):
        return own
    parents = [kind for kind in function.__mro__[:-1] if "__init__" in vars(kind)][1:]
    if not parents:
        return own
    inherited = signature(parents[0])
    # What the parent requires, the child may well supply itself.
    more = {
        name: default
        for name, default in inherited.defaults.items()
        if name not in own.defaults and default is not REQUIRED
    }
    return own._replace(defaults=own.defaults | more)


def _parameters(function: Any, format: Format) -> list[inspect.Parameter]:
    """Python never evaluates an annotation unasked, so correct code may have one that fails."""
    for name in ("__init__", "__call__", "__wrapped__", ""):
        part = getattr(function, name, None) if name else function
        if inspect.isfunction(part := getattr(part, "__func__", part)):
            try:
                get_annotations(part, format=format)
            except Exception:
                part.__annotations__ = {}
    return [*inspect.signature(function, annotation_format=format).parameters.values()]


def method_signature(model: Any, name: str) -> Signature:
    """Return the signature of a method of an instance or of a class, without `self`."""
    found = signature(getattr(model, name))
    is_unbound = isinstance(model, type) and not isinstance(
        inspect.getattr_static(model, name), staticmethod | classmethod
    )
    if is_unbound and found.defaults:
        return found._replace(defaults=dict(list(found.defaults.items())[1:]))
    return found


def asks_for_frame(function: Any) -> bool:
    """Say whether an argument is annotated as a DataFrame and nothing else, or is named for one."""
    try:
        listed = _parameters(function, Format.FORWARDREF)
    except TypeError, ValueError:
        return False
    return any(
        is_like(one.name, data_names.FRAME)
        if one.annotation is one.empty
        else re.fullmatch(r"[\w.]*DataFrame", _written(one.annotation))
        for one in listed
    )


def _written(annotation: Any) -> str:
    if isinstance(annotation, ForwardRef):
        return annotation.__forward_arg__
    return str(getattr(annotation, "__name__", annotation))


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_instance(original: Any) -> bool:
    """Say whether this is a model that has been constructed already."""
    if isinstance(original, type) or inspect.ismodule(original):
        return False
    return not callable(original) or any(hasattr(original, name) for name in FITTING)


def final_step(original: Any) -> Any:
    """Return the last step of a Pipeline, and anything else as it is."""
    is_pipeline = is_instance(original) and hasattr(original, "named_steps")
    return final_step(original.steps[-1][1]) if is_pipeline else original


def definition(original: Any) -> Any:
    """Return the class or function whose code does the work."""
    original = final_step(original)
    while isinstance(original, partial):
        original = original.func
    return type(original) if is_instance(original) else original


def has_method(model: Any, name: str) -> bool:
    try:
        return callable(getattr(model, name, None))
    except Exception:
        return False


def methods_of(model: Any) -> list[str]:
    return [name for name in dir(model) if name[0] != "_" and has_method(model, name)]


def strings_in(original: Any) -> set[str]:
    """Return the string constants in the candidate's code."""
    constants = [one for code in _code(original) for one in code.co_consts]
    nested = [item for one in constants if isinstance(one, tuple | frozenset) for item in one]
    return {one for one in constants + nested if isinstance(one, str)}


def keywords_in(original: Any) -> set[str]:
    """Return the strings of the code that receives **kwargs, some of which may be its keys."""
    found = definition(original)
    if not isinstance(found, type):
        return strings_in(found)
    constructors = [vars(kind).get("__init__") for kind in found.__mro__[:-1]]
    return {word for one in constructors if _has_code(one) for word in strings_in(one)}


def names_in(original: Any) -> set[str]:
    """Return the attribute and global names that the candidate's code mentions."""
    return {name for code in _code(original) for name in code.co_names}


def documentation(original: Any) -> str:
    """Return the docstrings of the candidate and of its own methods."""
    found = definition(original)
    parts = [found, *vars(found).values()] if isinstance(found, type) else [found]
    return " ".join(" ".join(str(one.__doc__).split()) for one in parts if callable(one))


def source_of(original: Any) -> str:
    """Return the candidate's source, as far as it can be had."""
    texts = []
    for code in _code(original):
        with suppress(OSError, SyntaxError):
            texts.append(inspect.getsource(code))
    return "\n".join(texts)


def own_text(original: Any) -> str:
    """Return the candidate's documentation and source, and those of the functions that it calls."""
    members = vars(inspect.getmodule(definition(original)) or object)
    called = [one for name in sorted(names_in(original)) if _has_code(one := members.get(name))]
    return "\n".join(f"{documentation(one)} {source_of(one)}" for one in (original, *called))


def module_source(original: Any) -> str:
    """Return the text of the files or cells that the candidate's code is in."""
    files = dict.fromkeys(code.co_filename for code in _code(original))
    return "".join(line for name in files for line in linecache.getlines(name))


def describe(original: Any) -> dict[str, list[str]]:
    """Return what a method can be inferred from."""
    found = definition(original)
    family = found.__mro__[:-1] if isinstance(found, type) else [found]
    return {
        "names": [str(getattr(one, "__name__", "")) for one in family],
        "parameters": list(signature(found).defaults),
        "members": sorted({*dir(found), *names_in(found)}) if isinstance(found, type) else [],
        "methods": methods_of(found),
    }


def _code(original: Any) -> Iterator[CodeType]:
    found = definition(original)
    members = [found]
    if isinstance(found, type):
        members = [one for kind in found.__mro__[:-1] for one in vars(kind).values()]
    functions = [getattr(one, "__func__", getattr(one, "fget", one)) for one in members]
    waiting = [inspect.unwrap(one).__code__ for one in functions if _has_code(one)]
    while waiting:
        yield (code := waiting.pop())
        waiting += [one for one in code.co_consts if isinstance(one, CodeType)]


def _has_code(member: Any) -> bool:
    return inspect.isfunction(member) and inspect.isfunction(inspect.unwrap(member))
