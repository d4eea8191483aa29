"""conformance.as_tests, in a pytest run of its own."""

import re
from pathlib import Path

import pytest

import conformance
from tests import ridges
from tests.manual import run

TESTS = """
import conformance, conformance.api

checks = []
real = conformance.api.check
conformance.api.check = lambda *a, **k: checks.append(1) or real(*a, **k)
KNOWN = {"ridge.minimiser": "A known fault."}

test_right = conformance.as_tests(Right, "ridge")
test_wrong = conformance.as_tests(Wrong, "ridge")
test_known = conformance.as_tests(Wrong, "ridge", xfail=KNOWN)
test_mended = conformance.as_tests(Right, "ridge", xfail=KNOWN, level="core")
test_absent = conformance.as_tests("absent.py:Ridge", "ridge", xfail=KNOWN, level="core")

class TestInside:
    test_it = conformance.as_tests(Right, "ridge", level="core")

def test_one_check_each():
    assert len(checks) == 6
"""


def test_each_requirement_is_a_test(tmp_path):
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/test_it.py").write_text(Path(ridges.__file__).read_text() + TESTS)
    printed = run(tmp_path, "pytest", "-v", "-rx", "--import-mode=importlib").stdout
    outcomes = dict(re.findall(r"^suite/test_it.py::test_(\S+) ([A-Z]+)", printed, re.M))

    assert {one for name, one in outcomes.items() if name.startswith("right")} == {"PASSED"}
    assert outcomes["wrong[ridge.minimiser]"] == "FAILED"
    assert outcomes["wrong[ridge.refit]"] == "SKIPPED"
    assert "The intercept is the mean of y" in printed
    assert outcomes["known[ridge.minimiser]"] == "XFAIL"
    assert "A known fault." in printed
    assert outcomes["mended[ridge.minimiser]"] == "FAILED"
    assert "mended[ridge.refit]" not in outcomes
    assert {one for name, one in outcomes.items() if name.startswith("absent")} == {"FAILED"}
    assert "TestInside::test_it[ridge.minimiser] PASSED" in printed
    assert outcomes["one_check_each"] == "PASSED"


def test_a_misspelt_expected_failure_is_refused():
    with pytest.raises(conformance.UsageError, match=r"ridge\.minimiser"):
        conformance.as_tests(ridges.Right, "ridge", xfail={"ridge.minimizer": "Why."})


@pytest.mark.parametrize("call", [conformance.as_tests, conformance.check])
def test_a_method_that_is_no_id_is_a_usage_error(call):
    with pytest.raises(conformance.UsageError, match="method"):
        call(ridges.Right, 3)


def test_a_misspelt_argument_is_refused_when_the_tests_are_collected():
    with pytest.raises(conformance.UsageError, match="nearest is 'accept'"):
        conformance.as_tests(ridges.Right, "ridge", acept="no-intercept")
