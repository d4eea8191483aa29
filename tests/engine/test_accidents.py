"""Whatever a candidate's process does, the result is a report."""

import pytest

from conformance.kit.variants import edited_source
from tests.checking import account, failed, from_text, judge

FIT = "        X = as_matrix(X)\n"
HAS_DUPLICATES = "len(np.unique(X, axis=0)) < len(X)"


def ridge_that(statement, when="True"):
    added = f"{FIT}        import os, sys, time\n        if {when}:\n            {statement}\n"
    return from_text(edited_source("reference.linear.ridge", ((FIT, added),)), "Ridge")


def statuses(record):
    return {one.id.partition(".")[2]: one.status for one in record.requirements}


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("raise KeyError(1)", "crash"),
        ("sys.exit(0)", "crash"),
        ("os._exit(0)", "crash"),
        ("os.abort()", "crash"),
        ("input()", "crash"),
        ("time.sleep(1000)", "timeout"),
        ("while True: print('x' * 999)", "timeout"),
        ("self.predict = lambda X: np.zeros(3)", "fail"),
        ("self.predict = lambda X: 'text'", "fail"),
        ("self.predict = lambda X: None", "fail"),
    ],
)
def test_an_accident_on_one_requirement_leaves_the_others_judged(statement, status):
    record = judge("ridge", ridge_that(statement, when=HAS_DUPLICATES), seconds=0.5)
    assert record.verdict == "deviates", account(record)
    assert statuses(record)["duplicate-rows"] == status
    assert statuses(record)["minimiser"] == statuses(record)["wide"] == "pass"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("raise KeyError(1)", "error"),
        ("os._exit(0)", "error"),
        ("time.sleep(1000)", "inconclusive"),
        ("self.predict = lambda X: np.zeros((2, 2))", "deviates"),
    ],
)
def test_no_judged_case_is_never_a_pass(statement, verdict):
    record = judge("ridge", ridge_that(statement), seconds=0.2)
    assert record.verdict == verdict, account(record)
    assert "ridge.answers" in failed(record)
    assert statuses(record)["minimiser"] == "blocked"


def test_a_library_that_is_not_installed_says_nothing_about_the_mathematics():
    record = judge("ridge", ridge_that("import no_such_library", when=HAS_DUPLICATES))
    assert record.verdict == "error"
    assert "no_such_library" in record.summary


def test_printing_and_changing_the_input_cost_nothing():
    record = judge(
        "ridge", ridge_that("print('step ' * 999); y += 1; y = y - 1", "y.dtype == float")
    )
    assert record.verdict == "conforms", account(record)
    assert "step" in record.output
    assert record.notes == ["It changes the caller's y in place."]
