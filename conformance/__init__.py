"""Checks whether a machine-learning implementation is mathematically right."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformance.api import check, compare, load
    from conformance.errors import UsageError
    from conformance.pytest_plugin import as_tests

__all__ = ["UsageError", "as_tests", "check", "compare", "load"]

# Each is imported on first use, so that importing the package costs nothing.
_HOMES = {"UsageError": "errors", "as_tests": "pytest_plugin"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
