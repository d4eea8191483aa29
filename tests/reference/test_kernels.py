import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.kernels import feature_maps
from reference.kernels.functions import Kernel, linear_kernel, polynomial_kernel, rbf_kernel
from reference.kernels.svm import SVM

seeds = st.integers(0, 2**32 - 1)
pairs = st.tuples(st.floats(-100, 100), st.floats(-100, 100))


@given(pairs, pairs)
def test_the_quadratic_map_gives_the_squared_inner_product(a, b):
    mapped_a, mapped_b = feature_maps.quadratic([a, b])
    assert mapped_a == pytest.approx([a[0] ** 2, 2**0.5 * a[0] * a[1], a[1] ** 2])
    assert mapped_a @ mapped_b == pytest.approx(np.dot(a, b) ** 2, abs=1e-6)


@given(seeds, st.integers(1, 4), st.integers(0, 4), st.floats(0.1, 2), st.floats(0, 2))
def test_the_polynomial_kernel_is_the_inner_product_of_its_features(seed, d, degree, gamma, coef0):
    X, Y = np.random.default_rng(seed).normal(size=(2, 5, d))
    mapped = [feature_maps.polynomial(one, degree, gamma, coef0) for one in (X, Y)]
    assert linear_kernel(*mapped) == pytest.approx(
        polynomial_kernel(X, Y, degree, gamma, coef0), abs=1e-8
    )


@given(seeds, st.sampled_from(["linear", "poly", "rbf"]))
def test_a_gram_matrix_is_symmetric_with_no_negative_eigenvalue(seed, name):
    X = np.random.default_rng(seed).normal(size=(9, 3))
    K = Kernel(name, 0.5, 3, 1.0)(X, X)
    assert np.allclose(K, K.T)
    assert np.linalg.eigvalsh(K).min() > -1e-9


@given(seeds)
def test_the_gaussian_kernel_depends_only_on_distances(seed):
    rng = np.random.default_rng(seed)
    X, turn = rng.integers(-8, 8, (6, 3)) / 4, np.linalg.qr(rng.normal(size=(3, 3)))[0]
    assert rbf_kernel(X @ turn, X @ turn, 0.3) == pytest.approx(rbf_kernel(X, X, 0.3))
    assert np.array_equal(rbf_kernel(X + 2**30, X + 2**30, 0.3), rbf_kernel(X, X, 0.3))


LINE = np.arange(-3, 4)[:, None]
PLANE = np.random.default_rng(0).normal(size=(30, 2))


@pytest.mark.parametrize(
    ("X", "y", "feature_map"),
    [
        (LINE, abs(LINE[:, 0]) > 1, feature_maps.square),
        (LINE, LINE[:, 0] % 2, feature_maps.parity),
        (PLANE, np.linalg.norm(PLANE, axis=1) > 1, feature_maps.quadratic),
    ],
)
def test_each_feature_map_makes_its_problem_separable(X, y, feature_map):
    with pytest.raises(ValueError, match="not separable"):
        SVM(C=np.inf).fit(X, y)
    assert np.array_equal(SVM(C=np.inf).fit(feature_map(X), y).predict(feature_map(X)), y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: linear_kernel([[1, 2]], [[1]]), "columns"),
        (lambda: rbf_kernel([[np.nan]], [[1]]), "NaN"),
        (lambda: rbf_kernel([[1]], [[1]], gamma=-1), "gamma"),
        (lambda: polynomial_kernel([[1]], [[1]], degree=1.5), "degree"),
        (lambda: feature_maps.quadratic([[1, 2, 3]]), "columns"),
        (lambda: feature_maps.polynomial([[1]], 2, coef0=-1), "coef0"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
