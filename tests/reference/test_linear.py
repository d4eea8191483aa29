"""The mathematics of the linear models."""

import conformance_fixtures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.kit import data
from reference.linear.lasso import Lasso
from reference.linear.logistic import LogisticRegression, LogLoss
from reference.linear.perceptron import Perceptron, fit_perceptron
from reference.linear.ridge import Ridge
from reference.linear.sigmoid import sigmoid

generators = st.integers(0, 2**32).map(np.random.default_rng)
penalties = st.floats(0.01, 10)


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6))
def test_the_sigmoid_is_symmetric_and_never_falls(z, step):
    assert sigmoid(z) + sigmoid(-z) == pytest.approx(1)
    assert 0 <= sigmoid(z) <= sigmoid(z + step) <= 1


@given(generators, penalties)
def test_the_ridge_gradient_vanishes(rng, alpha):
    X, y = (drawn := data.regression(rng))["X"], drawn["y"]
    model = Ridge(alpha).fit(X, y)
    residuals = y - model.predict(X)
    assert X.T @ residuals == pytest.approx(alpha * model.coef_)
    assert residuals.sum() == pytest.approx(0, abs=1e-9)


@given(generators, penalties)
def test_the_lasso_has_a_zero_subgradient(rng, alpha):
    X, y = (drawn := data.regression(rng))["X"], drawn["y"]
    model = Lasso(alpha).fit(X, y)
    correlation, active = X.T @ (y - model.predict(X)) / len(X), model.coef_ != 0
    assert correlation[active] == pytest.approx(alpha * np.sign(model.coef_[active]), abs=1e-6)
    assert (abs(correlation[~active]) <= alpha + 1e-6).all()


@given(generators, st.integers(2, 4), st.floats(0.05, 2))
def test_irls_and_gradient_descent_meet(rng, classes, C):
    drawn = data.classes(rng, classes, separation=1)
    newton, descent = (
        LogisticRegression(C, solver).fit(drawn["X"], drawn["y"]).predict_proba(drawn["X_new"])
        for solver in ("newton", "descent")
    )
    assert newton == pytest.approx(descent, abs=1e-7)
    assert newton.sum(axis=1) == pytest.approx(1)


@given(generators, st.integers(2, 4), st.floats(0, 1))
def test_the_log_loss_is_convex_and_has_the_stated_derivatives(rng, classes, share):
    drawn = data.classes(rng, classes)
    d = drawn["X"].shape[1]
    loss = LogLoss(drawn["X"], np.eye(classes)[drawn["y"]], np.eye(d))
    U, V = rng.normal(size=(2, d, 1 if classes == 2 else classes))
    chord = share * loss.value(U) + (1 - share) * loss.value(V)
    assert loss.value(share * U + (1 - share) * V) <= chord + 1e-9
    h = 1e-6
    slope = (loss.value(U + h * V) - loss.value(U - h * V)) / (2 * h)
    bend = (loss.gradient(U + h * V) - loss.gradient(U - h * V)) / (2 * h)
    assert (loss.gradient(U) * V).sum() == pytest.approx(slope, abs=1e-5)
    assert loss.hessian(U) @ V.ravel() == pytest.approx(bend.ravel(), abs=1e-5)


@given(generators)
def test_w_is_the_normal_of_the_boundary_and_b_its_offset(rng):
    drawn = data.classes(rng)
    model = LogisticRegression(C=1).fit(drawn["X"], drawn["y"])
    w, b = model.coef_[0], model.intercept_[0]
    sideways = drawn["X_new"] - np.outer(drawn["X_new"] @ w, w) / (w @ w)
    assert model.predict_proba(sideways - b * w / (w @ w)) == pytest.approx(0.5)


@pytest.mark.parametrize("solver", ["newton", "descent"])
def test_the_pass_fail_fit_does_not_depend_on_the_unit_of_time(solver):
    hours, passed = conformance_fixtures.load("pass_fail")
    model = LogisticRegression(solver=solver).fit(hours * 1e-4, passed)
    assert model.coef_.item() == pytest.approx(10285.031647)
    assert model.intercept_.item() == pytest.approx(-2.6738147244)


@pytest.mark.parametrize("solver", ["newton", "descent"])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 1, 2, 3], [0, 0, 1, 1]),
        ([0, 1, 1, 2], [0, 0, 1, 1]),
        ([0, 1, 0, 1, 5, 6], [0, 0, 1, 1, 2, 2]),
    ],
    ids=["apart", "touching", "one class of three apart"],
)
def test_separable_classes_have_no_unpenalised_optimum(solver, x, y):
    with pytest.raises(ValueError, match="separable"):
        LogisticRegression(solver=solver).fit(np.c_[x], y)
    assert np.isfinite(LogisticRegression(1.0, solver).fit(np.c_[x], y).coef_).all()


@given(generators)
def test_the_perceptron_keeps_within_its_mistake_bound(rng):
    X, unit = rng.normal(size=(30, 2)), rng.normal(size=3)
    scores = np.c_[X, np.ones(30)] @ unit / np.linalg.norm(unit)
    X, scores = X[abs(scores) > 0.2], scores[abs(scores) > 0.2]
    bound = (1 + (X**2).sum(axis=1)).max() / abs(scores).min() ** 2
    # Every pass but the last makes at least one update.
    w, b = fit_perceptron(X, np.sign(scores), int(bound) + 1)
    assert (np.sign(X @ w + b) == np.sign(scores)).all()


@pytest.mark.parametrize("model", [Ridge, Lasso, Perceptron, LogisticRegression])
def test_bad_input_gets_a_message(model):
    X, y = np.c_[[0.0, 1, 2, 3]], [0, 1, 0, 1]
    with pytest.raises(ValueError, match="not fitted"):
        model().predict(X)
    with pytest.raises(ValueError, match="NaN"):
        model().fit(np.c_[[0, 1, 2, np.nan]], y)
    with pytest.raises(ValueError, match="3 entries"):
        model().fit(X, y[:3])
    with pytest.raises(ValueError, match="2 columns"):
        model().fit(X, y).predict(np.ones((1, 2)))


def test_least_squares_on_collinear_features_is_refused():
    with pytest.raises(ValueError, match="collinear"):
        Ridge(0).fit([[0, 0], [1, 2], [2, 4]], [0, 1, 3])


def test_a_point_that_is_all_but_certain_does_not_make_the_classes_separable():
    X, y = [[0], [0], [1], [1], [1], [1], [40]], [0, 1, 0, 1, 1, 1, 1]
    assert LogisticRegression().fit(X, y).coef_.item() == pytest.approx(np.log(3))
