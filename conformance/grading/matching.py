"""Finds each submission's row of the roster. A doubtful one gets none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from conformance.grading.intake import Submission
from conformance.grading.roster import Roster

# The rows in which an id is found, each with the column that holds it.
Places = dict[int, int]


def match(
    roster: Roster, submissions: Sequence[Submission], layout: str
) -> tuple[dict[Submission, list[int]], list[tuple[str, str]]]:
    """Return each submission's rows, and the id and name of everyone with no submission.

    Where an id could mean two students, or two submissions one, no mark is entered.
    """
    places, by_name = _places(roster, layout), _by_name(roster, layout)
    named = {one: by_name.get(_words(one.person), []) for one in submissions}
    found = {
        one: next(filter(None, (places.get(_key(id)) for id in (one.student, *one.aliases))), {})
        for one in submissions
        if not named[one]
    }

    def is_clear(own: Places) -> bool:
        return len({roster.id_of(roster.rows[index]) for index in own}) == 1

    # A class names its files by one kind of id, which settles an id that is of two kinds.
    used = Counter(column for own in found.values() if is_clear(own) for column in own.values())
    usual = max(used, key=used.__getitem__, default=roster.ids[0])
    matched: dict[Submission, list[int]] = {}
    claims: Counter[int] = Counter()
    for one in submissions:
        own = found.get(one, {})
        if len(used) == 1 and usual in own.values():
            own = {index: column for index, column in own.items() if column == usual}
        rows = named[one] or list(own)
        claims.update(rows)
        if is_clear(own) or len(rows) == 1 or (named[one] and roster.site == "moodle"):
            matched[one] = rows
    matched = {one: rows for one, rows in matched.items() if all(claims[i] == 1 for i in rows)}
    absent = {
        roster.id_of(row, usual) or roster.id_of(row): roster.name_of(row)
        for index, row in enumerate(roster.rows)
        if index not in claims and roster.is_student(row)
    }
    return matched, list(absent.items())


def _places(roster: Roster, layout: str) -> dict[str, Places]:
    columns = roster.ids[:1] if layout == roster.site else [*roster.ids, *roster.names]
    if roster.site == "canvas" and layout not in ("canvas", "plain"):
        # Canvas's own numbers are nobody else's, though they may look the same.
        columns = columns[1:]
    places: dict[str, Places] = {}
    for index, row in enumerate(roster.rows):
        for column in columns:
            text = roster.id_of(row, column)
            for key in filter(None, map(_key, {text, text.partition("@")[0]})):
                places.setdefault(key, {}).setdefault(index, column)
    return places


def _by_name(roster: Roster, layout: str) -> dict[str, list[int]]:
    """Return the rows of each name in a Moodle download whose number is not in the sheet.

    The worksheet lacks the numbers of groups, and any other sheet those of participants too.
    """
    rows: dict[str, list[int]] = {}
    for index, row in enumerate(roster.rows if layout == "moodle" else ()):
        texts = roster.groups_of(row) if roster.site == "moodle" else [roster.name_of(row)]
        for key in filter(None, set(map(_words, texts))):
            rows.setdefault(key, []).append(index)
    return rows


def _words(name: str) -> str:
    return " ".join(re.split(r"[\s_]+", _key(name))).strip()


def _key(id: str) -> str:
    """Return an id without what a spreadsheet does to it: zeros lost or added, digits grouped."""
    id = " ".join(unicodedata.normalize("NFKC", id).casefold().removeprefix("'").split())
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[., ][0-9]{3})+", id):
        id = re.sub(r"[., ]", "", id)
    number = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", id)
    return number[1] if number else id
