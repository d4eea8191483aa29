"""The error that a user can put right."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class UsageError(ValueError):
    """A wrong call or a bad input file. The message is one line that names the cause."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """Return the error for a name that does not exist, with the nearest one that does."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0)
    advice = f"the nearest is {by_lower_case[nearest[0]]!r}" if nearest else "there are none"
    return UsageError(f"no {kind} is called {name!r}; {advice}")
