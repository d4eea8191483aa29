"""What is known about one answer to one question. A student may be shown all of it."""

from typing import Literal

from msgspec import Struct

from conformance.record import Diagnosis, RequirementResult

# conforms, deviates   as the check found
# unattempted          the starter's placeholder is still there
# constant             it gives one and the same value whatever it is asked
# library              it uses something that it may not
# unloadable           it could not be found, loaded or run on any case
# inconclusive         too little could be judged
# fault                our own code, or the machine, failed
Kind = Literal[
    "conforms",
    "deviates",
    "unattempted",
    "constant",
    "library",
    "unloadable",
    "inconclusive",
    "fault",
]
FOR_REVIEW: tuple[Kind, ...] = ("library", "unloadable", "inconclusive", "fault")


class Outcome(Struct, omit_defaults=True):
    """Statuses come from the hidden cases; every input, message and output from public ones."""

    kind: Kind
    message: str = ""
    file: str = ""
    requirements: list[RequirementResult] = []
    diagnoses: list[Diagnosis] = []
    notes: list[str] = []
    output: str = ""
    # Symbols of the student's for which the reference's stood in.
    swapped: list[str] = []

    @property
    def needs_review(self) -> bool:
        return self.kind in FOR_REVIEW
