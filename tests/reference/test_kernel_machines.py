import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.kernels import feature_maps
from reference.kernels.kernel_logistic import KernelLogisticRegression
from reference.kernels.svm import SVM, hinge

seeds = st.integers(0, 2**32 - 1)
kernels = st.sampled_from(["linear", "poly", "rbf"])
strengths = st.sampled_from([0.01, 0.3, 1.0, 30.0, 1000.0])
both = pytest.mark.parametrize("machine", [SVM, KernelLogisticRegression])


def problem(seed, on_lattice=False):
    """On a lattice rows repeat, some with both labels, and many tie on the margin."""
    rng = np.random.default_rng(seed)
    y = np.r_[-1, 1, rng.choice([-1, 1], rng.integers(2, 40))]
    X = rng.normal(size=(len(y), rng.integers(1, 4))) + 0.5 * y[:, None] + 1
    return (np.rint(X) if on_lattice else X), y


@given(seeds, kernels, strengths, st.booleans())
def test_the_svm_leaves_no_duality_gap(seed, kernel, C, on_lattice):
    X, y = problem(seed, on_lattice)
    model = SVM(C, kernel, gamma=0.5, coef0=1.0).fit(X, y)
    beta, rows = model.dual_coef_, model.support_vectors_
    alpha, squared_norm = beta * y[model.support_], beta @ model.kernel(rows, rows) @ beta
    assert alpha.min() > 0 and alpha.max() <= C * (1 + 1e-12)
    assert beta.sum() == pytest.approx(0, abs=1e-9 * C)
    primal = squared_norm / 2 + C * hinge(y * model.decision_function(X)).sum()
    assert primal == pytest.approx(alpha.sum() - squared_norm / 2, rel=1e-6)


@given(seeds, kernels)
def test_the_support_vectors_alone_give_the_same_machine(seed, kernel):
    X, y = problem(seed)
    model = SVM(2.0, kernel).fit(X, y)
    from_sum = model.kernel(X, model.support_vectors_) @ model.dual_coef_ + model.intercept_
    assert from_sum == pytest.approx(model.decision_function(X), abs=1e-8)
    again = SVM(2.0, kernel).fit(model.support_vectors_, y[model.support_])
    # w is the same. b may have more room once the other rows are gone.
    assert np.ptp(again.decision_function(X) - from_sum) < 1e-6


@given(seeds)
def test_no_line_has_a_wider_margin_than_the_hard_margin(seed):
    rng = np.random.default_rng(seed)
    y = np.resize([-1, 1], 12)
    X = rng.uniform(-1, 1, (12, 2)) + np.outer(y, [1.2, 0.3])
    model = SVM(C=np.inf).fit(X, y)
    assert (y * model.decision_function(X)).min() == pytest.approx(1)
    angles = np.linspace(0, 2 * np.pi, 20_000)
    along = X @ [np.cos(angles), np.sin(angles)]
    widest = (along[y > 0].min(axis=0) - along[y < 0].max(axis=0)).max()
    width = 2 / np.linalg.norm(model.dual_coef_ @ model.support_vectors_)
    assert widest - 1e-9 <= width <= widest + 1e-3


def test_the_middle_of_an_interval_of_intercepts_is_taken():
    model = SVM(C=0.1).fit([[0.0], [2.0]], [0, 1])
    assert model.decision_function([[0.0], [2.0]]) == pytest.approx([-0.2, 0.2])


@given(seeds, kernels, strengths)
def test_kernel_logistic_weights_are_the_errors_of_all_the_rows(seed, kernel, C):
    X, y = problem(seed)
    model = KernelLogisticRegression(C, kernel, gamma=0.5, coef0=1.0).fit(X, y)
    errors = (y > 0) - model.predict_proba(X)[:, 1]
    assert model.dual_coef_ / C == pytest.approx(errors, abs=1e-8)
    assert errors.sum() == pytest.approx(0, abs=1e-8)


@both
@given(seeds)
def test_a_kernel_gives_the_linear_model_on_its_features(machine, seed):
    X, y = problem(seed)
    mapped = feature_maps.polynomial(X, 3, 0.5, 1.0)
    by_kernel = machine(1.0, "poly", 0.5, 3, 1.0).fit(X, y).decision_function(X)
    assert by_kernel == pytest.approx(machine().fit(mapped, y).decision_function(mapped), abs=1e-5)


@both
@pytest.mark.parametrize(("scale", "offset"), [(1.0, 2.0**30), (2.0**-27, 0.0)])
def test_the_linear_model_does_not_mind_units_or_origin(machine, scale, offset):
    X, y = problem(3, on_lattice=True)
    moved = X * scale + offset
    f = machine(C=scale**-2).fit(moved, y).decision_function(moved)
    assert f == pytest.approx(machine().fit(X, y).decision_function(X), abs=1e-6)


@both
@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda machine: machine().predict([[1]]), "not fitted"),
        (lambda machine: machine().fit([[0], [np.nan]], [0, 1]), "NaN"),
        (lambda machine: machine().fit([[0], [1]], [0, 1, 1]), "entries"),
        (lambda machine: machine().fit([[0], [1], [2]], [0, 1, 2]), "two classes"),
        (lambda machine: machine(C=0).fit([[0], [1]], [0, 1]), "C must"),
        (lambda machine: machine(kernel="sine").fit([[0], [1]], [0, 1]), "kernel must"),
    ],
)
def test_bad_input_is_refused(machine, use, message):
    with pytest.raises(ValueError, match=message):
        use(machine)
