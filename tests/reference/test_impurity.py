import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.trees.impurity import entropy, gini, information_gain, split_entropy

label_lists = st.lists(st.integers(-2, 4), min_size=1, max_size=20)
splits = st.lists(label_lists, min_size=1, max_size=4)


@given(label_lists)
def test_impurity_lies_between_a_pure_node_and_an_even_one(labels):
    k = len(set(labels))
    assert 0 <= entropy(labels) <= np.log2(k) + 1e-12
    assert 0 <= gini(labels) <= 1 - 1 / k + 1e-12
    assert (entropy(labels) == 0) == (gini(labels) == 0) == (k == 1)


@given(st.integers(1, 12), st.integers(1, 4))
def test_even_classes_reach_the_upper_bound(k, copies):
    labels = list(range(k)) * copies
    assert entropy(labels) == pytest.approx(np.log2(k))
    assert gini(labels) == pytest.approx(1 - 1 / k)


@given(label_lists, label_lists)
def test_the_entropies_of_independent_labels_add_up(first, second):
    pairs = [f"{a},{b}" for a in first for b in second]
    assert entropy(pairs) == pytest.approx(entropy(first) + entropy(second))


@given(label_lists)
def test_gini_is_the_chance_that_two_draws_differ(labels):
    assert gini(labels) == pytest.approx(np.not_equal.outer(labels, labels).mean())


@given(splits)
def test_the_gain_is_neither_negative_nor_above_the_parents_entropy(children):
    parent = np.concatenate(children)
    assert -1e-12 <= information_gain(parent, children) <= entropy(parent) + 1e-12


@given(splits, label_lists)
def test_splitting_a_child_further_never_loses_information(children, extra):
    parent = np.concatenate([*children, extra])
    coarse = information_gain(parent, [*children[1:], children[0] + extra])
    assert information_gain(parent, [*children, extra]) >= coarse - 1e-12


def test_the_lectures_split():
    children = [[0] * 4, [0] + [1] * 5]
    assert split_entropy(children) == pytest.approx(0.3900134530, abs=1e-10)
    assert information_gain([0, 1] * 5, children) == pytest.approx(0.6099865470, abs=1e-10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: entropy([]), "non-empty"),
        (lambda: gini([0, np.nan]), "NaN"),
        (lambda: entropy([[0, 1]]), "vector"),
        (lambda: information_gain([0, 1], []), "no labels"),
        (lambda: information_gain([0, 1], [[0], [0]]), "exactly the parent's"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
