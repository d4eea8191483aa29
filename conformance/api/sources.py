"""Sends objects of the caller's process to the candidate's."""

import os
import re
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

lazy import cloudpickle

from conformance.errors import UsageError
from conformance.messages import Source
lazy from conformance import wire
lazy from conformance.api.pickler import dumps

# cloudpickle keeps one list, for all threads, of the modules that it sends whole.
_pickling = threading.Lock()


@contextmanager
def describe(
    candidate: Any,
    adapter: str | Callable[[Any], Any] | None,
    settings: Mapping[str, Any],
    guesses: Mapping[str, str],
) -> Iterator[Source]:
    """Yield the source of a target or an object. An adapter object travels in a passing file."""
    try:
        wire.encode(dict(settings))
    except (TypeError, OverflowError) as error:
        raise UsageError(f"in settings, {error}; pass an instance or an adapter") from None
    with ExitStack() as stack:
        if callable(adapter):
            file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "given_adapter.py")
            file.write_text(f"import pickle\nadapt = pickle.loads({_pickled(adapter)!r})\n")
            adapter = f"{file}:adapt"
        is_target = isinstance(candidate, str | os.PathLike)
        yield Source(
            str(candidate) if is_target else _name(candidate),
            adapter,
            dict(settings),
            {subject: str(value) for subject, value in guesses.items()},
            pickled=None if is_target else _pickled(candidate),
            import_paths=() if is_target else tuple(map(os.path.abspath, sys.path)),
        )


def for_the_caller(snippet: str, source: Source, candidate: Any, adapter: Any) -> str:
    """Return a failure's script with the caller's own objects in place of how they were sent."""
    if callable(adapter):
        loading = f"runpy.run_path({str(source.adapter).rpartition(':')[0]!r})['adapt']"
        name = getattr(adapter, "__name__", "")
        snippet = snippet.replace(loading, name if name.isidentifier() else "...")
    if source.pickled is not None and not hasattr(candidate, "__qualname__"):
        yours = f"subject = ...  # your {type(candidate).__name__} instance"
        snippet = re.sub(r"(?m)^subject = .*", lambda found: yours, snippet, count=1)
    return snippet


def _name(thing: Any) -> str:
    named = thing if hasattr(thing, "__qualname__") else type(thing)
    return f"{getattr(named, '__module__', None) or '__main__'}:{named.__qualname__.rpartition('<locals>.')[2]}"


def _pickled(thing: Any) -> bytes:
    """Send the caller's own code as it is in memory, which need not be as it is on disk."""
    with _pickling:
        listed = cloudpickle.list_registry_pickle_by_value()
        own = {one for one in _modules(thing) if _is_loose(one) and one.__name__ not in listed}
        with suppress(Exception), ExitStack() as stack:
            for module in own:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            return dumps(thing)
        # A module that holds a lock or an open file can still be imported again.
        try:
            return dumps(thing)
        except Exception as error:
            raise UsageError(
                f"{_name(thing)} cannot be sent to another process ({error}); "
                "give it as 'path/file.py:Name'"
            ) from error


def _modules(thing: Any, depth: int = 4) -> Iterator[ModuleType]:
    """Yield the modules that define an object, its base classes, and parts such as steps."""
    kind = thing if isinstance(thing, type) else type(thing)
    for one in (thing, *kind.__mro__):
        if module := sys.modules.get(str(getattr(one, "__module__", ""))):
            yield module
    parts = thing if isinstance(thing, list | tuple) else getattr(thing, "__dict__", {}).values()
    if depth and not isinstance(thing, type | ModuleType):
        for part in [*parts, *([thing.func] if hasattr(thing, "func") else [])][:100]:
            yield from _modules(part, depth - 1)


def _is_loose(module: ModuleType) -> bool:
    """Say whether this is a single file of the user's, or a module that cannot be imported."""
    file, name = getattr(module, "__file__", None), module.__name__
    if not file or name == "__main__":
        return False
    libraries = [sysconfig.get_path(key) for key in ("stdlib", "purelib", "platlib")]
    if not file.endswith(".py") or "site-packages" in file or file.startswith((*libraries,)):
        return False
    if "." not in name:
        return not hasattr(module, "__path__")
    top = name.partition(".")[0]
    return not getattr(sys.modules.get(top), "__file__", None) and not PathFinder.find_spec(top)
