"""The names that real code gives to things. A spec's own aliases are tried before these.

Patterns are matched against the whole name, in lower case and without underscores.
"""

import re
from collections.abc import Iterable

# The ways to say "number of".
HOW_MANY = "(max|n|num|no|noof|numof|number|numberof|nb|total|maxnum|maxn)?"
STARTS_A_WORD = "(?<![a-z])"


def folded(name: str) -> str:
    return name.lower().replace("_", "")


def noun(name: str) -> str:
    """Return what a name counts, however that is spelt.

    >>> noun("num_neighbours"), noun("n_neighbors")
    ('neighbor', 'neighbor')
    """
    return re.sub(f"^{HOW_MANY}(of)?_|s$", "", name.lower()).replace("our", "or")


def is_like(name: str, pattern: str) -> bool:
    return re.fullmatch(pattern, folded(name)) is not None


def ranked(names: Iterable[str], exact: Iterable[str], patterns: Iterable[str] = ()) -> list[str]:
    """Return the names that match: the exact ones, then other spellings, then the patterns.

    >>> ranked(["verbose", "num_clusters", "K"], ["n_clusters", "k"], ["(n|num)clusters"])
    ['K', 'num_clusters']
    """
    names, exact = list(names), list(exact)
    found = [name for name in exact if name in names]
    found += [name for one in exact for name in names if folded(name) == folded(one)]
    rest = [name for name in names if name not in found]
    found += [name for pattern in patterns for name in rest if is_like(name, pattern)]
    return list(dict.fromkeys(found))
