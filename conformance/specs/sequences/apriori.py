"""Apriori: the frequent itemsets and their supports are unique, however they are listed."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Parameter,
    Random,
    Spec,
    cannot_tell,
    close,
    example,
    function,
    generated,
    holds,
    rounding,
)

WORDS = ("bread", "milk", "eggs", "tea", "jam", "rice", "salt")
# Their order as numbers is not their order as text, nor the order in which a set yields them.
NUMBERS = (8, 0, 3, 17, 10, 2, 1)

Listing = list[tuple[frozenset[Hashable], float]]


def baskets(rng: Random, items: Sequence[Hashable], count: int = 16) -> Data:
    """Four items tend to come together. Each transaction lists its items in any order."""
    order = rng.permutation(len(items))
    together = (rng.permutation(count) < 0.4 * count)[:, None] & (np.arange(len(items)) < 4)
    held = together | (rng.random((count, len(items))) < rng.uniform(0.2, 0.55, len(items)))
    held[~held.any(axis=1), -1] = True
    return {"transactions": [[items[i] for i in rng.permutation(order[row])] for row in held]}


def with_a_transaction_fewer(case: Case) -> list[Case]:
    rows = case.transactions
    return [case.with_data(transactions=rows[:i] + rows[i + 1 :]) for i in range(len(rows))]


def holds_words(case: Case) -> bool:
    return any(isinstance(item, str) for row in case.transactions for item in row)


spec = Spec(
    id="apriori",
    title="Apriori",
    topic="Named: Apriori",
    reference="reference.sequences.apriori:apriori",
    twin=None,
    interface=function(
        "transactions",
        "min_support",
        parameters=(Parameter("min_support", ("min_sup", "minsup", "support", "threshold")),),
        holds="plain",
    ),
    cases=[
        # Sixteenths are exact, so some supports equal the limit. The other limits lie between two.
        generated(partial(baskets, items=WORDS), 4, min_support=[0.25, 0.375, 0.125, 0.5]),
        generated(partial(baskets, items=WORDS, count=13), 2, min_support=[0.25, 0.42]),
        generated(partial(baskets, items=NUMBERS), 3, min_support=[0.25, 0.1875, 0.375]),
        generated(partial(baskets, items=NUMBERS, count=21), 2, min_support=[0.2, 0.35]),
    ],
    domain=lambda case: bool(case.transactions),
    simpler=with_a_transaction_fewer,
    library=("mlxtend.frequent_patterns", "apyori", "efficient_apriori"),
)


def as_lists(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [as_lists(item) for item in value] if isinstance(value, list) else value


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def pairs_in(value: Any) -> Listing:
    """Read (itemset, support) pairs, either way round, and perhaps grouped by size."""
    if not isinstance(value, list):
        raise TypeError("not a listing")
    if len(value) == 2 and any(map(is_number, value)):
        items, number = value if is_number(value[1]) else value[::-1]
        if isinstance(items, list) and any(isinstance(one, list) for one in items):
            return pairs_in(items)
        itemset = frozenset(items if isinstance(items, list) else [items])
        # The empty set is in every transaction: whether it is listed makes no difference.
        return [(itemset, number)] if itemset else []
    return [pair for part in value for pair in pairs_in(part)]


def listing(value: Any) -> Listing | None:
    try:
        return pairs_in(as_lists(value))
    except TypeError:
        return None


def shown(itemsets: Any) -> list[list[Hashable]]:
    return sorted((sorted(one, key=str) for one in itemsets), key=lambda one: (len(one), str(one)))


@spec.requirement("apriori.itemsets")
def itemsets(case: Case, got: Outputs, want: Expected) -> Finding:
    """It lists, once each, just the itemsets that at least min_support of the transactions hold."""
    found, due = listing(got.value), dict(listing(want.value) or ())
    if found is None:
        return cannot_tell(
            "Return a dict from each itemset to its support, or a list of such pairs."
        )
    listed = [itemset for itemset, _ in found]
    if missing := due.keys() - listed:
        message = f"The frequent itemset {shown(missing)[0]} is missing."
    elif extra := set(listed) - due.keys():
        message = f"The itemset {shown(extra)[0]} is listed, but is not frequent."
    else:
        message = "An itemset is listed more than once."
    return holds(not missing and len(listed) == len(due), message, shown(listed), shown(due))


@spec.requirement("apriori.supports")
def supports(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """An itemset's support is the share of the transactions that hold all its items."""
    due = dict(listing(want.value) or ())
    pairs = [
        (number, due[itemset]) for itemset, number in listing(got.value) or () if itemset in due
    ]
    if not pairs:
        return None
    observed, expected = np.array(pairs, dtype=float).T
    return close(observed, expected, "A support is wrong.", rounding(max(expected.max(), 1)))


