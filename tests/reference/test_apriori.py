from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.sequences.apriori import apriori, association_rules

transactions = st.lists(st.lists(st.sampled_from("abcde"), max_size=6), min_size=1, max_size=12)
limits = st.sampled_from([0.1, 0.25, 0.5, 1.0])


def share_holding(items, rows):
    return np.mean([all(item in row for item in items) for row in rows])


@given(transactions, limits)
def test_it_finds_what_counting_every_subset_finds(rows, limit):
    subsets = [one for size in range(1, 6) for one in combinations("abcde", size)]
    shares = {frozenset(one): share_holding(one, rows) for one in subsets}
    assert apriori(rows, limit) == {one: share for one, share in shares.items() if share >= limit}


@given(transactions, limits)
def test_a_rules_confidence_is_a_conditional_share(rows, limit):
    for rule in association_rules(apriori(rows, 0.1), limit):
        having = [row for row in rows if rule.antecedent <= set(row)]
        assert rule.confidence == pytest.approx(share_holding(rule.consequent, having))
        assert rule.confidence >= limit - 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_itemsets_and_rules_agree_with_mlxtend(seed):
    import pandas as pd
    from mlxtend import frequent_patterns

    held = np.random.default_rng(seed).random((31, 6)) < 0.6
    found = apriori([np.flatnonzero(row) for row in held], 0.15)
    table = frequent_patterns.apriori(pd.DataFrame(held), min_support=0.15)
    assert found == pytest.approx(dict(zip(table.itemsets, table.support, strict=True)))

    theirs = frequent_patterns.association_rules(table, min_threshold=0.617).itertuples()
    lifts = {(rule.antecedents, rule.consequents): rule.lift for rule in theirs}
    assert lifts
    assert {rule[:2]: rule.lift for rule in association_rules(found, 0.617)} == pytest.approx(lifts)


def test_a_confidence_that_equals_the_limit_is_enough():
    """(3/10) / (4/10) is just under 0.75 in floating point."""
    rules = association_rules(apriori(["ab"] * 3 + ["a"] + ["c"] * 6, 0.3), 0.75)
    assert len(rules) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: apriori([], 0.5), "no transactions"),
        (lambda: apriori([[1]], 0), "min_support"),
        (lambda: apriori([[1]], 2), "min_support"),
        (lambda: apriori([[1]], np.nan), "min_support"),
        (lambda: association_rules({}, 50), "min_confidence"),
        (lambda: association_rules({frozenset("ab"): 0.5}, 0.5), "no support"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
