"""conformance.check and conformance.compare."""

import importlib
import os
import py_compile
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import conformance
from tests import ridges
from tests.checking import correct_variants
from tests.manual import run

SOURCE = Path(ridges.__file__).read_text(encoding="utf-8")


def verdict(candidate, **options):
    return conformance.check(candidate, "ridge", **options).verdict


def test_the_record_prints_displays_converts_and_raises(tmp_path):
    record = conformance.check(ridges.Wrong, method="ridge")
    assert not record
    assert str(record).startswith("deviates")
    assert repr(record) == "<deviates: tests.ridges:Wrong as ridge>"
    assert "<table>" in record._repr_html_()
    assert record.to_frame().set_index("requirement").status["ridge.minimiser"] == "fail"
    assert record.to_dict()["diagnoses"][0]["id"] == "intercept-is-mean"
    with pytest.raises(AssertionError, match="The intercept is the mean of y"):
        record.assert_conforms()
    (tmp_path / "saved.json").write_text(record.render("json"), encoding="utf-8")
    assert conformance.load(tmp_path / "saved.json") == record
    assert conformance.check(ridges.Right, "ridge").assert_conforms()


def test_a_local_class_is_judged():
    shift = 0.5

    class Local(ridges.Right):
        def predict(self, X):
            return super().predict(X) + shift

    assert verdict(Local) == "deviates"


def test_an_instance_keeps_its_settings_and_is_not_fitted():
    instance = ridges.Switchable(alpha=2.0, shift=0.0)
    assert (verdict(instance), verdict(ridges.Switchable(shift=1.0))) == ("conforms", "deviates")
    assert "# your Wrong instance" in str(conformance.check(ridges.Wrong(), "ridge"))
    assert not hasattr(instance, "coef_")


def test_a_pipeline_is_judged():
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    assert verdict(make_pipeline(FunctionTransformer(), Ridge())) == "conforms"
    assert verdict(make_pipeline(FunctionTransformer(abs), Ridge())) == "deviates"


@pytest.mark.parametrize(
    "candidate", [ridges.Switchable, f"{ridges.__file__}:Switchable"], ids=["class", "target"]
)
def test_the_adapter_may_be_a_function(candidate):
    def shifted_by(shift):
        def adapt(original):
            return lambda alpha: original(alpha, shift)

        return adapt

    assert verdict(candidate, adapter=shifted_by(0.0)) == "conforms"
    record = conformance.check(candidate, "ridge", adapter=shifted_by(1.0))
    snippet = next(one.failure.snippet for one in record.requirements if one.failure)
    assert "adapter = adapt\n" in snippet


@pytest.mark.parametrize("target", ["edited_here.py:Switchable", "edited_here:Switchable"])
def test_a_file_is_read_again_at_each_call(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = Path("edited_here.py")

    def save(shift, seconds):
        file.write_text(SOURCE.replace("shift=1.0", f"shift={shift}"))
        os.utime(file, (seconds, seconds))

    # The two versions have one size and fall in one second, so Python would trust the bytecode.
    save("1.0", 1e9 + 0.1)
    os.utime(py_compile.compile(str(file)), (1e9 + 0.2, 1e9 + 0.2))
    assert verdict(target) == "deviates"
    save("0.0", 1e9 + 0.3)
    assert verdict(target) == "conforms"


def test_a_class_is_judged_as_it_is_in_memory(tmp_path, monkeypatch):
    (tmp_path / "patched_here.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("patched_here")
    module.Right.penalty = lambda self, X: self.alpha**2
    try:
        assert verdict(module.Right) == "deviates"
    finally:
        del sys.modules["patched_here"]


def test_main_is_judged_and_importing_is_light(tmp_path):
    script = "import sys, conformance\nassert 'numpy' not in sys.modules\n" + SOURCE
    script += "\nRidge = Right\nprint(conformance.check(Ridge, 'ridge').verdict)"
    done = run(tmp_path, "python", "-c", script)
    assert (done.stdout, done.stderr) == ("conforms\n", "")


def test_threads_do_not_mix_their_results():
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(verdict, [ridges.Right, ridges.Wrong] * 2))
    assert verdicts == ["conforms", "deviates"] * 2


@pytest.mark.parametrize(
    "options",
    [
        {"level": "egde"},
        {"seed": -1},
        {"timeout": 0},
        {"accept": "x"},
        {"settings": {"a": object()}},
    ],
)
def test_a_wrong_argument_raises(options):
    with pytest.raises(conformance.UsageError):
        verdict(ridges.Right, **options)


def test_an_object_that_cannot_be_sent_says_what_to_do():
    with pytest.raises(conformance.UsageError, match=r"file\.py:Name"):
        verdict(ridges.Right(threading.Lock()))


@pytest.mark.parametrize("method", ["kmeans", "pca"])
def test_different_right_answers_agree(method):
    comparison = conformance.compare(correct_variants(method)[0], method=method)
    cells = [one for row in comparison.matrix for one in row]
    assert all(one.agreeing == one.cases > 0 for one in cells)
    assert comparison.to_frame()["reference"].eq(1).all()
