"""Notices the reference's own text in a submission. Students can read it in their installation."""

import re
from collections.abc import Iterable
from functools import cached_property

from conformance.grading.solution import standalone
from conformance.kit.spec import Spec

# Independent answers share short lines, and now and then a long one.
SHORTEST_LINE, FEWEST_LINES, LEAST_SHARE = 20, 3, 0.6
NOT_THE_METHOD = re.compile(r'(?s:""".*?""")|#.*|(?m:^[ \t]*(?:def|class|import|from) .*)')


class Originals:
    """The lines of each shipped reference that an assignment asks for."""

    def __init__(self, specs: Iterable[Spec]) -> None:
        self._shipped = {one.reference for one in specs if one.reference.startswith("reference.")}

    @cached_property
    def _texts(self) -> list[set[str]]:
        return [_lines(standalone({one.partition(":")[2]: one})) for one in self._shipped]

    def are_in(self, text: str) -> bool:
        """Say whether the text has most of the lines of one of them."""
        theirs = _lines(text)
        return any(
            len(ours & theirs) >= max(FEWEST_LINES, LEAST_SHARE * len(ours)) for ours in self._texts
        )


def _lines(text: str) -> set[str]:
    lines = ("".join(line.split()) for line in NOT_THE_METHOD.sub("", text).splitlines())
    return {line for line in lines if len(line) >= SHORTEST_LINE}
