"""Where rows wait until all are read: in memory at first, and then in a file that has no name.

Only its owner can open the file, and the system frees it when the process ends, however it ends.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._arrays import Integers
from ..._errors import SpillError

MOST_IN_MEMORY = 1 << 28


class Spill:
    """Bytes that are written once, and then read by any thread."""

    def __init__(self) -> None:
        # Left to itself, `tempfile` would pass over a TMPDIR that it cannot write to.
        self._folder = os.environ.get("TMPDIR") or None
        self._file = SpooledTemporaryFile(MOST_IN_MEMORY, dir=self._folder)  # noqa: SIM115
        self._lock = threading.Lock()

    def close(self) -> None:
        """Free the memory or the file."""
        with suppress(OSError):  # on a full disk, its buffer cannot be flushed
            self._file.close()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            raise SpillError(
                f"the rows of many people need room in {self._folder or 'the temporary folder'}: "
                f"{error.strerror}. Free some space, or set TMPDIR to a folder that has more. "
                "Nothing was spent"
            ) from None

    def write(self, items: NDArray[Any]) -> int:
        """Append an array, and give the position of its first byte."""
        with self._in_use():
            start = self._file.tell()
            self._file.write(items.view(np.uint8).data)
        return start

    def read(self, starts: Integers, lengths: Integers) -> NDArray[np.uint8]:
        """Some stretches of bytes, end to end."""
        joined, end = np.empty(lengths.sum(), np.uint8), 0
        with self._in_use():
            for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
                self._file.seek(start)
                end += self._file.readinto(joined.data[end : end + length])
            if end != len(joined):
                raise OSError(0, "The file was cut short")
        return joined


class Pile:
    """Arrays of one type in a spill. Each is a *run*, whose items are sorted by bucket."""

    def __init__(self, spill: Spill, dtype: DTypeLike) -> None:
        self._spill, self.dtype = spill, np.dtype(dtype)
        self._positions: list[int] = []
        self._starts: list[Integers] = []

    def add(self, items: NDArray[Any], starts: Integers) -> None:
        """Add a run. `starts` has where each bucket starts in it, and then where the last ends."""
        self._positions.append(self._spill.write(items))
        self._starts.append(starts)

    def before(self, bucket: int) -> Integers:
        """For each run, how many items it has before a bucket."""
        return np.array([starts[bucket] for starts in self._starts])

    def bytes_before(self) -> Integers:
        """For each bucket and for the end, how many bytes come before it in all the runs."""
        items: Integers = np.sum(self._starts, axis=0)
        return items * self.dtype.itemsize

    def read(self, buckets: range) -> NDArray[Any]:
        """The items of some buckets, run after run."""
        low, high = (self.before(b) * self.dtype.itemsize for b in (buckets.start, buckets.stop))
        return self._spill.read(low + self._positions, high - low).view(self.dtype)
