from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.sequences.change_points import change_points, total_error

seeds = st.integers(0, 2**32 - 1)


@given(st.lists(st.integers(-4, 4), min_size=4, max_size=9), st.integers(0, 3))
def test_no_other_cuts_leave_less_error(values, count):
    signal = np.array(values, dtype=float)
    starts = change_points(signal, count)
    every = list(combinations(range(1, len(signal)), count))
    assert tuple(starts) in every
    assert total_error(signal, starts) == pytest.approx(min(total_error(signal, s) for s in every))


@given(seeds, st.integers(1, 4))
def test_it_agrees_with_ruptures(seed, count):
    import ruptures

    signal = np.random.default_rng(seed).normal(size=20).cumsum()
    ends = ruptures.Dynp(model="l2", min_size=1, jump=1).fit(signal).predict(count)
    assert change_points(signal, count) == ends[:-1]


@given(seeds, st.integers(1, 4))
def test_reversing_the_signal_mirrors_the_cuts(seed, count):
    signal = np.random.default_rng(seed).normal(size=20)
    mirrored = [20 - start for start in reversed(change_points(signal[::-1], count))]
    assert change_points(signal, count) == mirrored


def test_a_small_step_is_found_beside_a_huge_one():
    assert change_points(np.repeat([0, 1e12, 1e12 + 1], [3, 5, 4]), 2) == [3, 8]


@pytest.mark.parametrize(
    ("signal", "count", "message"),
    [([1, 2], 2, "0 to 1"), ([1, 2], -1, "0 to 1"), ([1, np.nan], 1, "NaN"), ([], 0, "non-empty")],
)
def test_bad_input_is_refused(signal, count, message):
    with pytest.raises(ValueError, match=message):
        change_points(signal, count)
