"""Pickles code with lazy imports or unresolved annotations, which cloudpickle alone refuses."""

import operator
from annotationlib import ForwardRef
from io import BytesIO
from types import FunctionType, LazyImportType
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ForwardRef):
            # As in a dataclass that names itself. It holds every global of its module.
            return ForwardRef, (thing.__forward_arg__,)
        if isinstance(thing, LazyImportType):
            return operator.getitem, ([thing.resolve()], 0)
        try:
            return super().reducer_override(thing)
        except Exception:
            if not isinstance(thing, FunctionType):
                raise
            return super().reducer_override(_without_annotations(thing))


def dumps(thing: Any) -> bytes:
    """Return the pickle. The caller's objects are left as they are."""
    file = BytesIO()
    _Pickler(file).dump(thing)
    return file.getvalue()


def _without_annotations(function: FunctionType) -> FunctionType:
    bare = FunctionType(
        function.__code__,
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
        function.__kwdefaults__,
    )
    vars(bare).update(vars(function))
    return bare
