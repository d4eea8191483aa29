"""The secret from which an assignment's hidden cases are drawn."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

lazy from platformdirs import user_state_path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment


def new_secret() -> str:
    return secrets.token_hex(16)


def hidden_seed(secret: str) -> int:
    """Return a seed that no `conformance check --seed` is likely to be given."""
    return int.from_bytes(hashlib.sha256(f"hidden {secret}".encode()).digest()[:16])


def secret_of(assignment: Assignment, path: Path, spare: Path | None = None) -> str:
    """Return the secret of the assignment in this file.

    If it states none, one is derived from a secret of the user's, so that copies of the file
    agree. That is kept beside the file, to go wherever the assignment goes.
    """
    if assignment.seed is not None:
        return str(assignment.seed)
    beside = path.with_suffix(".seed")
    if os.path.exists(beside):
        return _read(beside)
    if users := _kept(user_state_path("ml-conformance") / "secret", new_secret()):
        derived = hashlib.sha256(f"{users} {assignment.title}".encode()).hexdigest()[:32]
        return _kept(beside, derived) or derived
    for place in filter(None, (beside, spare and spare / beside.name)):
        if secret := _kept(place, new_secret()):
            return secret
    raise UsageError(f'{beside} cannot be written: add seed = "some secret" to {path.name}')


def _kept(place: Path, secret: str) -> str | None:
    """Return what the file holds, having put the secret in it if it was not there."""
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(place, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{secret}\n")
    return _read(place) if os.access(place, os.R_OK) else None


def _read(place: Path) -> str:
    if secret := place.read_text(encoding="utf-8", errors="replace").strip():
        return secret
    raise UsageError(f"{place} is empty: put the secret back, or delete it to draw a new one")
