"""Checks whether a machine-learning implementation is mathematically right."""

lazy from conformance.api import check, compare, load
lazy from conformance.errors import UsageError
lazy from conformance.pytest_plugin import as_tests

__all__ = ["UsageError", "as_tests", "check", "compare", "load"]
