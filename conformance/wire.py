"""Plain data between processes and on disk: MessagePack with bounded arrays, never pickle."""

import math
from functools import cache
from typing import Any

import msgspec
import numpy as np

ARRAY_CODE = 1
ARRAY_TYPES = frozenset({"|b1", "<i8", "<f4", "<f8"})
MAX_AXES = 8
MAX_ENTRIES = 2**25


class MalformedMessage(ValueError):
    """The bytes are not a message of the expected type."""


def encode(message: object) -> bytes:
    """Return the bytes of a message, which may hold NumPy arrays anywhere."""
    return msgspec.msgpack.encode(message, enc_hook=_encode_numpy)


def decode(payload: bytes | bytearray | memoryview, expected: Any) -> Any:
    """Return the message of the expected type that the bytes hold. Its arrays are read-only."""
    try:
        return _decoder(expected).decode(payload)
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        raise MalformedMessage(str(error)) from error


def _encode_numpy(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise TypeError(f"a {type(value).__name__} is not plain data")
    if value.dtype.kind not in "biuf":
        return value.tolist()
    dtype = value.dtype.str
    if dtype not in ARRAY_TYPES:
        dtype = "<f8" if value.dtype.kind == "f" else "<i8"
    parts = (dtype, value.shape, value.astype(dtype, copy=False).tobytes())
    return msgspec.msgpack.Ext(ARRAY_CODE, msgspec.msgpack.encode(parts))


_array_parts = msgspec.msgpack.Decoder(tuple[str, tuple[int, ...], bytes])


def _decode_array(code: int, payload: memoryview) -> Any:
    dtype, shape, content = _array_parts.decode(payload)
    if code != ARRAY_CODE or dtype not in ARRAY_TYPES:
        raise ValueError("an array of a type that is not allowed")
    # An empty array can claim a vast shape at no cost in bytes.
    if len(shape) > MAX_AXES or math.prod(max(size, 1) for size in shape) > MAX_ENTRIES:
        raise ValueError("an array that is too large")
    if min(shape, default=0) < 0:
        raise ValueError("an array with a negative size")
    return np.frombuffer(content, dtype).reshape(shape)


@cache
def _decoder(expected: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(expected, ext_hook=_decode_array)
