"""General probes name a mistake, and every failure can be replayed."""

import contextlib
import io

import numpy as np
import pytest

from conformance.catalogue import find_spec
from conformance.kit import Twin
from conformance.kit.variants import edited_source
from conformance.messages import Source
from tests.checking import account, bank, edited, failed, judge, named

FIT = "fit_ridge(X, y, self.alpha)"
PREDICTION = "as_queries(self, X) @ self.coef_ + self.intercept_"
NO_ATTRIBUTES = {
    "    def predict(": "    coef_ = property(lambda self: None, lambda self, w: setattr(self, 'w', w))\n\n    def predict("
}


def predicting(expression):
    line = "(as_queries(self, X) @ self.w + self.intercept_)"
    return {**NO_ATTRIBUTES, PREDICTION: expression.format(line)}


def replayed(failure):
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(failure.snippet, names)
    return names


@pytest.mark.parametrize(
    ("method", "edits", "diagnosis"),
    [
        ("ridge", {FIT: "fit_ridge(X, y, 1.0)"}, "ignores-alpha"),
        ("ridge", {FIT: "fit_ridge(X[:-1], y[:-1], self.alpha)"}, "ignores-last-row"),
        (
            "ridge",
            {FIT: "fit_ridge(X * (np.arange(X.shape[1]) > 0), y, self.alpha)"},
            "ignores-first-feature",
        ),
        ("ridge", {FIT: f"self.__dict__.setdefault('kept', {FIT})"}, "state-kept-across-fits"),
        (
            "ridge",
            predicting("{} + len(self.asked) + bool(self.asked.append(X))")
            | {FIT: f"setattr(self, 'asked', []) or {FIT}"},
            "state-kept-across-queries",
        ),
        ("ridge", {FIT: "fit_ridge(X + np.zeros(2), y, self.alpha)"}, "fixed-number-of-features"),
        ("ridge", predicting("2 * {}"), "constant-factor"),
        (
            "gini",
            {"def gini(": "def gini(labels):\n    return right(labels) + 1\n\n\ndef right("},
            "constant-offset",
        ),
        ("ridge", predicting("{} + np.mean(X)"), "depends-on-query-batch"),
        ("ridge", predicting("{}.astype(X.dtype)"), "integer-arithmetic"),
        (
            "ridge",
            {
                PREDICTION: "as_queries(self, X) @ -self.coef_ + self.intercept_",
                "return w, ": "return -w, ",
            },
            "attributes",
        ),
        (
            "kmeans",
            {
                "axis=0), self.n_clusters": "axis=0), self.n_clusters + 1",
                "init: ArrayLike | None = None,": "",
                "n_clusters, init": "n_clusters, None",
            },
            "n_clusters-one-more",
        ),
        ("logistic_regression", {"self.classes_[best]": "best"}, "returns-class-indices"),
    ],
)
def test_a_general_mistake_is_named(method, edits, diagnosis):
    record = judge(method, edited(method, edits))
    assert named(record) == [diagnosis], account(record)


def test_an_unknown_mistake_gets_no_name():
    record = judge("ridge", edited("ridge", {FIT: "fit_ridge(X, y + np.sin(y), self.alpha)"}))
    assert (record.verdict, record.diagnoses) == ("deviates", [])


def test_a_fault_that_strikes_at_random_is_not_put_down_to_a_second_fit():
    refit = next(case for case in bank("ridge", 0).cases if case.earlier)
    second_draw = np.random.RandomState(refit.seed).random(2)[1]
    unlucky = f"fit_ridge(X, y + (np.random.random() == {second_draw}), self.alpha)"
    record = judge("ridge", edited("ridge", {FIT: unlucky}))
    assert (failed(record), named(record)) == ({"ridge.refit"}, [])


