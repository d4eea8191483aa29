"""Mistakes that the fitted model cannot single out are still described truly."""

import pytest

from tests.checking import account, edited, judge, named

BEST = "self.predict_proba(X).argmax(axis=1)"
HALF_A_LOGIT = "np.exp([0.5] + [0] * (len(self.classes_) - 1))"


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (f"(self.predict_proba(X) * {HALF_A_LOGIT}).argmax(axis=1)", "threshold-on-log-odds"),
        ("self.predict_proba(X).argmin(axis=1)", "least-probable-class"),
        ("(self.predict_proba(X)[:, -1] > 0.8).astype(int)", "labels"),
    ],
)
def test_a_wrong_rule_in_logistic_predict_is_named(rule, name):
    record = judge("logistic_regression", edited("logistic_regression", {BEST: rule}))
    assert named(record) == [name], account(record)


def test_an_svm_that_ignores_coef0_is_not_told_that_it_adds_it():
    record = judge("svm", edited("svm", {"degree, coef0)": "degree, 0.0)"}))
    assert "leaves coef0 out" in record.diagnoses[0].message, account(record)
