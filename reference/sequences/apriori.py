"""Apriori: the sets of items that often occur together, and the rules that they give.

An itemset's support is the share of the transactions that contain it, and it is frequent if that
is at least min_support. Adding an item never raises the support, so only those sets need to be
counted whose subsets are all frequent. An item that a transaction lists twice counts once.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from reference.arrays import require

Itemset = frozenset[Hashable]


def support(itemset: Itemset, baskets: Sequence[Itemset]) -> float:
    """Return the share of the baskets that hold every item of the set."""
    return sum(itemset <= basket for basket in baskets) / len(baskets)


def candidates(frequent: Mapping[Itemset, float]) -> list[Itemset]:
    """Return the sets of one more item, all of whose subsets are among these frequent ones."""
    joined = dict.fromkeys(a | b for a, b in combinations(frequent, 2) if len(a - b) == 1)
    return [one for one in joined if all(one - {item} in frequent for item in one)]


def apriori(transactions: Iterable[Iterable[Hashable]], min_support: float) -> dict[Itemset, float]:
    """Return each frequent itemset, other than the empty one, with its support.

    >>> found = apriori([["a", "b"], ["a", "b"], ["a"], ["c"]], min_support=0.5)
    >>> [(sorted(itemset), share) for itemset, share in found.items()]
    [(['a'], 0.75), (['b'], 0.5), (['a', 'b'], 0.5)]
    """
    listed = [list(transaction) for transaction in transactions]
    require(listed, "there are no transactions")
    require(0 < min_support <= 1, "min_support must be a share above 0 and at most 1")
    baskets = [frozenset(items) for items in listed]
    level = list(dict.fromkeys(frozenset([item]) for items in listed for item in items))
    found: dict[Itemset, float] = {}
    while level:
        supports = {itemset: support(itemset, baskets) for itemset in level}
        frequent = {itemset: share for itemset, share in supports.items() if share >= min_support}
        found |= frequent
        level = candidates(frequent)
    return found


class Rule(NamedTuple):
    """Transactions that hold the antecedent A tend to hold the consequent C."""

    antecedent: Itemset
    consequent: Itemset
    support: float  # P(A and C)
    confidence: float  # P(C | A)
    lift: float  # P(C | A) / P(C)


def association_rules(supports: Mapping[Itemset, float], min_confidence: float) -> list[Rule]:
    """Return every way to divide a frequent itemset into a rule of at least this confidence.

    >>> [rule] = association_rules(apriori(["ab", "ab", "a", "c"], 0.5), min_confidence=0.9)
    >>> set(rule.antecedent), set(rule.consequent), rule.confidence, round(rule.lift, 2)
    ({'b'}, {'a'}, 1.0, 1.33)
    """
    require(0 <= min_confidence <= 1, "min_confidence must be between 0 and 1")
    rules = []
    for itemset, both in supports.items():
        for size in range(1, len(itemset)):
            for A in map(frozenset, combinations(itemset, size)):
                C = itemset - A
                require(A in supports and C in supports, "a subset of an itemset has no support")
                confidence = both / supports[A]
                # A ratio of two rounded shares can fall just short of a limit that it equals.
                if confidence >= min_confidence * (1 - 1e-12):
                    rules.append(Rule(A, C, both, confidence, confidence / supports[C]))
    return rules
