"""What has been found out about a candidate's answers."""

from dataclasses import dataclass, field
from typing import Any

# By subject: the value that is shown, and the evidence.
Guesses = dict[str, tuple[str, str]]


@dataclass
class Found:
    """The readers of a candidate's answers, and how well they did on the easy sample."""

    readers: dict[str, str] = field(default_factory=dict)
    guesses: Guesses = field(default_factory=dict)
    # 1 is a right answer, and 0 a well-formed one that is not at all right.
    score: float = 0.0
    # Set when only a right answer could show that it has been read properly.
    needs_proof: bool = False
    # As in a Plan.
    guard: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    # The count that it does not take, and that the reader applies to its full answer.
    applied_count: str = ""
    # The clusters of the sample's rows, as asking twice may give others.
    labels: Any = None

    @property
    def is_right(self) -> bool:
        return self.score >= 0.95
