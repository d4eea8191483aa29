from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from reference.networks import mlp

seeds = st.integers(0, 2**32 - 1)
XOR = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), np.array([0, 1, 1, 0])


def finite_differences(layers, X, targets, activation, is_regression, alpha):
    """Return the slope of the stated loss in every weight, with no backpropagation."""

    def loss():
        s = mlp.forward(layers, X, activation)[-1]
        if is_regression:
            total = ((s - targets) ** 2).sum() / 2
        elif s.shape[1] == 1:
            total = (np.logaddexp(0, s) - targets * s).sum()
        else:
            total = -(targets * log_softmax(s, axis=1)).sum()
        return (total + alpha * sum((W**2).sum() for W, _ in layers) / 2) / len(X)

    slopes = []
    for value in (value for layer in layers for value in layer):
        for index in np.ndindex(value.shape):
            value[index] += 1e-6
            above = loss()
            value[index] -= 2e-6
            slopes.append((above - loss()) / 2e-6)
            value[index] += 1e-6
    return np.array(slopes)


def flat(layers):
    return np.concatenate([value.ravel() for layer in layers for value in layer])


@given(seeds, st.sampled_from(list(mlp.ACTIVATIONS)), st.sampled_from([0, 1, 3]))
def test_backpropagation_gives_the_finite_difference_gradient(seed, activation, outputs):
    rng = np.random.default_rng(seed)
    sizes = [2, *rng.integers(1, 4, rng.integers(1, 3)), outputs or 1]
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in pairwise(sizes)]
    X = rng.normal(size=(6, 2))
    targets = np.eye(3)[rng.integers(3, size=6), :outputs] if outputs else rng.normal(size=(6, 1))
    link = mlp.softmax if outputs else mlp.identity
    found = flat(mlp.gradients(layers, X, targets, activation, link, alpha=0.7))
    expected = finite_differences(layers, X, targets, activation, not outputs, 0.7)
    assert found == pytest.approx(expected, abs=1e-6)


@given(seeds, st.sampled_from([0.0, 0.5]))
def test_a_step_is_the_gradient_plus_momentum_times_the_step_before(seed, momentum):
    X, y = XOR

    def after(passes):
        model = mlp.MLPRegressor([3], max_iter=passes, momentum=momentum, random_state=seed)
        return list(zip(model.fit(X, y).coefs_, model.intercepts_, strict=True))

    first, second, third = (flat(after(passes)) for passes in (1, 2, 3))
    slopes = finite_differences(after(2), X, y[:, None], "tanh", True, 0.0)
    assert third - second == pytest.approx(momentum * (second - first) - 0.1 * slopes, abs=1e-7)


def test_both_networks_learn_exclusive_or():
    X, y = XOR
    names = np.array(["same", "different"])
    assert (mlp.MLPClassifier(random_state=0).fit(X, names[y]).predict(X) == names[y]).all()
    assert mlp.MLPRegressor(random_state=0).fit(X, y).predict(X) == pytest.approx(y, abs=0.05)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: mlp.MLPClassifier().predict([[1]]), "not fitted"),
        (lambda: mlp.MLPClassifier().fit(XOR[0], [1, 1, 1, 1]), "two classes"),
        (lambda: mlp.MLPRegressor().fit(XOR[0], [1, 2, 3, np.nan]), "NaN"),
        (lambda: mlp.MLPRegressor(activation="sine").fit(*XOR), "activation"),
        (lambda: mlp.MLPRegressor([0]).fit(*XOR), "positive"),
        (lambda: mlp.MLPRegressor(learning_rate_init=50, random_state=0).fit(*XOR), "diverged"),
    ],
)
def test_bad_input_is_refused(use, message):
    with pytest.raises(ValueError, match=message):
        use()