def test_a_failure_is_small_and_its_snippet_replays_it(tmp_path):
    path = tmp_path / "homework.py"
    path.write_text(edited_source("reference.linear.ridge", (("y_mean - x_mean @ w", "y_mean"),)))
    whole, shrunk = (
        judge("ridge", Source(f"{path}:Ridge"), shrink_calls=calls) for calls in (0, 40)
    )
    assert [one.status for one in whole.requirements] == [one.status for one in shrunk.requirements]
    failure = next(one.failure for one in shrunk.requirements if one.failure)
    assert np.size(failure.inputs["X"]) <= 3
    assert failure.error > failure.tolerance > 0
    assert failure.tolerance_reason
    names = replayed(failure)
    assert names["predictions"] == pytest.approx(failure.observed)
    assert names["predictions"] != pytest.approx(failure.expected)


def test_state_that_instances_share_is_named_and_replayed(tmp_path):
    path = tmp_path / "homework.py"
    edits = {
        FIT: "fit_ridge(X, y + sum(self.seen) + bool(self.seen.append(1)), self.alpha)",
        "    def predict(": "    seen = []\n\n    def predict(",
    }
    path.write_text(edited_source("reference.linear.ridge", tuple(edits.items())))
    record = judge("ridge", Source(f"{path}:Ridge"), shrink_calls=8)
    assert named(record) == ["state-shared-between-uses"], account(record)
    failure = next(one.failure for one in record.requirements if one.failure)
    names = replayed(failure)
    assert names["predictions"] == pytest.approx(failure.observed)


def test_an_unseeded_generator_gives_the_same_failure_every_time(tmp_path):
    path = tmp_path / "homework.py"
    noisy = "fit_ridge(X, y + np.random.default_rng().normal(size=len(y)), self.alpha)"
    path.write_text(edited_source("reference.linear.ridge", ((FIT, noisy),)))
    first, second = (judge("ridge", Source(f"{path}:Ridge")) for _ in range(2))
    assert first == second
    failure = next(one.failure for one in first.requirements if one.failure)
    assert replayed(failure)["predictions"] == pytest.approx(failure.observed)


def test_the_thorough_profile_finds_what_the_bank_does_not_hold():
    unseen = min(set(range(15, 41)) - {len(case.X) for case in bank("ridge", 0).cases})
    rare = edited("ridge", {FIT: f"fit_ridge(X, y + (len(X) == {unseen}), self.alpha)"})
    assert judge("ridge", rare).verdict == "conforms"
    assert judge("ridge", rare, profile="thorough").verdict == "deviates"
    assert judge("ridge", "reference.linear.ridge:Ridge", profile="thorough").verdict == "conforms"


def test_the_twin_audits_but_does_not_decide(monkeypatch):
    monkeypatch.setattr(find_spec("ridge"), "twin", Twin("reference.linear.lasso:Lasso"))
    record = judge("ridge", "reference.linear.ridge:Ridge", three_way=True, seed=77)
    minimiser = record.requirements[1]
    assert record.verdict == "conforms"
    assert minimiser.candidate_vs_reference.agreeing == minimiser.cases
    assert minimiser.candidate_vs_twin.agreeing == minimiser.reference_vs_twin.agreeing < 3


def test_a_reference_that_has_no_answer_passes_nobody(monkeypatch):
    def refuse(self, X, y):
        raise TypeError("broken")

    monkeypatch.setattr("reference.linear.lasso.Lasso.fit", refuse)
    monkeypatch.setattr(find_spec("lasso"), "conventions", [])
    record = judge("lasso", "reference.linear.lasso:Lasso", seed=78)
    assert record.verdict == "error", account(record)
    assert "the reference has no answer" in record.summary


def test_only_the_suspects_are_tried_and_the_verdict_stands():
    faulty = edited("ridge", {"y_mean - x_mean @ w": "y_mean"})
    (mistake,) = named(judge("ridge", faulty))
    assert named(judge("ridge", faulty, suspects=[mistake])) == [mistake]
    ruled_out = judge("ridge", faulty, suspects=[])
    assert ruled_out.verdict == "deviates" and mistake not in named(ruled_out)
