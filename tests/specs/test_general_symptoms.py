"""Mistakes that many functions can have, and that are known by their signs."""

import pytest

from conformance.catalogue import find_spec
from tests.checking import account, edited, from_text, judge, named


@pytest.mark.parametrize(
    "method", ["gini", "information_gain", "accuracy", "f1", "gaussian_pdf", "covariance_matrix"]
)
@pytest.mark.parametrize(("factor", "is_named"), [(1, True), (1.02, False)])
def test_rounding_is_named_only_if_it_is_the_whole_mistake(method, factor, is_named):
    module, _, name = find_spec(method).reference.partition(":")
    inputs = ", ".join(find_spec(method).interface.inputs)
    text = f"import numpy, {module} as m\ndef f({inputs}): return numpy.round({factor} * m.{name}({inputs}), 3)"
    record = judge(method, from_text(text, "f"))
    assert record.verdict == "deviates", account(record)
    assert ("rounded" in named(record)) == is_named, account(record)


@pytest.mark.parametrize(
    ("method", "edits", "mistake"),
    [
        (
            "gini",
            {"1 - (p**2).sum(axis=-1)": "2 * p.max() * (1 - p.max())"},
            "right-for-two-classes",
        ),
        (
            "gaussian_pdf",
            {"    deviation =": "    variance += 1e-3\n    deviation ="},
            "variance-padded",
        ),
        (
            "train_test_split",
            {"rng.permutation(n)": "np.roll(np.arange(n), rng.integers(n))"},
            "shuffled",
        ),
    ],
)
def test_a_mistake_outside_the_catalogue_is_named(method, edits, mistake):
    record = judge(method, edited(method, edits))
    assert named(record) == [mistake], account(record)
