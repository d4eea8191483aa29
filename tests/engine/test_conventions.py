"""Conventions, solver budgets and narrow candidates: the ways of being right."""

import pytest

from conformance.errors import UsageError
from conformance.messages import Source
from tests.checking import CANDIDATES, account, edited, from_text, judge, named

FIT = "fit_ridge(X, y, self.alpha)"
MEAN_LOSS = {FIT: "fit_ridge(X, y, self.alpha * len(X))"}
DESCENT = (CANDIDATES / "correct" / "ridge.py").read_text(encoding="utf-8")


def descent(*edits):
    text = DESCENT
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return from_text(text, "SlowDescent")


def test_a_convention_is_found_and_can_be_rejected():
    assert judge("ridge", edited("ridge", MEAN_LOSS)).conventions == ["mean-loss"]
    rejected = judge("ridge", edited("ridge", MEAN_LOSS), reject=["mean-loss"])
    assert (rejected.verdict, named(rejected)) == ("deviates", ["mean-loss"])


def test_the_references_own_convention_can_be_rejected_too():
    record = judge("ridge", "reference.linear.ridge:Ridge", reject=["summed-loss"])
    assert (record.verdict, named(record)) == ("deviates", ["summed-loss"])


def test_a_candidate_may_not_switch_between_conventions():
    switching = {FIT: "fit_ridge(X, y, self.alpha * (len(X) if len(X) % 2 else 1))"}
    assert judge("ridge", edited("ridge", switching)).verdict == "deviates"


def test_an_unknown_convention_gets_the_nearest_name():
    with pytest.raises(UsageError, match="'mean-loss'"):
        judge("ridge", "reference.linear.ridge:Ridge", accept=["mean_los"])


def test_a_penalty_that_cannot_be_set_is_measured():
    record = judge(
        "logistic_regression", f"{CANDIDATES}/correct/logistic_regression.py:HiddenPenalty"
    )
    found = record.convention_texts["fixed-penalty-per-row"].removesuffix(".").split()[-1]
    assert float(found) == pytest.approx(0.03, rel=0.03)


def test_a_descent_that_is_cut_short_is_not_taken_for_a_penalty():
    text = (CANDIDATES / "correct" / "logistic_regression.py").read_text(encoding="utf-8")
    record = judge(
        "logistic_regression", from_text(text.replace("tol=1e-3", "tol=0"), "PredictOnly")
    )
    assert (record.verdict, record.conventions) == ("conforms", ["no-penalty"]), account(record)


def test_short_defaults_conform_and_are_reported():
    record = judge("ridge", descent())
    assert record.verdict == "conforms", account(record)
    assert "The defaults fall short" in record.notes[0]


def test_a_solver_whose_budgets_take_too_long_is_not_failed(monkeypatch):
    monkeypatch.setattr("conformance.engine.budgets.ALLOWANCE", 1e-6)
    record = judge("ridge", descent())
    assert record.verdict == "inconclusive", account(record)
    assert "--timeout" in record.summary


def test_a_default_step_that_diverges_is_no_fault_either():
    record = judge(
        "ridge", descent(("learning_rate=1e-3, max_iter=50", "learning_rate=9, max_iter=500"))
    )
    assert record.verdict == "conforms", account(record)


def test_a_wrong_gradient_is_not_excused_as_unconverged():
    record = judge(
        "ridge", descent(("+ self.alpha * self.coef_", "+ self.alpha * np.r_[0, self.coef_[1:]]"))
    )
    assert (record.verdict, named(record)) == ("deviates", ["first-weight-unpenalised"]), account(
        record
    )


def test_a_solver_that_is_still_moving_is_inconclusive():
    loop = "for _ in range(self.max_iter):"
    crawling = descent(
        ("learning_rate=1e-3, ", ""),
        (
            "self.alpha, self.learning_rate, self.max_iter = alpha, learning_rate,",
            "self.alpha, self.learning_rate, self.max_iter = alpha, 1e-3,",
        ),
        (loop, "for _ in range(self.max_iter // 1000):"),
    )
    record = judge("ridge", crawling)
    assert record.verdict == "inconclusive", account(record)
    assert "would settle it" in record.summary


def test_a_budget_fixed_by_the_user_is_not_raised():
    fixed = {"learning_rate": 1e-3, "max_iter": 5}
    record = judge("ridge", Source(f"{CANDIDATES}/correct/ridge.py:SlowDescent", settings=fixed))
    assert record.verdict == "deviates", account(record)


def test_a_narrow_candidate_is_judged_on_what_it_handles_unless_more_is_required():
    binary = f"{CANDIDATES}/correct/logistic_regression.py:PredictOnly"
    record = judge("logistic_regression", binary)
    assert (record.verdict, record.declined) == ("conforms", ["multiclass"])
    assert judge("logistic_regression", binary, require=["multiclass"]).verdict == "deviates"


def test_the_level_sets_what_counts():
    stale = edited("ridge", {FIT: f"self.__dict__.setdefault('kept', {FIT})"})
    assert judge("ridge", stale, level="core").verdict == "conforms"
    assert judge("ridge", stale).verdict == "deviates"