def repeated_items(rng: Random) -> Data:
    rows = baskets(rng, WORDS)["transactions"]
    return {"transactions": [row + row[: number % 3] for number, row in enumerate(rows)]}


def empty_transactions(rng: Random) -> Data:
    rows = baskets(rng, WORDS, count=13)["transactions"]
    return {"transactions": [[], *rows[:5], [], [], *rows[5:]]}


for name, text, source in [
    (
        "repeated-items",
        "An item that a transaction lists twice counts once.",
        generated(repeated_items, 2, min_support=[0.25, 0.375]),
    ),
    (
        "empty-transactions",
        "An empty transaction counts towards the total.",
        generated(empty_transactions, 1, min_support=[0.25]),
    ),
    (
        "nothing-frequent",
        "Where nothing is frequent, nothing is listed.",
        example(
            "all-different",
            {"transactions": [["tea"], ["jam"], ["milk"], ["rice"]]},
            min_support=0.5,
        ),
    ),
    (
        "everything-frequent",
        "With min_support=1, what every transaction holds is frequent.",
        example("all-alike", {"transactions": [list(WORDS[:5])] * 2}, min_support=1.0),
    ),
]:
    spec.situation(f"apriori.{name}", "edge", text, source)
spec.situation(
    "apriori.rounded-limit",
    "stress",
    "7 transactions in 25 reach min_support=0.28, though 0.28 × 25 rounds to just over 7.",
    example("7-in-25", {"transactions": [["tea", "jam"]] * 7 + [["milk"]] * 18}, min_support=0.28),
)
spec.capability("words", "items that are words", holds_words)
spec.capability("numbers", "items that are numbers", lambda case: not holds_words(case))

spec.convention("shares", "Supports are shares of the transactions.", axis="unit", default=True)
spec.convention(
    "counts",
    "Supports are returned as numbers of transactions.",
    axis="unit",
    edits={"return found": "return {one: share * len(baskets) for one, share in found.items()}"},
)

IS_FREQUENT = "share >= min_support"
HOLDS = "itemset <= basket"
NEXT_LEVEL = "level = candidates(frequent)"
for id, hint, edits, caught_by in [
    (
        "strict-limit",
        "An itemset whose support equals min_support is left out: use ≥, not >.",
        {IS_FREQUENT: "share > min_support"},
        "itemsets",
    ),
    (
        "limit-rounded-down",
        "min_support × n is rounded to a whole count, which lets in itemsets that fall just short.",
        {IS_FREQUENT: "round(share * len(baskets)) >= int(min_support * len(baskets))"},
        "itemsets",
    ),
    (
        "count-against-share",
        "The number of transactions is compared with min_support, which is a share of them.",
        {IS_FREQUENT: "share * len(baskets) >= min_support"},
        "itemsets",
    ),
    (
        "proper-subset",
        "A transaction that is exactly the itemset is not counted: use ⊆, not ⊂.",
        {HOLDS: "itemset < basket"},
        "supports",
    ),
    (
        "any-item",
        "A transaction is counted if it holds any of the items, not all of them.",
        {HOLDS: "bool(itemset & basket)"},
        "supports",
    ),
    (
        "stops-at-pairs",
        "No itemset of more than two items is found.",
        {NEXT_LEVEL: "level = [one for one in candidates(frequent) if len(one) < 3]"},
        "itemsets",
    ),
    (
        "stops-at-triples",
        "No itemset of more than three items is found.",
        {NEXT_LEVEL: "level = [one for one in candidates(frequent) if len(one) < 4]"},
        "itemsets",
    ),
    (
        "only-largest-itemsets",
        "Only the itemsets of the last level are returned, not those found before.",
        {"found |= frequent": "found = frequent or found"},
        "itemsets",
    ),
    (
        "transactions-merged",
        "Identical transactions are counted once, as when they are kept in a set.",
        {"[frozenset(items) for items in listed]": "list({frozenset(items) for items in listed})"},
        "supports",
    ),
    (
        "repeats-counted",
        "An item that a transaction lists twice is counted twice.",
        {
            "support(itemset, baskets) for": "sum(items.count(*itemset) if len(itemset) == 1 else itemset <= {*items} for items in listed) / len(listed) for"
        },
        "repeated-items",
    ),
    (
        "empty-transactions-dropped",
        "Empty transactions are left out of the total that supports are shares of.",
        {
            "[frozenset(items) for items in listed]": "[frozenset(items) for items in listed if items]"
        },
        "empty-transactions",
    ),
]:
    spec.fault(id, hint, edits, caught_by=f"apriori.{caught_by}")
