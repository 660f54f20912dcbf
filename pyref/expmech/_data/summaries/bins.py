"""The bin of each of many numbers, without a binary search over all the edges."""

from functools import cached_property

import numpy as np

from ..._arrays import Floats, Integers

_CHUNK = 1 << 15  # numbers at a time, so that each step stays in the processor's cache
_MAGNITUDE = np.int64(2**63 - 1)
_CELLS_AN_EDGE = 8
#: But a table stays within about this many cells on each side of 0, or else one to an edge.
_MANY_CELLS = 1 << 20
#: Making it takes about as long as a binary search for one number to so many edges.
_EDGES_A_NUMBER = 4


class _Table:
    """Cells of the number line, and how many edges lie in the cells before each.

    `_cell` never decreases. So an edge in an earlier cell than x is below x, one in a later cell
    is above it, and only the few edges in x's own cell need comparing with it.
    """

    def __init__(self, edges: Floats) -> None:
        sizes = np.sort(np.abs(edges)).view(np.int64)
        # An edge at or beside 0 would stretch the cells over hundreds of empty powers of two.
        self._least, self._most = sizes[min(3, len(sizes) - 1)], sizes[-1]
        span = int(self._most - self._least)
        cells = min(_CELLS_AN_EDGE * len(edges), max(_MANY_CELLS, len(edges)))
        self._shift = (span // cells).bit_length()
        self._middle = (span >> self._shift) + 1
        inside = np.bincount(self._cell(edges), minlength=2 * self._middle)
        self._before = (inside.cumsum() - inside).astype(np.int32)
        self._steps = [1 << k for k in reversed(range(int(inside.max()).bit_length()))]
        self._edges = np.append(
            edges, np.full(2 * self._steps[0], np.nan)
        )  # NaN is never at most x

    def _cell(self, values: Floats) -> Integers:
        """The bits of a float's size increase with it. Negative numbers mirror the positive."""
        bits = (values + 0.0).view(np.int64)  # adding 0 turns -0 into 0
        cell = bits & _MAGNITUDE
        np.clip(cell, self._least, self._most, out=cell)
        cell -= self._least
        cell >>= self._shift
        bits >>= 63
        cell ^= bits
        cell += self._middle
        return cell

    def bins(self, values: Floats) -> Integers:
        bins: Integers = self._before.take(self._cell(values)).astype(np.int64)
        for step in self._steps:
            passed = self._edges[step - 1 :].take(bins) <= values
            bins += passed if step == 1 else passed * step
        return bins


class Bins:
    """The bins between sorted edges."""

    def __init__(self, edges: Floats) -> None:
        self._edges, self._seen = edges, 0

    @cached_property
    def _table(self) -> _Table:
        return _Table(self._edges)

    @np.errstate(invalid="ignore")  # a signalling NaN
    def of(self, values: Floats) -> Integers:
        """For each number, how many edges are at most it; and -1 for NaN."""
        self._seen += len(values)
        if self._seen < max(len(self._edges) // _EDGES_A_NUMBER, _CHUNK) or not len(self._edges):
            bins = self._edges.searchsorted(values, "right").astype(np.int64, copy=False)
        else:
            bins = np.empty(len(values), np.int64)
            for start in range(0, len(values), _CHUNK):
                bins[start : start + _CHUNK] = self._table.bins(values[start : start + _CHUNK])
        bins[np.isnan(values)] = -1
        return bins
