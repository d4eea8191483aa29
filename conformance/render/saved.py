"""Opens a record that was saved as JSON."""

from pathlib import Path

import msgspec

from conformance.errors import UsageError
from conformance.record import SCHEMA, Comparison, Record


def read_record(path: Path) -> Record | Comparison:
    """Return the record of a check or a comparison. Raise UsageError for anything else."""
    try:
        content = msgspec.json.decode(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is damaged, or is not JSON in UTF-8: {error}") from None
    schema = content.get("schema") if isinstance(content, dict) else None
    if not isinstance(schema, int) or schema < 1:
        raise UsageError(f"{path} is not a record that `--format json` wrote: it has no schema")
    if schema > SCHEMA:
        raise UsageError(
            f"{path} has schema {schema}, and this release reads up to {SCHEMA}; "
            "upgrade ml-conformance"
        )
    try:
        if "matrix" not in content:
            return msgspec.convert(content, Record)
        comparison = msgspec.convert(content, Comparison)
    except msgspec.ValidationError as error:
        raise UsageError(f"{path} is damaged: {error}") from None
    size = len(comparison.names)
    is_square = {len(comparison.matrix), *map(len, comparison.matrix)} == {size}
    if not is_square or size - len(comparison.records) not in (1, 2):
        raise UsageError(f"{path} is damaged: its matrix does not fit its names")
    return comparison
