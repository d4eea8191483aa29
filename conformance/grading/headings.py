"""What the headings of a course site's sheet mean."""

import re

from conformance.grading.names import bare

# Headings, in letters alone, of the columns that say who a student is. The surest come first.
IDS = """
    id identifier username studentid sisuserid sisloginid sid userid idnumber studentnumber login
    loginid netid uid studentno matriculationnumber integrationid email emailaddress student
""".split()  # noqa: SIM905
NAMES = ("student", "fullname", "name", "studentname")
NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
MARKS = ("grade", "score", "mark", "marks", "points", "total", "totalscore")
CANVAS_COLUMN = re.compile(r"(?s)(.*?)\s*\([0-9]+\)")
BLACKBOARD_COLUMN = re.compile(r"(?s)(.*?)\s*(?:\[[^\[]*?([0-9][0-9.,]*)[^\[]*\])?\s*\|[0-9]+")
CANVAS_TOTAL = re.compile(r"(?i)(current|final|override) (score|points|grade)")


def site_of(headings: list[str]) -> str | None:
    """Return whose sheet has these headings, or None if they are not a roster's."""
    letters = set(map(bare, headings))
    if moodle_grade(headings):
        return "moodle"
    if "id" in letters and letters & {"section", "sisloginid", "sisuserid"}:
        return "canvas"
    if len(headings) > 3 and any(
        "|" in one and BLACKBOARD_COLUMN.fullmatch(one) for one in headings
    ):
        return "blackboard"
    return "other" if letters & {*IDS} else None


def moodle_grade(headings: list[str]) -> int | None:
    """Find "Grade" in any language: a later heading is "Last modified (grade)"."""
    letters = list(map(bare, headings))
    if "identifier" in letters and "grade" in letters:
        return letters.index("grade")
    bracketed = {
        bare(word) for one in headings for word in re.findall(r"\S\s*\(([^\d()]+)\)$", one)
    }
    return next(
        (i for i, one in enumerate(letters) if one in bracketed and len(bracketed) > 1), None
    )


def title_of(heading: str, site: str | None) -> str:
    found = (BLACKBOARD_COLUMN if site == "blackboard" else CANVAS_COLUMN).fullmatch(heading)
    return found[1] if found else heading


def starts_alike(first: str, second: str) -> bool:
    """Say whether one title is the other with more words, as "HW 1: trees" is, but not "HW 10"."""
    words = [re.findall(r"[^\W\d]+|\d+", one.casefold()) for one in (first, second)]
    shorter, longer = sorted(words, key=len)
    return any(map(str.isdigit, shorter)) and longer[: len(shorter)] == shorter


def holds_marks(heading: str, site: str | None) -> bool:
    if site == "blackboard":
        # A total that Blackboard works out is "up to" so many points.
        return bool(BLACKBOARD_COLUMN.fullmatch(heading)) and ": up to " not in heading.lower()
    if site == "canvas":
        return bool(CANVAS_COLUMN.fullmatch(heading) and not CANVAS_TOTAL.search(heading))
    return bare(heading) in MARKS
