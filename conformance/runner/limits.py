"""How much a candidate's process may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Caps for one worker. Time is not here, as it is given with each message."""

    # On top of what the libraries already take when the worker starts.
    memory_mb: int = 2048
    scratch_mb: int = 256
    # Printing alone never ends a worker. One that prints this much while it runs out of time
    # is reported as a flood.
    output_mb: int = 8
