"""What a judge says about one case."""

from dataclasses import dataclass
from typing import Any, Literal

Outcome = Literal["pass", "inconclusive", "blocked", "error", "timeout", "crash", "fail"]

# From best to worst. The worst finding over the cases is the requirement's status.
SEVERITY: dict[Outcome, int] = {
    "pass": 0,
    "blocked": 1,
    "inconclusive": 2,
    "error": 3,
    "timeout": 4,
    "crash": 5,
    "fail": 6,
}


@dataclass(frozen=True, slots=True)
class Tolerance:
    """The largest error that passes, and why.

    Where correct and faulty code overlap, errors up to `doubtful` are inconclusive.
    """

    value: float
    reason: str
    doubtful: float = 0.0


@dataclass(frozen=True, slots=True)
class Finding:
    """An outcome with its evidence. The message says what is wrong, should the outcome be bad."""

    outcome: Outcome
    message: str = ""
    observed: Any = None
    expected: Any = None
    error: float | None = None
    tolerance: Tolerance | None = None

    @property
    def excess(self) -> float:
        """The error in units of the tolerance; 1 for a failure that has no size."""
        if self.outcome in ("crash", "timeout", "blocked", "error"):
            return float("inf")
        if self.error is None:
            return float(self.outcome != "pass")
        return self.error / ((self.tolerance and self.tolerance.value) or 1.0)


PASSED = Finding("pass")


def worst(*findings: Finding | None) -> Finding | None:
    """Return the worst of the findings, or None if there is none."""
    made = [finding for finding in findings if finding is not None]
    if len(made) == 1:
        return made[0]
    return max(made, key=lambda one: (SEVERITY[one.outcome], one.excess), default=None)
