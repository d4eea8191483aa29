"""How messages are cut out of a stream: four bytes of length, then that many bytes."""

HEADER = 4
MAX_REPLY = 64 * 2**20


def framed(payload: bytes) -> bytes:
    """Return the payload with its length in front."""
    return len(payload).to_bytes(HEADER) + payload


def announced_length(stream: bytes | bytearray) -> int:
    """Return the length of the payload that the stream starts with."""
    return int.from_bytes(stream[:HEADER])
