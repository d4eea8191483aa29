"""What is particular to the neural networks."""

import pytest

from tests.checking import account, edited, failed, from_text, judge, named

both = pytest.mark.parametrize("method", ["mlp_classifier", "mlp_regressor"])
LINEAR = """
import numpy as np
class Linear:
    def __init__(self, hidden_layer_sizes=(5,), learning_rate_init=0.1, max_iter=100):
        self.rate, self.steps = learning_rate_init, max_iter
    def fit(self, X, y):
        self.classes, targets = self.targets(y)
        self.W, self.b = np.random.randn(X.shape[1], targets.shape[1]), np.zeros(targets.shape[1])
        for _ in range(self.steps):
            errors = (self.outputs(X) - targets) / len(X)
            self.W, self.b = self.W - self.rate * X.T @ errors, self.b - self.rate * errors.sum(0)
class mlp_regressor(Linear):
    def targets(self, y): return None, y[:, None]
    def outputs(self, X): return X @ self.W + self.b
    def predict(self, X): return self.outputs(X)[:, 0]
class mlp_classifier(Linear):
    def targets(self, y): return np.unique(y), y[:, None] == np.unique(y)
    def outputs(self, X):
        odds = np.exp(X @ self.W + self.b)
        return odds / odds.sum(axis=1, keepdims=True)
    def predict_proba(self, X): return self.outputs(X)
    def predict(self, X): return self.classes[self.outputs(X).argmax(axis=1)]
"""
UNREPEATABLE = {"default_rng(self.random_state)": "default_rng(__import__('secrets').randbits(32))"}


@both
def test_a_linear_model_is_no_network(method):
    record = judge(method, from_text(LINEAR, method))
    assert (record.verdict, named(record)) == ("deviates", ["nonlinear"]), account(record)


def test_a_linear_model_that_gives_only_labels_does_not_conform():
    source = from_text(LINEAR.replace("predict_proba", "_unused"), "mlp_classifier")
    assert judge("mlp_classifier", source).verdict == "inconclusive"


@both
def test_the_report_says_when_the_gradient_was_not_checked(method):
    def admits_it(record):
        assert record.verdict == "conforms", account(record)
        return any("gradient was not checked" in note for note in record.notes)

    assert admits_it(judge(method, edited(method, UNREPEATABLE)))
    assert not admits_it(judge(method, edited(method, {})))


def test_a_penalty_of_the_wrong_sign_is_named():
    record = judge(
        "mlp_regressor", edited("mlp_regressor", {"link, self.alpha": "link, -self.alpha"})
    )
    assert named(record) == ["penalty-gradient"], account(record)


@both
@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("symmetry", {"rng.normal(0, rows**-0.5,": "rng.normal(0.3, 0,"}),
        ("penalty", {"link, self.alpha": "link, 0.0"}),
        ("epochs", {"range(self.max_iter)": "range(self.max_iter + 1)"}),
        ("architecture", {"*self.hidden_layer_sizes": "self.hidden_layer_sizes[0]"}),
        (
            "simultaneous",
            {
                "(delta @ W.T)": "(delta @ (W - gradients.rate * found[-1][0]).T)",
                "rng = np": "gradients.rate = self.learning_rate_init; rng = np",
            },
        ),
    ],
)
def test_a_mistake_in_the_training_loop_fails_its_own_requirement(method, name, edits):
    record = judge(method, edited(method, edits))
    assert f"{method}.{name}" in failed(record), account(record)
    assert record.verdict == "deviates", account(record)


def test_a_wrong_derivative_of_one_activation_is_named():
    record = judge("mlp_regressor", edited("mlp_regressor", {"h * (1 - h)": "h * (1 + h)"}))
    assert named(record) == ["logistic-derivative"], account(record)


@both
@pytest.mark.parametrize(
    ("g", "slope", "wrong"),
    [
        ("np.where(z > 0, z, z / 10)", "np.where(h > 0, 1, 0.1)", []),
        ("np.log1p(np.exp(z))", "1 - np.exp(-h)", []),
        ("np.where(z > 0, z, z / 10)", "h > 0", ["gradient"]),
    ],
    ids=["leaky-relu", "softplus", "leak-missing-from-the-slope"],
)
def test_another_built_in_activation_is_held_to_its_own_gradient(method, g, slope, wrong):
    edits = {
        'activation: str = "tanh"': 'activation = "tanh"',
        "np.tanh, lambda h: 1 - h**2": f"lambda z: {g}, lambda h: {slope}",
    }
    record = judge(method, edited(method, edits), diagnose=False)
    assert failed(record) == {f"{method}.{name}" for name in wrong}, account(record)
    assert wrong or "other-activation" in record.conventions
