"""Frequent itemsets by other searches than Apriori's, listed in other forms."""

from collections import Counter
from itertools import combinations

__all__ = ["counts_by_size", "depth_first"]


def depth_first(transactions, min_support):
    """Intersects the sets of transactions that hold each item. Lists (support, items) pairs."""
    n, items = len(transactions), sorted({item for row in transactions for item in row})

    def extend(prefix, rows, rest):
        yield len(rows) / n, prefix
        for position, item in enumerate(rest, start=1):
            holding = {row for row in rows if item in transactions[row]}
            if len(holding) >= min_support * n:
                yield from extend([*prefix, item], holding, rest[position:])

    return list(extend([], range(n), items))


def counts_by_size(transactions, min_support):
    """Counts every subset of every transaction. Returns {size: {items: count}}."""
    levels = {}
    for size in range(1, max(map(len, transactions)) + 1):
        counts = Counter(c for row in transactions for c in combinations(sorted(set(row)), size))
        levels[size] = {c: k for c, k in counts.items() if k / len(transactions) >= min_support}
    return levels
