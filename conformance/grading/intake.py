"""Sorts a folder or a zip, as a course site delivers it, into one submission per student."""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

lazy import yaml

from conformance.errors import UsageError
from conformance.grading import names
from conformance.grading.assignment import Assignment
from conformance.grading.entries import Entry, Refused, file_entry, folder_entries, zip_entries
from conformance.grading.locate import EARLIER, Code
from conformance.grading.misnamed import CODE
from conformance.grading.names import Upload
from conformance.grading.unpack import stem, unpack

GRADESCOPE_INDEX = "submission_metadata.yml"
# The entries of each top-level file or folder, by its name.
Items = dict[str, list[Entry]]


@dataclass(eq=False)
class Submission:
    student: str
    entries: list[Entry] = field(default_factory=list)
    person: str = ""
    # Other things that a roster may know the student by.
    aliases: tuple[str, ...] = ()
    handed_in: datetime | None = None
    is_late: bool = False
    # Whether our grader on the course site gave it only its marks so far.
    is_unsettled_there: bool = False


@dataclass
class Intake:
    layout: str
    submissions: list[Submission]
    # Entries that belong to nobody.
    strays: list[str]
    # Files and folders such as "s1 (1).py", which were taken for another download of s1's work.
    copies: list[str] = field(default_factory=list)


@contextmanager
def listing(path: Path, spared: Collection[Path] = ()) -> Iterator[list[Entry]]:
    """Give the entries of a folder, a zip or one student's file, which can be read until the block ends."""
    if path.is_dir():
        yield list(folder_entries(path.resolve(), {os.path.realpath(one) for one in spared}))
        return
    if not path.exists():
        raise UsageError(f"there is no folder or zip {path}")
    if path.suffix.lower() in CODE:
        yield [file_entry(path)]
        return
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile, UnicodeError, NotImplementedError:
        raise UsageError(f"{path} is neither a folder nor a complete zip") from None
    with archive:
        yield zip_entries(archive)


def sort_out(
    entries: list[Entry],
    assignment: Assignment,
    *,
    zip_name: str | None = None,
    known: Collection[str] = (),
    layout: str | None = None,
) -> Intake:
    """Return the submissions. `known` are the roster's ids, which settle doubtful names."""
    strays = [one.name for one in entries if one.at(one.parts[0], "").escapes and one.name]
    items = _by_top(one for one in entries if not one.at(one.parts[0], "").escapes)
    while len(items) == 1 and _is_wrapper(items, assignment, zip_name):
        items = _inside(items)
    if layout == "gradescope" or (layout is None and GRADESCOPE_INDEX in items):
        return Intake("gradescope", _gradescope(items), strays)
    layout, uploads = _read_names(items, assignment.title, known, layout)
    by_student: dict[str, list[tuple[Upload, list[Entry]]]] = {}
    ids = {top: top if len(own[0].parts) > 1 else stem(top) for top, own in items.items()}
    originals, copies = names.copies(ids.values(), known), []
    for (top, own), upload in zip(items.items(), uploads, strict=True):
        is_text = top.lower().endswith((".html", ".txt", ".csv", ".md"))
        if upload is None and is_text and (layout != "plain" or stem(top).lower() == "readme"):
            strays.append(top)
            continue
        if upload is None and ids[top] in originals:
            copies.append(top)
            # A second folder keeps its name, so that its files do not mix with the first's.
            own = [one.at(top, *one.parts) for one in own]
        upload = upload or Upload(originals.get(ids[top], ids[top]), top)
        by_student.setdefault(upload.student, []).append((upload, own))
    return Intake(layout, [_gather(layout, own) for own in by_student.values()], strays, copies)


def _by_top(entries: Iterator[Entry]) -> Items:
    items: Items = {}
    for entry in entries:
        items.setdefault(entry.parts[0], []).append(entry)
    return items


def _inside(items: Items) -> Items:
    [entries] = items.values()
    return _by_top(one.at(*one.parts[1:]) for one in entries if one.parts[1:] not in ((), ("",)))


def _is_wrapper(items: Items, assignment: Assignment, zip_name: str | None) -> bool:
    """Say whether a lone folder holds the class, and is not one student's."""
    inside, top = _inside(items), next(iter(items))
    if not inside or set(inside) == {".."} or names.moodle(top):
        return False
    if GRADESCOPE_INDEX in inside or _read_names(inside, assignment.title, (), None)[0] != "plain":
        return True
    if top.casefold() == "submissions":
        return True
    if zip_name is None:
        return False
    # In one student's folder, each question is answered once.
    answering: dict[str, set[str]] = {}
    for name, entries in inside.items():
        with suppress(Refused):
            code = Code(unpack(entries, assignment.submission_mb))
            for symbol in code.defines([one.top_name for one in assignment.questions]):
                answering.setdefault(symbol, set()).add(stem(name))
        if any(len(authors) > 1 for authors in answering.values()):
            return True
    return top.casefold() == zip_name.casefold()


