"""Exact totals of numbers, step by step. One huge number costs the others none of their digits.

A *step* is the stretch between two edges: a number is in step i if exactly i edges are at most it.
Each step has a unit of its own, a power of two. Its numbers are rounded to whole units, which add
up exactly in any order. A tally has three items for a step: its count, and the two halves of its
total.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..cells.segments import factorize
from .bins import Bins

ITEMS_A_STEP = 3
#: A number is two halves of so many bits, so that 2³⁶ of either add up in an int64.
_HALF = 27
_CHUNK = 1 << 15  # numbers at a time, so that each operation stays in the processor's cache


class Held(NamedTuple):
    """The steps that hold anyone, by group and then by step. Totals are in each step's own unit."""

    groups: Integers
    steps: Integers
    counts: Integers
    #: Python integers. The first step and the last have no end, and so have no total.
    totals: NDArray[Any]


class Steps:
    """The steps between at least one finite, increasing edges.

    2⁵⁴ of a step's units are the least power of two above the sizes of both its ends. So where its
    ends are within a factor of 2, every float in it is a whole number of units.
    """

    @np.errstate(all="ignore")
    def __init__(self, edges: Floats) -> None:
        self.edges, self._bins = edges, Bins(edges)
        lows, highs = np.append(edges[0], edges), np.append(edges, edges[-1])
        #: The unit of step i is 2**-shifts[i].
        self.shifts = 2 * _HALF - np.frexp(np.maximum(-lows, highs))[1]
        self._least, self._greatest = self._units_from(lows), self._units_from(highs) - 1
        self._least[[0, -1]] = self._greatest[[0, -1]] = 0

    def _units_from(self, ends: Floats) -> Integers:
        """The least whole number of units that is at least each end, even if that underflows."""
        units = np.ceil(np.ldexp(ends, self.shifts)).astype(np.int64)
        return np.where(ends > 0, units.clip(min=1), units)

    @np.errstate(all="ignore")
    def _units(self, values: Floats, steps: Integers) -> Integers:
        """Each number in its step's units, rounded down, but never out of the step."""
        units = np.empty(len(values), np.int64)
        for start in range(0, len(values), _CHUNK):
            part = slice(start, start + _CHUNK)
            own, finite = steps[part], values[part].clip(self.edges[0], self.edges[-1])
            units[part] = np.floor(np.ldexp(finite, self.shifts.take(own)))
            np.clip(units[part], self._least.take(own), self._greatest.take(own), out=units[part])
        return units

    def items(
        self, groups: Integers | None, values: Floats, counts: Integers | None
    ) -> tuple[Integers, Integers, Integers]:
        """What some numbers add to the tallies: groups, items and amounts. None may be NaN."""
        steps = self._bins.of(values)
        units = self._units(values, steps)
        held, codes = factorize(steps)
        keys = np.arange(len(held))
        if groups is not None:
            keys, codes = factorize(groups * len(held) + codes)
        amounts = np.zeros((ITEMS_A_STEP, len(keys)), np.int64)
        for total, part in zip(amounts, (1, units >> _HALF, units & 2**_HALF - 1), strict=True):
            np.add.at(total, codes, part if counts is None else part * counts)
        groups, places = np.divmod(keys, max(len(held), 1))
        items = held[places] * ITEMS_A_STEP + np.arange(ITEMS_A_STEP)[:, None]
        return np.tile(groups, ITEMS_A_STEP), items.ravel(), amounts.ravel()


def held_in(groups: Integers, items: Integers, amounts: NDArray[Any]) -> Held:
    """What the tallies hold, from `Summary.entries`."""
    steps, parts = np.divmod(items, ITEMS_A_STEP)
    is_count = parts == 0  # a step that has a total has a count, which comes first
    table = np.zeros((ITEMS_A_STEP, np.count_nonzero(is_count)), amounts.dtype)
    table[parts, is_count.cumsum() - 1] = amounts
    counts, high, low = table
    totals = (high.astype(object) << _HALF) + low.astype(object)
    return Held(groups[is_count], steps[is_count], counts.astype(np.int64), totals)
