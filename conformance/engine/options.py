"""How a check is run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from conformance.record import Level


@dataclass(frozen=True)
class Options:
    """The defaults are those of `conformance check`."""

    level: Level = "edge"
    seed: int = 0
    # Ids of conventions.
    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    # Ids of capabilities that the candidate may not decline.
    require: Sequence[str] = ()
    profile: Literal["standard", "thorough"] = "standard"
    # Time allowed for one fit, in place of the spec's.
    seconds: float | None = None
    # None of the following changes a verdict.
    three_way: bool = True
    diagnose: bool = True
    # Ids of the only mistakes to try, where other cases have ruled out the rest.
    suspects: Sequence[str] | None = None
    # Calls to the candidate that may be spent on making one failing input smaller.
    shrink_calls: int = 40
    # Told what is being done, how many steps of it are finished, and how many there are.
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
