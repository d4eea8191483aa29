"""The result of a check. Every report is rendered from this record, which is saved as JSON."""

from typing import Any, Literal

from msgspec import Struct

from conformance.messages import Guess

SCHEMA = 1

Verdict = Literal["conforms", "deviates", "error", "inconclusive"]
EXIT_STATUS: dict[Verdict, int] = {"conforms": 0, "deviates": 1, "error": 2, "inconclusive": 3}

Level = Literal["core", "edge", "stress"]
LEVELS: tuple[Level, ...] = ("core", "edge", "stress")

Status = Literal[
    "pass", "fail", "crash", "timeout", "inconclusive", "blocked", "not-applicable", "error"
]

# The fields of the three-way comparison.
PAIRS = ("candidate_vs_reference", "candidate_vs_twin", "reference_vs_twin")


class Agreement(Struct):
    """How two implementations compare on the cases of one requirement."""

    cases: int = 0
    agreeing: int = 0
    largest_error: float | None = None


class Failure(Struct):
    """The smallest input found on which a requirement does not hold. Arrays are nested lists."""

    case: str
    message: str
    inputs: dict[str, Any]
    params: dict[str, Any]
    observed: Any = None
    expected: Any = None
    error: float | None = None
    tolerance: float | None = None
    tolerance_reason: str = ""
    snippet: str = ""


class RequirementResult(Struct):
    """One requirement, judged. Only the comparison with the reference sets the status."""

    id: str
    level: Level
    status: Status
    cases: int
    text: str = ""
    # True where the requirement is about answering at all, not about the mathematics.
    form_only: bool = False
    note: str = ""
    candidate_vs_reference: Agreement | None = None
    candidate_vs_twin: Agreement | None = None
    reference_vs_twin: Agreement | None = None
    failure: Failure | None = None


class Diagnosis(Struct):
    """A named mistake."""

    id: str
    message: str


class Panel(Struct, omit_defaults=True):
    """One implementation's half of a picture."""

    title: str
    # The left, right, bottom and top edges.
    bounds: tuple[float, float, float, float]
    x: list[float] = []
    y: list[float] = []
    # The colour of each point, from 0. Noise is -1.
    groups: list[int] = []
    # The positions, among the points, of those that fail.
    marked: list[int] = []
    # A line per row of a grid, from the bottom: each digit is a cell's colour, and "?" is none.
    regions: list[str] = []
    # Heights at evenly spaced places from the left edge to the right.
    curve: list[float] = []


class Picture(Struct):
    """The candidate's answer on one case, beside the reference's."""

    caption: str
    candidate: Panel
    reference: Panel


class Measure(Struct):
    """The three-way agreement on one requirement, or on one output row by row."""

    id: str
    unit: Literal["fits", "rows"]
    candidate_vs_reference: Agreement | None = None
    candidate_vs_twin: Agreement | None = None
    reference_vs_twin: Agreement | None = None


class DataResult(Struct):
    """Agreement on the user's own table. It never makes the verdict `deviates`."""

    file: str
    label: str | None
    features: list[str]
    rows: int
    rows_fitted: int
    rows_queried: int
    # The number of rows in each class, where the method takes classes.
    classes: dict[str, int] = {}
    # The parameters of each fit.
    fits: list[dict[str, Any]] = []
    measures: list[Measure] = []
    notes: list[str] = []


class Record(Struct, kw_only=True):
    """Everything that a check found."""

    schema: int = SCHEMA
    method: str
    target: str
    verdict: Verdict
    # One sentence. For `inconclusive` and `error`, it says what would settle the matter.
    summary: str = ""
    conventions: list[str] = []
    convention_texts: dict[str, str] = {}
    diagnoses: list[Diagnosis] = []
    requirements: list[RequirementResult] = []
    # Capabilities, such as "multiclass", that the candidate lacks and was not judged on.
    declined: list[str] = []
    notes: list[str] = []
    guesses: list[Guess] = []
    adapter_source: str = ""
    # Those of Source.watched that the candidate used.
    used: list[str] = []
    # The end of what the candidate printed.
    output: str = ""
    twin: str | None = None
    level: Level = "edge"
    seed: int = 0
    versions: dict[str, str] = {}
    pictures: list[Picture] = []
    data: DataResult | None = None


class Comparison(Struct, kw_only=True):
    """Several candidates, the reference and the twin, each against each."""

    schema: int = SCHEMA
    method: str
    # The candidates' targets, then "reference", then the twin's target if there is one.
    names: list[str]
    # In the order of the names. None where two have no case in common.
    matrix: list[list[Agreement | None]]
    records: list[Record]
