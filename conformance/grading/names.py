"""Reads the names that course sites and browsers give to downloaded files."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

CANVAS_ANONYMOUS = re.compile(r"(?s)(LATE_)?anon_([0-9A-Za-z]{5})_([0-9]{1,20})_(.+)")
CANVAS_IDS = re.compile(
    r"(?=_(?:((?i:LATE))_)?([1-9][0-9]{0,19})_(?:([1-9][0-9]{0,19})_(.+)|((?:text|link)\.html))$)",
    re.S,
)
# Canvas keeps the vowel signs of scripts such as Thai, which are no word characters to Python.
CANVAS_PERSON = re.compile(r"[\w\x80-\U0010ffff]*")
CANVAS_COPY = re.compile(
    r"-(?:[0-9]{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.tar)?\.[^.]*$)"
)
MOODLE = re.compile(
    r"(?s)(.*?)(?:_([0-9]{1,20}))?_assignsubmission_(?:file|onlinetext|comments)(?:_(.*))?"
)
# The word before the time is "attempt" in the site's language.
BLACKBOARD = re.compile(r"(?s)(.+?_.+?)_[^_]+_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)")
# "s1 (1)", "s1(1)", "s1 - Copy", "s1 copy 2", "Copy of s1"
COPY_MARKS = re.compile(r"(?i)^copy of (?=.)|(?<=\S)(?: ?\([0-9]{1,2}\)|(?: -)? copy(?: [0-9])?)+$")
# With more than these, it is the name that many students gave their file, and nobody's id.
MOST_COPIES = 3


@dataclass(frozen=True)
class Upload:
    """What the name of one downloaded file or folder says."""

    student: str
    # The name that the student gave it. Empty if the site made it up.
    filename: str = ""
    person: str = ""
    # Larger for later uploads.
    serial: int = 0
    handed_in: datetime | None = None
    is_late: bool = False


def canvas(name: str, known: Collection[str] = ()) -> Upload | None:
    """Read NAME[_LATE]_USER_ATTACHMENT_FILE. NAME and FILE may hold numbers of their own."""
    if (found := CANVAS_ANONYMOUS.fullmatch(name)) and not found[2].isdigit():
        return Upload(found[2], found[4], serial=int(found[3]), is_late=bool(found[1]))
    readings = [
        Upload(one[2], one[4] or "", name[: one.start()], int(one[3] or 0), is_late=bool(one[1]))
        for one in CANVAS_IDS.finditer(name)
        if CANVAS_PERSON.fullmatch(name[: one.start()])
    ]
    return max(
        readings,
        key=lambda one: (one.is_late, one.student in known, len(one.student) > 2),
        default=None,
    )


def without_copy_number(filename: str) -> str:
    """Undo what Canvas adds to a name that was uploaded before.

    >>> without_copy_number("hw1-2.py")
    'hw1.py'
    """
    return CANVAS_COPY.sub("", filename, count=1)


def copies(ids: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """Return the ids that only mark another download of somebody's work, each with whose it is.

    Numbered names with no original tell students apart.

    >>> copies(["s1", "s1 (1)", "s2 (1)", "team (1)", "team (2)"])
    {'s1 (1)': 's1', 's2 (1)': 's2'}
    """
    alike: dict[str, list[str]] = {}
    for id in dict.fromkeys(ids):
        alike.setdefault(id if id.casefold() in known else COPY_MARKS.sub("", id), []).append(id)
    return {
        id: original
        for original, own in alike.items()
        if len(own) <= (1 + MOST_COPIES if original in own else 1)
        for id in own
        if id != original
    }


def moodle(name: str) -> Upload | None:
    """Read NAME_PARTICIPANT_assignsubmission_file, with or without a file's name after it."""
    found = MOODLE.fullmatch(name)
    if not found or not (found[1] or found[2]):
        return None
    return Upload(found[2] or found[1], found[3] or "", found[1])


def blackboard(
    names: Sequence[str], title: str, known: Collection[str] = ()
) -> list[Upload | None]:
    """Read TITLE_USER_attempt_TIME_FILE. Both may hold underscores, so all are read together."""
    matches = [BLACKBOARD.fullmatch(name) for name in names]
    heads = [found[1].split("_") for found in matches if found]
    if not heads:
        return [None] * len(names)
    shared = 1
    while all(len(head) > shared + 1 and head[shared] == heads[0][shared] for head in heads):
        shared += 1

    def evidence(cut: int) -> tuple[int, bool, int]:
        listed = sum("_".join(head[cut:]).casefold() in known for head in heads)
        return listed, bare("".join(heads[0][:cut])) == bare(title), cut

    cut = max(range(1, shared + 1), key=evidence)
    return [_attempt(found, cut) if found else None for found in matches]


def _attempt(found: re.Match[str], cut: int) -> Upload | None:
    student = found[1].split("_", cut)[cut]
    with suppress(ValueError):
        handed_in = datetime.strptime(found[2], "%Y-%m-%d-%H-%M-%S")
        serial = int(found[2].replace("-", ""))
        return Upload(student, found[3] or "", "", serial, handed_in) if student else None
    return None


def bare(text: str) -> str:
    """Return only the letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", text).casefold()
