"""Turns outcomes into marks. Only statuses count, so marks hardly depend on the seed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from conformance.grading.assignment import WEIGHTS, Assignment
from conformance.grading.outcome import Outcome
from conformance.record import RequirementResult

Status = Literal["graded", "review", "missing"]
ORDINARY = {"form", "core"}


@dataclass(frozen=True)
class Marks:
    """A submission's marks: those of each question, and their sum less the late penalty."""

    status: Status
    questions: tuple[float, ...] = ()
    total: float = 0.0
    penalty: float = 0.0


def mark(assignment: Assignment, outcomes: Sequence[Outcome], days_late: int = 0) -> Marks:
    """Return the marks for these outcomes, one for each question."""
    marks = tuple(
        _rounded_down(question.points, share(outcome, assignment.weights_of(question)))
        for question, outcome in zip(assignment.questions, outcomes, strict=True)
    )
    rate = assignment.late_penalty + assignment.late_penalty_per_day * days_late
    penalty = _rounded_down(sum(marks), min(rate, 1.0)) if days_late else 0.0
    status: Status = "review" if any(one.needs_review for one in outcomes) else "graded"
    return Marks(status, marks, round(sum(marks) - penalty, 6), round(penalty, 6))


def share(outcome: Outcome, weights: Mapping[str, float] = WEIGHTS) -> float:
    """Return the share of a question's points that is earned.

    Each group of requirements earns its weight times the share of its members that hold. If one
    fails on ordinary data, awkward data earns nothing and the rest is halved, so wrong
    mathematics always earns under half. Any failure on awkward data costs at least a third of
    that group, however many members it has.
    """
    if outcome.kind == "conforms":
        return 1.0
    if outcome.kind not in ("deviates", "inconclusive", "fault"):
        return 0.0
    groups: dict[str, list[tuple[float, bool]]] = {}
    for one in outcome.requirements:
        if one.status != "not-applicable" and weights.get(one.id, 1.0) > 0:
            groups.setdefault(_group(one), []).append(
                (weights.get(one.id, 1), one.status == "pass")
            )
    # With no mathematics judged, none is credited.
    groups.setdefault("core", [(1.0, False)])
    total = sum(weights[name] for name in groups)
    earned = {name: weights[name] * _held(members) for name, members in groups.items()}
    if all(held for name in ORDINARY for _, held in groups.get(name, ())):
        for name in groups.keys() - ORDINARY:
            earned[name] *= 1 if all(held for _, held in groups[name]) else 2 / 3
        return sum(earned.values()) / total
    return min((earned.get("form", 0.0) + earned["core"]) / total / 2, 0.49)


def days_late(due: datetime | None, handed_in: datetime | None, is_flagged: bool = False) -> int:
    """Count the days begun since the deadline. A site's bare LATE flag counts as one."""
    if due is None or handed_in is None:
        return int(is_flagged)
    if due.tzinfo is None or handed_in.tzinfo is None:
        due, handed_in = due.replace(tzinfo=None), handed_in.replace(tzinfo=None)
    return max(math.ceil((handed_in - due) / timedelta(days=1)), 0)


def figure(marks: float) -> str:
    """Return marks with no exponent and no trailing zeros.

    >>> figure(2.50), figure(10.0)
    ('2.5', '10')
    """
    return f"{marks:.6f}".rstrip("0").rstrip(".")


def _group(requirement: RequirementResult) -> str:
    return "form" if requirement.form_only else requirement.level


def _held(members: list[tuple[float, bool]]) -> float:
    return sum(weight for weight, held in members if held) / sum(weight for weight, _ in members)


def _rounded_down(points: float, part: float) -> float:
    """Round to hundredths, but never up to full marks or to half of them."""
    return points if part == 1 else math.floor(points * part * 100 + 1e-9) / 100
