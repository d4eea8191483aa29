"""What the instructor is told: the class by question, by mistake and by student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from conformance.engine.results import FAILED
from conformance.grading.assignment import COLUMNS, Assignment
from conformance.grading.feedback import WORDS, page_link
from conformance.grading.outcome import Outcome
from conformance.grading.plots import bars, histogram
from conformance.grading.score import Marks, figure
from conformance.render.document import (
    Banner,
    Block,
    Cell,
    Document,
    Drawing,
    Heading,
    Items,
    Marked,
    Paragraph,
    Table,
    Tone,
)

TONES: dict[str, Tone | None] = {"graded": None, "review": "unsure", "missing": "quiet"}
MOST_MISTAKES = 15


@dataclass(frozen=True)
class Grade:
    """The little that is kept in memory of each student. Questions are given by position."""

    student: str
    person: str
    marks: Marks
    # The question, a short name and a sentence.
    mistakes: tuple[tuple[int, str, str], ...] = ()
    # The question, and why a person must look at it.
    doubts: tuple[tuple[int, str], ...] = ()

    @classmethod
    def of(cls, student: str, person: str, marks: Marks, outcomes: Sequence[Outcome]) -> Grade:
        numbered = list(enumerate(outcomes))
        mistakes = tuple((index, *one) for index, outcome in numbered for one in _mistakes(outcome))
        doubts = tuple((index, one.message) for index, one in numbered if one.needs_review)
        return cls(student, person, marks, mistakes, doubts)


def grades_table(assignment: Assignment, grades: Sequence[Grade]) -> Table:
    """Return the contents of grades.csv."""
    rows: list[list[Cell]] = []
    for one in grades:
        figures = (one.marks.total, assignment.points, *_by_question(assignment, one))
        rows.append(
            [one.student, one.marks.status, *(int(x) if x == int(x) else x for x in figures)]
        )
    return Table([*COLUMNS, *(one.name for one in assignment.questions)], rows)


def headline(grades: Sequence[Grade]) -> str:
    counts = Counter(one.marks.status for one in grades)
    return f"{counts['graded']} graded, {counts['review']} for review, {counts['missing']} missing"


def summary(assignment: Assignment, grades: Sequence[Grade], warnings: Sequence[str]) -> Document:
    present = [one for one in grades if one.marks.status != "missing"]
    totals = [one.marks.total for one in present] or [0.0]
    text = f"Mean {fmean(totals):.2f} and median {median(totals):.2f} of {figure(assignment.points)}, over the {len(present)} who handed in."
    blocks: list[Block] = [
        Banner(headline(grades), text, "unsure" if any(one.doubts for one in grades) else "good")
    ]
    blocks += [Items(warnings)] if warnings else []
    blocks += _review(assignment, present)
    if present:
        blocks += [*_questions(assignment, present), *_common_mistakes(assignment, present)]
    return Document(assignment.title, [*blocks, *_students(assignment, grades)])


def _mistakes(outcome: Outcome) -> list[tuple[str, str]]:
    if outcome.kind == "conforms":
        return []
    if outcome.kind != "deviates":
        return [
            (
                outcome.kind,
                outcome.message
                if outcome.kind == "constant"
                else f"{WORDS[outcome.kind].capitalize()}.",
            )
        ]
    failed = [
        (one.id, f"Fails: {one.text}") for one in outcome.requirements if one.status in FAILED
    ]
    return [(one.id, one.message) for one in outcome.diagnoses] or failed[:1]


def _by_question(assignment: Assignment, grade: Grade) -> Sequence[float]:
    return grade.marks.questions or [0.0] * len(assignment.questions)


def _link(grade: Grade) -> Marked:
    return Marked(grade.student, link=page_link(grade.student))


def _review(assignment: Assignment, grades: Sequence[Grade]) -> list[Block]:
    rows: list[list[Cell]] = []
    for grade in grades:
        reasons: dict[str, list[str]] = {}
        for index, reason in grade.doubts:
            reasons.setdefault(reason, []).append(assignment.questions[index].name)
        rows += [[_link(grade), ", ".join(names), reason] for reason, names in reasons.items()]
    if not rows:
        return []
    advice = Paragraph(
        "grades.csv has their marks so far. Their cells in the site's sheet are left as they were.",
        "quiet",
    )
    return [Heading("For review"), advice, Table(["student", "question", "reason"], rows)]


def _questions(assignment: Assignment, grades: Sequence[Grade]) -> list[Block]:
    rows: list[list[Cell]] = []
    plots = [histogram("total", [one.marks.total for one in grades], assignment.points)]
    for index, question in enumerate(assignment.questions):
        marks = [one.marks.questions[index] for one in grades]
        wrong = sum(any(mistake[0] == index for mistake in one.mistakes) for one in grades)
        doubtful = sum(index in dict(one.doubts) for one in grades)
        rows.append(
            [
                question.name,
                question.method,
                figure(question.points),
                f"{fmean(marks):.2f}",
                len(grades) - wrong,
                wrong - doubtful,
                doubtful,
            ]
        )
        plots.append(histogram(question.name, marks, question.points))
    headers = ["question", "method", "points", "mean", "correct", "wrong", "for review"]
    return [
        Heading("By question"),
        Table(headers, rows, figures_from=2),
        Drawing(f"<figure>{''.join(plots)}</figure>"),
    ]


def _common_mistakes(assignment: Assignment, grades: Sequence[Grade]) -> list[Block]:
    counts = Counter(mistake[:2] for one in grades for mistake in one.mistakes)
    texts = {mistake[:2]: mistake[2] for one in grades for mistake in one.mistakes}
    names = [one.name for one in assignment.questions]
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    if not ranked:
        return [Heading("By mistake"), Paragraph("Nobody made one.", "good")]
    plot = bars(
        [(f"{names[index]}: {name}", count) for (index, name), count in ranked[:MOST_MISTAKES]]
    )
    rows: list[list[Cell]] = [
        [names[index], name, texts[index, name], count] for (index, name), count in ranked
    ]
    return [
        Heading("By mistake"),
        Drawing(plot),
        Table(["question", "mistake", "meaning", "students"], rows, figures_from=3),
    ]


def _students(assignment: Assignment, grades: Sequence[Grade]) -> list[Block]:
    is_named = any(one.person for one in grades)
    is_late = any(one.marks.penalty for one in grades)
    rows: list[list[Cell]] = [
        [
            _link(one),
            *[one.person] * is_named,
            Marked(one.marks.status, TONES[one.marks.status]),
            *map(figure, _by_question(assignment, one)),
            *[f"−{figure(one.marks.penalty)}" if one.marks.penalty else ""] * is_late,
            figure(one.marks.total),
        ]
        for one in grades
    ]
    names = [one.name for one in assignment.questions]
    headers = ["student", *["name"] * is_named, "status", *names, *["late"] * is_late, "total"]
    return [Heading("By student"), Table(headers, rows, figures_from=2 + is_named)]