def _read_names(
    items: Items, title: str, known: Collection[str], layout: str | None
) -> tuple[str, Sequence[Upload | None]]:
    """Return the site whose names most of these are, and what each says."""
    readings: dict[str, Sequence[Upload | None]] = {
        "moodle": [names.moodle(top) for top in items],
        "blackboard": names.blackboard(list(items), title, known),
        "canvas": [
            names.canvas(top, known) if len(own[0].parts) == 1 else None
            for top, own in items.items()
        ],
        "plain": [None] * len(items),
    }
    if layout is None:
        fitting = (site for site, read in readings.items() if 2 * sum(map(bool, read)) > len(read))
        layout = next(fitting, "plain")
        if layout == "canvas" and not _could_be_canvas([one for one in readings[layout] if one]):
            layout = "plain"
    return layout, readings[layout]


def _could_be_canvas(uploads: list[Upload]) -> bool:
    """Ids such as s1_2030_3_hw look like Canvas's names, and would merge a class into one student.

    In Canvas a number has one owner, whose files seldom share a name.
    """
    owners = {(one.student, one.person) for one in uploads}
    repeats = Counter((one.student, one.filename) for one in uploads)
    repeated = sum(count for count in repeats.values() if count > 2)
    return len(owners) == len(dict(owners)) and (len(owners) > 3 or 2 * repeated < len(uploads))


def _gather(layout: str, uploads: list[tuple[Upload, list[Entry]]]) -> Submission:
    """Put one student's uploads together, under the names that the student gave them."""
    uploads = sorted(uploads, key=lambda pair: -pair[0].serial)
    latest = uploads[0][0]
    submission = Submission(latest.student, [], latest.person, (), latest.handed_in)
    taken: set[str] = set()
    for number, (upload, entries) in enumerate(uploads):
        name = names.without_copy_number(upload.filename) if layout == "canvas" else upload.filename
        is_replaced = name in taken if layout == "canvas" else upload.serial < latest.serial
        taken.add(name)
        submission.is_late |= upload.is_late
        folder = (EARLIER, f"{number:03}") if is_replaced else ()
        for entry in entries:
            is_folder = len(entry.parts) > 1
            inner = entry.parts[1:] if is_folder else (name or entry.name,)
            if inner[-1] or entry.escapes:
                submission.entries.append(entry.at(*folder, *inner))
    return submission


def _gradescope(items: Items) -> list[Submission]:
    """Return a submission for each member of each group that the export's index lists."""
    index = _read_index(items.pop(GRADESCOPE_INDEX, []))
    submissions: dict[str, Submission] = {}
    for folder in sorted(index.keys() | items.keys(), key=lambda name: (len(name), name)):
        facts = index[folder] if isinstance(index.get(folder), dict) else {}
        entries = [
            one.at(*one.parts[1:] or one.parts) for one in items.get(folder, ()) if one.parts[-1]
        ]
        members = [one for one in facts.get(":submitters") or () if isinstance(one, dict)]
        handed_in, is_unsettled = _time(facts.get(":created_at")), _asked_for_review(facts)
        for member in members or [{}]:
            sid, email, person = (str(member.get(key) or "") for key in (":sid", ":email", ":name"))
            student = sid or email or person or folder
            # Two people may share a name or a mistyped number, and neither may lose their work.
            other = submissions.get(student)
            if other and (student == person or (other.person, other.aliases) != (person, (email,))):
                student = f"{student} ({folder})"
            submissions[student] = Submission(
                student, entries, person, (email,), handed_in, is_unsettled_there=is_unsettled
            )
    return list(submissions.values())


def _asked_for_review(facts: dict[str, Any]) -> bool:
    """The export carries each submission's results.json."""
    with suppress(LookupError, TypeError):
        return facts[":results"]["extra_data"]["status"] == "review"
    return False


def _read_index(entries: list[Entry]) -> dict[str, Any]:
    if not entries or entries[0].read is None:
        raise UsageError(f"a Gradescope export has a {GRADESCOPE_INDEX}, and this has none")
    try:
        # This loader leaves every value as text, so that an id such as 0042 keeps its digits.
        index = yaml.load(entries[0].read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    # A damaged zip raises errors of a dozen kinds.
    except Exception as error:
        raise UsageError(f"{GRADESCOPE_INDEX} cannot be read: {error}") from None
    if not isinstance(index, dict):
        raise UsageError(f"{GRADESCOPE_INDEX} lists no submissions")
    return index


def _time(text: object) -> datetime | None:
    """Read a time as Ruby writes it: 2026-01-31 23:59:00.000000000 -08:00."""
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" (?=Z|[+-][0-9:]+$)", "", str(text)))
    return None
