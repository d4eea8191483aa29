"""One pytest test per requirement. pytest does not load this file, so other runs pay nothing."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from conformance import api
from conformance.api.results import Result
from conformance.catalogue import find_spec
from conformance.errors import unknown_name
from conformance.kit import Spec
from conformance.record import LEVELS, Level
from conformance.render.outcomes import check_suite


def as_tests(
    candidate: Any,
    method: str | Path | Spec,
    *,
    xfail: Mapping[str, str] | None = None,
    level: Level = "edge",
    **options: Any,
) -> Callable[[str], None]:
    """Return a test function, with a case per requirement, to be given a name such as test_ridge.

    `xfail` gives the reason why each of some requirements is expected to fail. The other
    arguments are those of `conformance.check`, which runs once, at the first of the tests.
    """
    spec = method if isinstance(method, Spec) else find_spec(str(method))
    if level not in LEVELS:
        raise unknown_name("level", level, LEVELS)
    arguments = inspect.signature(api.check).parameters
    for name in options.keys() - arguments:
        raise unknown_name("argument", name, arguments)
    ids = [one.id for one in spec.requirements]
    known = ids + [one.id for one in spec.situations]
    ids += [one.id for one in spec.situations if LEVELS.index(one.level) <= LEVELS.index(level)]
    reasons = dict(xfail or {})
    for name in reasons.keys() - known:
        raise unknown_name(f"requirement of {spec.id}", name, known)

    @cache
    def record() -> Result:
        return api.check(candidate, spec, level=level, **options)

    def marks(id: str) -> list[pytest.MarkDecorator]:
        # A candidate that cannot be run fails through pytest.fail, which is never expected.
        expected = pytest.mark.xfail(reason=reasons.get(id, ""), strict=True, raises=AssertionError)
        return [expected] if id in reasons else []

    @pytest.mark.parametrize(
        "requirement", [pytest.param(id, id=id, marks=marks(id)) for id in ids]
    )
    def test(requirement: str) -> None:
        __tracebackhide__ = True
        _report(record(), requirement, is_first=requirement == spec.form_id)

    # So that it can stand in a class of tests too.
    return staticmethod(test)


def _report(record: Result, requirement: str, is_first: bool) -> None:
    __tracebackhide__ = True
    if record.verdict == "error":
        pytest.fail(str(record) if is_first else record.summary, pytrace=False)
    outcomes = {one.name: one for one in check_suite(record).outcomes}
    # A verdict that no requirement accounts for must not leave every test green.
    outcome = outcomes.get("verdict" if is_first else requirement) or outcomes[requirement]
    if outcome.kind == "skipped":
        pytest.skip(outcome.message)
    if outcome.kind != "passed":
        raise AssertionError(f"{outcome.message}\n\n{outcome.details}".strip())
