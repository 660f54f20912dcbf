"""Exact sums by integer key, in memory that grows with the keys and not with the rows."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Integers
from .queries import Tally

#: Up to this many keys, every one gets a slot, once there is a row to every so many of them.
_MOST_DENSE, _KEYS_A_ROW = 1 << 22, 32
#: So do more, once there is a row with a weight to so many: merging those takes as much memory.
_KEYS_A_WEIGHT = 6
#: Otherwise rows are held until there are this many, and then merged.
_MOST_HELD = 1 << 24
#: Several threads may each hold those of some parts, so between parts they are merged sooner.
_HELD_BETWEEN_PARTS = 1 << 20
#: A table of all the keys up to the greatest is quicker than a sort, if it is no sparser than this.
_SLOTS_A_KEY = 16
#: More items than any data has, and few enough that a group and an item make one int64.
ANY_ITEMS = 1 << 36


def numbered[Name: Hashable](numbers: dict[Name, int], names: Iterable[Name]) -> Integers:
    """The number of each name. A new one gets the next."""
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


def stable_order(keys: Integers) -> Integers:
    """The stable order of keys that are at least 0."""
    bits = len(keys).bit_length()
    if not len(keys) or int(keys.max()).bit_length() + bits > 63:
        return keys.argsort(kind="stable")
    packed = keys << bits  # sorting a key with its row is several times quicker than `argsort`
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def starts_of(ordered: Integers) -> Integers:
    """Where each stretch of equal keys starts."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return np.flatnonzero(new)


def ranked(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct keys in order, and where each key is among them. All are at least 0."""
    if (slots := int(keys.max(initial=0)) + 1) <= min(_SLOTS_A_KEY * len(keys), _MOST_DENSE):
        present, places = np.zeros(slots, bool), np.empty(slots, np.int32)
        present[keys] = True
        distinct = np.flatnonzero(present)
        places[distinct] = np.arange(len(distinct))
        return distinct, places.take(keys).astype(np.int64)
    order, ranks = stable_order(keys), np.empty(len(keys), np.int64)
    starts = starts_of(ordered := keys.take(order))
    ranks[order] = np.arange(len(starts)).repeat(np.diff(starts, append=len(keys)))
    return ordered.take(starts), ranks


def summed(keys: Integers, weights: NDArray[Any] | None) -> tuple[Integers, NDArray[Any]]:
    """The distinct keys in order, and each one's total weight. Without weights, a row weighs 1."""
    if weights is None:
        narrow = len(keys) and keys.max() < 2**31  # half the bytes sort in half the time
        ordered: NDArray[Any] = keys.astype(np.int32 if narrow else np.int64)
        ordered.sort()
        starts = starts_of(ordered)
        return ordered.take(starts).astype(np.int64, copy=False), np.diff(starts, append=len(keys))
    order = stable_order(keys)
    ordered = keys.take(order)
    starts = starts_of(ordered)
    return ordered.take(starts), np.add.reduceat(weights.take(order), starts)


class Totals:
    """A total for each of `size` items in each group. The key of one is group · size + item."""

    def __init__(self, groups: int, size: int) -> None:
        self._groups, self._size = groups, size
        self._dense: NDArray[Any] | None = None
        self._unweighted: list[Integers] = []
        self._weighted: list[tuple[Integers, NDArray[Any]]] = []
        #: The entries in those two lists, and how many of them the last merge left.
        self._held = self._merged = 0
        #: The entries that have come with a weight since then.
        self._weights = 0

    def add(self, keys: Integers, weights: NDArray[Any] | None) -> None:
        """Add rows. Weights that are Python integers make every total one."""
        if self._dense is not None:
            if weights is not None and weights.dtype == object:
                self._dense = self._dense.astype(object, copy=False)
            np.add.at(self._dense, keys, 1 if weights is None else weights)
            return
        if weights is None:
            self._unweighted.append(keys)
        else:
            self._weighted.append((keys, weights))
            self._weights += len(keys)
        self._held += len(keys)
        affordable = max(min(_MOST_DENSE, _KEYS_A_ROW * self._held), _KEYS_A_WEIGHT * self._weights)
        if self._groups * self._size <= affordable:
            self._make_dense()
        self._merge_beyond(_MOST_HELD)

    def _make_dense(self) -> None:
        self._dense = np.zeros(self._groups * self._size, np.int64)
        while self._unweighted:
            self.add(self._unweighted.pop(), None)
        while self._weighted:
            self.add(*self._weighted.pop())

    def _merge_beyond(self, most_held: int) -> None:
        if self._dense is None and self._held > max(most_held, 2 * self._merged):
            self._held = self._merged = len(self.nonzero()[0])
            self._weights = 0

    def make_room(self) -> None:
        """Get ready for another part's rows."""
        self._merge_beyond(_HELD_BETWEEN_PARTS)

    def nonzero(self) -> tuple[Integers, NDArray[Any]]:
        """The keys whose total is not 0, in order, and those totals."""
        if self._dense is not None:
            keys = np.flatnonzero(self._dense != 0)
            return keys, self._dense[keys]
        only_counts = not self._weighted
        rows = np.concatenate([np.empty(0, np.int64), *self._unweighted])
        self._weighted.append(summed(rows, None))
        keys, totals = self._weighted[0]
        if not only_counts:
            keys, totals = summed(*map(np.concatenate, zip(*self._weighted, strict=True)))
            keys, totals = keys[totals != 0], totals[totals != 0]
        self._unweighted, self._weighted = [], [(keys, totals)]
        return keys, totals

    def tallies(self) -> list[Tally]:
        """The totals of each group."""
        keys, totals = self.nonzero()
        firsts = np.arange(self._groups + 1) * self._size
        ends = keys.searchsorted(firsts)
        items = keys - firsts[:-1].repeat(np.diff(ends))
        return [Tally(items[a:b], totals[a:b]) for a, b in pairwise(ends.tolist())]
