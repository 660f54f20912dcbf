"""Where rows wait until all are read: the first in memory, and the rest in a file with no name.

Only its owner can open the file, and the system frees it when the process ends, however it ends.
"""

import math
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedRandom
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Integers
from ..._errors import SpillError

MOST_IN_MEMORY = 200_000_000

#: An array's bytes in memory, or where they start in the file.
type Place = NDArray[np.uint8] | int


class Spill:
    """Bytes that one thread at a time writes, and that any thread may then read."""

    def __init__(self) -> None:
        # Left to itself, `tempfile` would pass over a TMPDIR that it cannot write to.
        self._folder = os.environ.get("TMPDIR") or None
        self._room, self._lock = MOST_IN_MEMORY, threading.Lock()
        self._file: BufferedRandom | None = None

    def close(self) -> None:
        """Free the file, if there is one."""
        if self._file is not None:
            with suppress(OSError):  # on a full disk, its buffer cannot be flushed
                self._file.close()

    @contextmanager
    def _opened(self) -> Iterator[BufferedRandom]:
        try:
            with self._lock:
                if self._file is None:
                    self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                yield self._file
        except OSError as error:
            raise SpillError(
                f"the rows of many people need room in {self._folder or 'the temporary folder'}: "
                f"{error.strerror}. Free some space, or set TMPDIR to a folder that has more. "
                "Nothing was spent"
            ) from None

    def keep(self, data: NDArray[np.uint8]) -> Place:
        """Take in some bytes."""
        if len(data) <= self._room:
            self._room -= len(data)
            return data
        with self._opened() as file:
            start = file.tell()
            file.write(data.data)
        return start

    def read(self, place: Place, start: int, size: int) -> NDArray[np.uint8]:
        """So many of some bytes that were kept together, from the one at `start` on."""
        if not isinstance(place, int):
            return place[start : start + size]
        with self._opened() as file:
            file.seek(place + start)
            if len(data := file.read(size)) != size:
                raise OSError(0, "The file was cut short")
        return np.frombuffer(data, np.uint8)


class Pile:
    """Arrays in a spill. Each is a *run*, whose items are sorted by bucket.

    All are read as one type, but a run of integers may be stored in a narrower one.
    """

    def __init__(self, spill: Spill, dtype: Any) -> None:
        self._spill, self._dtype = spill, np.dtype(dtype)
        self._runs: list[tuple[Place, np.dtype[Any]]] = []
        self._starts: list[Integers] = []

    def add(self, items: NDArray[Any], starts: Integers) -> None:
        """Add a run. `starts` has where each bucket starts in it, and then where the last ends."""
        self._runs.append((self._spill.keep(items.ravel().view(np.uint8)), items.dtype))
        self._starts.append(starts)

    def before(self, bucket: int) -> Integers:
        """For each run, how many items it has before a bucket."""
        return np.array([starts[bucket] for starts in self._starts])

    def bytes_before(self) -> Integers:
        """For each bucket and for the end, how many bytes the items before it take once read."""
        items: Integers = np.sum(self._starts, axis=0)
        items *= self._dtype.itemsize
        return items

    def read(self, buckets: range) -> NDArray[Any]:
        """The items of some buckets, run after run."""
        starts = self.before(buckets.start)
        counts, width = self.before(buckets.stop) - starts, math.prod(self._dtype.shape)
        items = np.empty(counts.sum(), self._dtype)
        rest = items.ravel()
        for (place, dtype), start, count in zip(
            self._runs, (starts * width).tolist(), (counts * width).tolist(), strict=True
        ):
            size = dtype.itemsize
            rest[:count] = self._spill.read(place, start * size, count * size).view(dtype)
            rest = rest[count:]
        return items
