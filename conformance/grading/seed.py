"""The secret from which an assignment's hidden cases are drawn."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

from conformance.errors import UsageError
from conformance.grading.assignment import Assignment


def new_secret() -> str:
    return secrets.token_hex(16)


def hidden_seed(secret: str) -> int:
    """Return a seed that no `conformance check --seed` is likely to be given."""
    return int.from_bytes(hashlib.sha256(f"hidden {secret}".encode()).digest()[:16])


def secret_of(assignment: Assignment, path: Path, spare: Path | None = None) -> tuple[str, Path]:
    """Return the secret, and the file that holds it.

    If the assignment states none, one is made on first use and kept in the first of these that
    can be written: beside the assignment, the user's state folder, the spare folder.
    """
    if assignment.seed is not None:
        return str(assignment.seed), path
    from platformdirs import user_state_path

    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    places = [path.with_suffix(".seed"), user_state_path("ml-conformance") / f"{name}.seed"]
    places += [spare / f"{name}.seed"] if spare else []
    for place in places:
        if os.path.exists(place):
            return _read(place), place
    for place in places:
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            with open(os.open(place, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                file.write(f"{new_secret()}\n")
        if os.path.exists(place):
            return _read(place), place
    raise UsageError(f'{places[0]} cannot be written: add seed = "some secret" to {path.name}')


def _read(place: Path) -> str:
    if secret := place.read_text(encoding="utf-8").strip():
        return secret
    raise UsageError(f"{place} is empty: put the secret back, or delete it to draw a new one")
