"""A network's gradient is checked wherever it keeps its weights, once they are proved to be that."""

import pytest

from tests.checking import account, from_text, judge, named

NETWORK = """
from types import SimpleNamespace
import numpy as np

def g(z): return np.tanh(z)
def slope(h): return 1 - h**2

class Network:
    def __init__(self, hidden_layer_sizes=(6,), learning_rate_init=0.1, max_iter=200, dropout=0.0):
        self.sizes, self.rate, self.steps = hidden_layer_sizes, learning_rate_init, max_iter
    def outputs(self, X):
        found = [X]
        for W, b in self.pairs()[:-1]:
            found.append(g(found[-1] @ W + b))
        W, b = self.pairs()[-1]
        return found, found[-1] @ W + b
    def fit(self, X, y):
        targets = self.targets(y)
        sizes = [X.shape[1], *self.sizes, targets.shape[1]]
        self.keep([(np.random.randn(a, b) / 2, np.zeros(b)) for a, b in zip(sizes, sizes[1:])])
        for _ in range(self.steps):
            inputs, scores = self.outputs(X)
            delta = (self.link(scores) - targets) / len(X)
            for h, (W, b) in reversed(list(zip(inputs, self.pairs()))):
                self.dW1, self.db1 = h.T @ delta, delta.sum(axis=0)
                delta = delta @ W.T * slope(h)
                W -= self.rate * self.dW1
                b -= self.rate * self.db1
    def keep(self, pairs): KEEP
    def pairs(self): return PAIRS
class mlp_regressor(Network):
    def targets(self, y): return y[:, None]
    def link(self, s): return s
    def predict(self, X): return self.outputs(X)[1][:, 0]
class mlp_classifier(Network):
    def targets(self, y):
        self.labels = np.unique(y)
        return y[:, None] == self.labels
    def link(self, s): return np.exp(s) / np.exp(s).sum(axis=1, keepdims=True)
    def predict(self, X): return self.labels[self.outputs(X)[1].argmax(axis=1)]
"""
# How the layers are kept, and how they are read back.
STORES = {
    "two-lists": ("self.weights, self.biases = zip(*pairs)", "[*zip(self.weights, self.biases)]"),
    "pairs": ("self.net = pairs", "self.net"),
    "one-list": ("self.p = sum(pairs, ())", "[*zip(self.p[::2], self.p[1::2])]"),
    "objects": (
        "self.layers = [one for W, b in pairs"
        " for one in (SimpleNamespace(W=W.T, b=b), SimpleNamespace(name='tanh'))]",
        "[(one.W.T, one.b) for one in self.layers[::2]]",
    ),
    "numbered-keys": (
        "self.p = {f'{k}{i}': v for i, pair in enumerate(pairs) for k, v in zip('Wb', pair)}",
        "[(self.p[f'W{i}'], self.p[f'b{i}']) for i in range(len(self.p) // 2)]",
    ),
    "numbered-attributes": (
        "(self.W1, self.b1), (self.W2, self.b2) = pairs",
        "[(self.W1, self.b1), (self.W2, self.b2)]",
    ),
    "named-attributes": (
        "(self.hidden, self.offset), (self.out, self.shift) = pairs",
        "[(self.hidden, self.offset), (self.out, self.shift)]",
    ),
    "bias-as-a-row": (
        "self.thetas = [np.vstack([b, W]) for W, b in pairs]",
        "[(one[1:], one[0]) for one in self.thetas]",
    ),
}
both = pytest.mark.parametrize("method", ["mlp_classifier", "mlp_regressor"])


def check(method, store, edits=()):
    text = NETWORK
    for old, new in [*zip(("KEEP", "PAIRS"), STORES[store], strict=True), *dict(edits).items()]:
        assert old in text
        text = text.replace(old, new)
    return judge(method, from_text(text, method))


def is_checked(record):
    return not any("gradient was not checked" in note for note in record.notes)


@pytest.mark.parametrize(
    ("method", "store"),
    [*(("mlp_regressor", one) for one in STORES), ("mlp_classifier", "objects")],
)
def test_the_weights_are_found(method, store):
    record = check(method, store)
    assert (record.verdict, is_checked(record)) == ("conforms", True), account(record)
    assert record.declined == ["deep"] * ("attributes" in store)


@both
@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        ({"1 - h**2": "1 - h"}, "tanh-slope-not-squared"),
        ({"1 - h**2": "1 - abs(h)"}, "hidden-steps"),
        ({"delta.sum(axis=0)": "delta[0]"}, "bias-steps"),
    ],
)
def test_a_wrong_gradient_is_named(method, edits, mistake):
    record = check(method, "numbered-attributes", edits)
    assert (record.verdict, named(record)) == ("deviates", [mistake]), account(record)


@both
@pytest.mark.parametrize(
    "edits",
    [
        {"np.tanh(z)": "np.maximum(z, 0.01 * z)", "1 - h**2": "np.where(h > 0, 1, 0.01)"},
        {"dropout=0.0": "dropout=0.1"},
    ],
    ids=["leaky-relu", "dropout"],
)
def test_another_kind_of_network_is_not_held_to_the_plain_gradient(method, edits):
    record = check(method, "pairs", edits)
    assert (record.verdict, is_checked(record)) == ("conforms", False), account(record)
