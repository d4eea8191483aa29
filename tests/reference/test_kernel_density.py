import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

from reference.probability.kernel_density import KERNELS, KernelDensity

seeds = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("d", [1, 2, 5])
def test_a_kernel_has_unit_mass(kernel, d):
    model = KernelDensity(0.7, kernel).fit(np.zeros((1, d)))
    sphere = 2 * np.pi ** (d / 2) / special.gamma(d / 2)

    def shell(r):
        return sphere * r ** (d - 1) * np.exp(model.score(r * np.eye(1, d)))

    assert integrate.quad(shell, 0, 40, points=[0.7])[0] == pytest.approx(1)


@given(seeds, st.floats(0.1, 3))
def test_it_agrees_with_scipy_in_one_dimension(seed, bandwidth):
    x, queries = np.random.default_rng(seed).normal(size=(2, 12))
    theirs = stats.gaussian_kde(x, bandwidth / x.std(ddof=1)).logpdf(queries)
    ours = KernelDensity(bandwidth).fit(x[:, None]).score_samples(queries[:, None])
    assert ours == pytest.approx(theirs)


@given(seeds, st.sampled_from(KERNELS))
def test_stretching_space_thins_the_density(seed, kernel):
    X, queries = np.random.default_rng(seed).normal(size=(2, 10, 3))
    plain = KernelDensity(1.5, kernel).fit(X).score_samples(queries)
    stretched = KernelDensity(6.0, kernel).fit(4 * X).score_samples(4 * queries)
    assert np.exp(stretched) == pytest.approx(np.exp(plain) / 4**3)


def test_the_far_tail_is_right():
    t = np.linspace(0, 1, 81)
    model = KernelDensity(0.1).fit(np.c_[t, 1 - t])
    assert model.score([[2, 2]]) == pytest.approx(-223.9753, abs=1e-4)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: KernelDensity().score([[1]]), "not fitted"),
        (lambda: KernelDensity(0).fit([[1]]), "bandwidth"),
        (lambda: KernelDensity(kernel="sine").fit([[1]]), "kernel"),
        (lambda: KernelDensity().fit([[np.nan]]), "NaN"),
        (lambda: KernelDensity().fit([[1]]).score([[1, 2]]), "columns"),
    ],
)
def test_bad_input_is_refused(use, message):
    with pytest.raises(ValueError, match=message):
        use()
