"""--set, --guess, instances and Pipelines."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from conformance.catalogue import find_spec
from conformance.child.adapt import bind
from conformance.messages import Job, LoadFailed, Source
from tests.adapt import shapes

X = np.random.default_rng(0).normal(size=(12, 2))
DATA = {"X": X, "y": X @ [1.0, 2.0] + 3, "X_new": X[:3]}


def bound(original, method="ridge", **details):
    return bind(original, find_spec(method).interface, Source("candidate", **details))


def predictions(candidate, **params):
    return candidate.run(Job(DATA, params, 0)).values["predictions"]


def ridge(alpha):
    return pytest.approx(Ridge(alpha).fit(X, DATA["y"]).predict(X[:3]))


@pytest.mark.parametrize("name", ["lam", "alpha"])
def test_a_setting_goes_by_either_name(name):
    candidate = bound(shapes.Renamed, settings={name: 2.5})
    assert (candidate.loaded.fixed, candidate.loaded.parameters) == ({"alpha": 2.5}, ())
    assert "lam=2.5" in candidate.loaded.adapter_source
    assert predictions(candidate) == ridge(2.5)


def test_a_penalty_that_is_set_is_reported_as_its_inverse():
    loaded = bound(shapes.GivesProbabilities, "logistic_regression", settings={"l2": 4}).loaded
    assert loaded.fixed == {"C": 0.25}


def test_a_setting_under_the_interfaces_name_is_converted():
    loaded = bound(shapes.GivesProbabilities, "logistic_regression", settings={"C": 4}).loaded
    assert loaded.fixed == {"C": 4}
    assert "l2=1 / 4" in loaded.adapter_source


def test_a_knob_that_is_set_is_no_longer_a_knob():
    loaded = bound(shapes.AlphaIsTheStep, "logistic_regression", settings={"epochs": 7}).loaded
    assert loaded.knobs == {"learning_rate": 1e-4}
    assert "epochs=7" in loaded.adapter_source


def test_a_setting_stays_text():
    text = "$X '); raise SystemExit #\n"
    seen = []

    class Model(shapes.Renamed):
        def __init__(self, lam, title=""):
            self.lam = lam
            seen.append(title)

    assert predictions(bound(Model, settings={"title": text}), alpha=1.0) == ridge(1.0)
    assert set(seen) == {text}


@pytest.mark.parametrize(
    ("details", "advice"),
    [
        ({"settings": {"verbos": 1}}, "'verbose'"),
        ({"overrides": {"alpah": "lam"}}, "'alpha'"),
        ({"overrides": {"alpha": "lamb"}}, "'lam'"),
        ({"overrides": {"labels": "onehot"}}, "'one-hot'"),
        ({"overrides": {"fit": "fitt"}}, "'fit'"),
    ],
)
def test_an_unknown_name_gets_the_nearest(details, advice):
    reply = bound(shapes.Renamed, **details)
    assert isinstance(reply, LoadFailed) and reply.message.endswith(advice)


def test_a_guess_overrules_a_name():
    class Model(shapes.Renamed):
        def __init__(self, lam=0.0, second=0.0):
            self.lam = second

    assert not bound(Model).loaded.guesses[0].confirmed
    candidate = bound(Model, overrides={"alpha": "second"})
    assert predictions(candidate, alpha=3.0) == ridge(3.0)


def test_a_plain_instance_keeps_its_values_and_is_not_fitted():
    instance = shapes.Renamed(2.0, False)
    candidate = bound(instance)
    assert candidate.loaded.fixed == {"alpha": 2.0}
    assert predictions(candidate) == ridge(2.0)
    assert not hasattr(instance, "w")


@pytest.mark.parametrize("model", [Ridge(9.0), make_pipeline(FunctionTransformer(), Ridge(9.0))])
def test_what_has_set_params_is_varied(model):
    candidate = bound(model)
    assert (candidate.loaded.parameters, candidate.loaded.guesses) == (("alpha",), ())
    assert predictions(candidate, alpha=0.5) == ridge(0.5)
    assert 9.0 in [one for name, one in model.get_params().items() if name.endswith("alpha")]


def test_a_pipeline_that_clusters_is_read_by_predict():
    candidate = bound(make_pipeline(FunctionTransformer(), KMeans(n_init=1)), "kmeans")
    assert len(set(candidate.run(Job(DATA, {"n_clusters": 3}, 0)).values["labels"])) == 3


def test_something_that_is_no_model_is_refused():
    assert "cannot be called or fitted" in bound(3.5).message
