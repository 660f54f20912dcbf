"""Random bytes, read as the digits of uniform reals."""

from collections.abc import Callable

from .._errors import ParameterError, ParameterTypeError

#: `random_bytes(n)` returns the next n bytes.
type RandomBytes = Callable[[int], bytes]


def read(random_bytes: RandomBytes, count: int) -> bytes:
    """Exactly `count` bytes. Nothing is kept between calls, so a fork has nothing to share."""
    if not callable(random_bytes):
        raise ParameterTypeError("random_bytes must be a function from n to n bytes")
    data = random_bytes(count)
    if not isinstance(data, (bytes, bytearray)) or len(data) != count:
        raise ParameterError(f"random_bytes({count}) must return {count} bytes")
    return data


def interval(digits: bytes) -> tuple[int, int]:
    """(u, bits): the reals that start with `digits` are those in [u, u + 1) / 2**bits."""
    return int.from_bytes(digits), 8 * len(digits)
