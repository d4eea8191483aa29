"""The folder of reports. An instructor may have edited any of them, so none is ever destroyed."""

import os
from itertools import count
from pathlib import Path

from conformance.grading.store import write_whole

SHEET = "gradebook"
SHEET_ENDINGS = (".csv", ".tsv", ".txt", ".xls")


class Reports:
    """What one run replaces or no longer writes is moved to earlier/1, earlier/2 and so on."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._is_rerun = (out / "results").is_dir()
        self._written: set[Path] = set()
        self.earlier: Path | None = None
        self.moved: list[str] = []
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("feedback", "results"):
            (out / name).mkdir(exist_ok=True)

    def write(self, name: str, content: bytes) -> None:
        # The name is UTF-8 on disk whatever the locale.
        path = self._out / os.fsdecode(name.encode())
        self._written.add(path)
        if path.is_file():
            if path.read_bytes() == content:
                return
            self._move(path)
        write_whole(path, content)

    def move_outdated(self, roster: Path | None) -> None:
        """Leave no page or sheet of another run to be handed out with these."""
        sheets = [self._out / f"{SHEET}{ending}" for ending in SHEET_ENDINGS]
        for path in [*sheets, *sorted(self._out.glob("feedback/*.html"))] * self._is_rerun:
            is_input = roster and path.resolve() == roster.resolve()
            if path.is_file() and path not in self._written and not is_input:
                self._move(path)

    def _move(self, path: Path) -> None:
        if self.earlier is None:
            folders = (self._out / "earlier" / str(number) for number in count(1))
            self.earlier = next(one for one in folders if not one.exists())
        name = path.relative_to(self._out)
        (self.earlier / name).parent.mkdir(parents=True, exist_ok=True)
        path.replace(self.earlier / name)
        self.moved.append(name.as_posix())
