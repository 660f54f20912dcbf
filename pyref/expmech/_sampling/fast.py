"""The exponential mechanism's first attempt at a draw, in float64.

The outcome is the least i with U·Z < Cᵢ, the partial sum up to i. With d candidates in B blocks,
and u = 2⁻⁵³, the computed Cᵢ - U·Z is within `margin` of the true one:

| Step                                           | Error                                       |
|------------------------------------------------|---------------------------------------------|
| The weights (see `floats`)                    | RELATIVE·Z + d·ABSOLUTE. Each enters once,  |
|                                                | with the factor 1 - U or -U                 |
| Sums inside blocks, in any order               | BLOCK·u·Z in Cᵢ, and as much in Z           |
| The running sum over blocks                    | B·u·Z in Cᵢ, and as much in Z               |
| U from its first 64 bits                       | (u + 2⁻⁶⁴)·Z                                |
| U·Z, less the margin, less the earlier blocks, | 4u·Z                                        |
| plus twice the margin                          |                                             |

The margin doubles the absolute term, and adds 16u·Z for the last two rows and for the products of
errors, which suffices for B up to 10⁷. An attempt answers only when U·Z is more than the margin
from the partial sums on both sides. Otherwise the same U goes to `careful`, then to `precise`.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .floats import ABSOLUTE, CHUNK, RELATIVE, UNIT, quickest_exp, weights
from .problem import Problem
from .randomness import RandomBytes, read
from .threads import share
lazy from . import careful, precise

BLOCK = 512
#: Up to this many candidates make one block: a second level would cost more than it saves.
ONE_BLOCK = 2048
#: A thread repays its start with this many candidates.
PER_THREAD = 2**18
#: The number of ways in which the first two bytes of U can fall.
PREFIXES = 2**16


def margin(total: float, size: int, block: int) -> float:
    """The bound of the table above."""
    summation = 2 * (block + size // block + 1) + 16
    return (RELATIVE + summation * UNIT) * total + 2 * size * ABSOLUTE


class Sampler:
    """Sums the weights in blocks once; a draw then needs only the block that it falls in."""

    __slots__ = ("_before", "_exp", "_later", "_margin", "_only", "_problem", "_sums", "_total")

    @np.errstate(all="ignore")
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._sum_blocks()

    def _sum_blocks(self) -> None:
        problem = self._problem
        size = len(problem.scores)
        self._later: tuple[careful.Sampler, precise.Sampler] | None = None
        self._only: Floats | None = None
        if size <= ONE_BLOCK:
            self._only = np.add.accumulate(weights(problem, slice(None)))
            self._total: float = self._only.item(-1)
            self._margin = margin(self._total, size, size)
            return
        # A chunk is no larger than the scores, even where each is one byte.
        is_float = problem.scores.dtype.kind == "f"
        width = 8 if is_float else 16  # a weight, and an integer's gap
        chunk = min(CHUNK, -(-problem.scores.nbytes // (width * BLOCK)) * BLOCK)
        self._sums = np.empty(-(-size // BLOCK))
        # Only exp on floats is slow enough to share. Who sums a block does not change its sum.
        threads = size // PER_THREAD if is_float else 1
        # The table's many short steps would keep threads waiting for Python's lock.
        self._exp = np.exp if threads > 1 else quickest_exp(size)
        if self._exp is not np.exp:  # it has arrays of its own
            chunk = min(chunk, CHUNK // 2)
        share(partial(self._sum_chunks, chunk), range(0, size, chunk), threads)
        self._before = np.zeros(len(self._sums) + 1)
        self._accumulate_blocks()

    @np.errstate(all="ignore")
    def _sum_chunks(self, chunk: int, starts: Iterable[int]) -> None:
        size, buffer, edges = len(self._problem.scores), np.empty(chunk), np.arange(0, chunk, BLOCK)
        for start in starts:
            part = slice(start, start + chunk)
            w = weights(self._problem, part, buffer[: size - start], self._exp)
            out = self._sums[start // BLOCK : (start + chunk) // BLOCK]
            np.add.reduceat(w, edges[: len(out)], out=out)

    def _accumulate_blocks(self) -> None:
        self._total = np.add.accumulate(self._sums, out=self._before[1:]).item(-1)
        self._margin = margin(self._total, len(self._problem.scores), BLOCK)

    @np.errstate(all="ignore")
    def _block(self, block: int) -> Floats:
        return weights(self._problem, slice(block * BLOCK, (block + 1) * BLOCK), exp=self._exp)

    def _search(self, block: int, low: Any) -> tuple[Any, Any]:
        """For one or many values of U·Z - margin: the index, and whether it is certain."""
        sums = self._only
        if sums is None:
            sums, low = np.add.accumulate(self._block(block)), low - self._before[block]
        i = sums.searchsorted(low, "right")
        return i + block * BLOCK, sums.take(i, mode="clip") > low + 2 * self._margin

    def _blocks_of(self, low: Any) -> Any:
        return self._before[1:-1].searchsorted(low, "right")

    def settle(self, digits: bytes, random_bytes: RandomBytes) -> int:
        """The outcome for a U whose first attempt has failed."""
        if self._later is None:
            self._later = careful.Sampler(self._problem), precise.Sampler(self._problem)
        second, last = self._later
        index = second.decide(digits)
        return last.draw(digits, random_bytes) if index is None else index

    def draw(self, random_bytes: RandomBytes) -> int:
        """One outcome."""
        digits = read(random_bytes, 8)
        low = int.from_bytes(digits) * 2.0**-64 * self._total - self._margin
        index, certain = self._search(0 if self._only is not None else self._blocks_of(low), low)
        return int(index) if certain else self.settle(digits, random_bytes)

    @np.errstate(all="ignore")
    def _attempts(self, words: NDArray[Any]) -> NDArray[np.intp]:
        """The outcome for each first word of a U, or -1. Each block is searched once."""
        low = words * 2.0**-64 * self._total - self._margin
        if self._only is not None or not len(low):
            found, certain = self._search(0, low)
            indices: NDArray[np.intp] = np.where(certain, found, -1)
            return indices
        indices, order = np.empty(len(low), np.intp), low.argsort()
        low = low[order]
        blocks = self._blocks_of(low)
        starts = np.flatnonzero(np.diff(blocks, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(low)], strict=True):
            found, certain = self._search(blocks[start], low[start:stop])
            indices[order[start:stop]] = np.where(certain, found, -1)
        return indices

    def _outcomes(self, digits: bytes, random_bytes: RandomBytes) -> NDArray[np.intp]:
        """The outcome for each U, given the first 8 bytes of each."""
        indices = self._attempts(np.frombuffer(digits, ">u8"))
        for i in np.flatnonzero(indices < 0).tolist():
            indices[i] = self.settle(digits[8 * i : 8 * i + 8], random_bytes)
        return indices

    def draw_many(self, count: int, random_bytes: RandomBytes) -> NDArray[np.intp]:
        """Independent outcomes. With enough of them, most are looked up by two bytes of U."""
        if count < 4 * PREFIXES or len(self._problem.scores) > PREFIXES:
            return self._outcomes(read(random_bytes, 8 * count), random_bytes)
        # The outcome never falls as U rises: if both ends of a range share one, so does the rest.
        starts = np.arange(PREFIXES, dtype=np.uint64) << 48
        first, last = self._attempts(starts), self._attempts(starts + (2**48 - 1))
        prefixes = np.frombuffer(read(random_bytes, 2 * count), ">u2")
        indices: NDArray[np.intp] = np.where(first == last, first, -1).take(prefixes)
        (rest,) = (indices < 0).nonzero()
        digits = np.empty((len(rest), 4), ">u2")
        digits[:, 0] = prefixes[rest]
        digits[:, 1:] = np.frombuffer(read(random_bytes, 6 * len(rest)), ">u2").reshape(-1, 3)
        indices[rest] = self._outcomes(digits.tobytes(), random_bytes)
        return indices

    @np.errstate(all="ignore")
    def remove(self, index: int) -> None:
        """Take a candidate out of a problem that was made without a base measure."""
        problem = self._problem
        if problem.base is None:
            problem.base = np.ones(len(problem.scores), np.uint8)
        problem.base[index] = 0
        if self._only is None:
            # The error bounds hold for a `top` that is too high, while the total stays large.
            self._later = None
            self._sums[index // BLOCK] = self._block(index // BLOCK).sum()
            self._accumulate_blocks()
            if self._total > 2.0**-600:
                return
        problem.find_top()
        self._sum_blocks()
