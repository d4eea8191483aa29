"""Keeps each submission's outcomes from the moment that they are known."""

import hashlib
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.grading.outcome import Outcome

FORMAT = 1


class Stored(Struct):
    format: int
    outcomes: list[Outcome]


class Store:
    """Results are filed under a digest of the files and the plan, so none is ever out of date."""

    def __init__(self, folder: Path, plan_key: bytes) -> None:
        self._folder, self._plan_key = folder, plan_key

    def key(self, files: dict[str, bytes]) -> str:
        digest = hashlib.sha256(self._plan_key)
        for name in sorted(files):
            digest.update(f"{name!a} {len(files[name])} ".encode())
            digest.update(files[name])
        return digest.hexdigest()[:40]

    def get(self, key: str) -> list[Outcome] | None:
        """Return the outcomes, or None if they are absent or damaged."""
        try:
            stored = msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=Stored)
        except OSError, ValueError, msgspec.DecodeError:
            return None
        return stored.outcomes if stored.format <= FORMAT else None

    def put(self, key: str, outcomes: list[Outcome]) -> None:
        """Store the outcomes, unless they record a fault that another run may not have."""
        if all(one.kind != "fault" for one in outcomes):
            write_whole(self._folder / f"{key}.json", msgspec.json.encode(Stored(FORMAT, outcomes)))


def write_whole(path: Path, content: bytes) -> None:
    """Write a file in one step, so that a run that is killed leaves no half of it."""
    draft = path.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
