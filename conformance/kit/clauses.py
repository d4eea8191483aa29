"""The kinds of statement that a spec is made of. Spec's methods say how to write each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from conformance.kit.case import Case, CaseSource, Data, Random
from conformance.kit.findings import Finding
from conformance.kit.outputs import Expected, Outputs
from conformance.kit.variants import Edits
from conformance.record import Level

Judge = Callable[[Case, Outputs, Expected], Finding | None]


class Trial(NamedTuple):
    """A case with the candidate's and the reference's side of it."""

    case: Case
    got: Outputs
    want: Expected


@dataclass(frozen=True)
class Requirement:
    id: str
    text: str
    judge: Judge
    converges: bool = False
    essential: str = ""
    alone: str = ""


@dataclass(frozen=True)
class Situation:
    id: str
    level: Level
    text: str
    sources: Sequence[CaseSource]
    judged_by: Sequence[str] | None = None
    judge: Judge | None = None
    may_refuse: bool = False


@dataclass(frozen=True)
class Twist:
    """A way to make any ordinary case awkward. See twists.py."""

    name: str
    level: Level
    text: str
    apply: Callable[[Case, Random], Case]
    may_refuse: bool = False


@dataclass(frozen=True, eq=False)
class Convention:
    id: str
    text: str
    axis: str
    accepted: bool = True
    edits: Edits = ()
    params: Callable[..., Data] | None = None
    estimate: Callable[[Sequence[Trial]], float | None] | None = None
    only_with: str | None = None
    only_without: str | None = None
    is_default: bool = False
    where: Callable[[Case], bool] | None = None


@dataclass(frozen=True)
class Fault:
    id: str
    hint: str
    edits: Edits
    caught_by: str
    where: Callable[[Case], bool] | None = None


@dataclass(frozen=True)
class Symptom:
    id: str
    hint: str
    shows: Callable[[Sequence[Trial], Sequence[Trial]], bool]
    any_reading: bool = False


@dataclass(frozen=True)
class Capability:
    id: str
    text: str
    applies: Callable[[Case], bool]
    lacks: Callable[[Case, Outputs], bool] | None = None


@dataclass(frozen=True)
class Caveat:
    text: str
    when: Callable[[Outputs], bool] | None = None


@dataclass(frozen=True)
class Budget:
    """What an iterative solver is offered, where it can be set, before it is failed."""

    iterations: Sequence[int] = (2_000, 20_000, 200_000)
    steps: Sequence[float] = (1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
    # None switches a stopping rule off, in the solvers that allow it.
    tolerances: Sequence[float | None] = (1e-12,)
    # The largest count is proved to be enough, so a solver that is still moving then has failed.
    is_enough: bool = False


@dataclass(frozen=True)
class Twin:
    """scikit-learn's version of a method, which takes the interface's parameter names.

    `settings` tighten it for the three-way table, and must bound its iterations, since it runs in
    the harness's own process. `follows` names its conventions.
    """

    target: str
    settings: dict[str, Any] = field(default_factory=dict)
    follows: Sequence[str] = ()
