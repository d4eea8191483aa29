"""The mathematics of dictionary learning."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.projection.dictionary_learning import (
    DictionaryLearning,
    objective,
    sparse_codes,
    updated_atoms,
)


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    D = rng.normal(size=(draw(st.integers(1, 4)), 6))
    D /= np.linalg.norm(D, axis=1, keepdims=True)
    return 2 * rng.normal(size=(10, 6)), D, draw(st.floats(0.2, 2))


@given(problems())
def test_the_codes_meet_the_lassos_optimality_conditions(problem):
    X, D, alpha = problem
    U = sparse_codes(X, D, alpha)
    pull = (X - U @ D) @ D.T
    assert np.abs(pull).max() <= alpha + 1e-5
    assert_allclose(pull[U != 0], alpha * np.sign(U[U != 0]), atol=1e-5)


@given(problems())
def test_neither_step_raises_the_objective_or_leaves_the_unit_ball(problem):
    X, D, alpha = problem
    U, path = np.zeros((len(X), len(D))), []
    for _ in range(4):
        U = sparse_codes(X, D, alpha, start=U)
        path += [objective(X, U, D, alpha), objective(X, U, D := updated_atoms(X, U, D), alpha)]
    assert np.diff(path).max() <= 1e-9
    assert np.linalg.norm(D, axis=1).max() <= 1 + 1e-12


def test_it_recovers_planted_atoms():
    atoms = np.array([[1, 0, 0], [0.6, 0.8, 0]])
    X = np.vstack([size * atoms for size in (3, -4, 5)])
    found = DictionaryLearning(2, alpha=0.5, random_state=0).fit(X).components_
    assert_allclose(np.abs(atoms @ found.T).max(axis=1), 1, atol=1e-4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: DictionaryLearning(0).fit(np.eye(2)), "n_components"),
        (lambda: DictionaryLearning(1, -1).fit(np.eye(2)), "alpha"),
        (lambda: DictionaryLearning(1, max_iter=0).fit(np.eye(2)), "max_iter"),
        (lambda: DictionaryLearning(1).fit([[0, 0]]), "all zeros"),
        (lambda: DictionaryLearning(1).fit([[np.nan]]), "NaN"),
        (lambda: DictionaryLearning(1).transform([[1]]), "not fitted"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
